/* Calls from the EM to the host. None runs under an EM lock, each may call back into the EM, and
 * each may come on any thread that calls the EM or that the EM started, several at once.
 * Only `describe_method` is required.
 *
 * Every callback, a step's and the allocator's too, must return. A longjmp or an exception that
 * passes through the EM leaves it corrupt: catch it, and raise it again once the EM has returned.
 */
#ifndef EM_HOST_H
#define EM_HOST_H

#include <em/base.h>
#include <em/graph.h>
#include <em/snapshot.h>

EM_BEGIN_DECLS

/* The EM zeroes this and the host fills what it knows. The strings are the host's, and stay valid
 * until the method is removed or its loader released. It is printed as class_name.name(descriptor).
 */
typedef struct em_method_info {
    const char *class_name; /* "demo/Sieve" */
    const char *name;       /* "mark" */
    const char *descriptor; /* "([ZI)V" */
    const char *source_file;
    uint32_t bytecode_size;
    uint32_t checksum; /* as in its edge profile; with 0, a saved profile matches by name */
    /* For a language that is not Java. If it is set, it is the method's name wherever one is shown
     * or saved, and source_file is a whole path; neither is taken apart. Only filters then read the
     * first three members. */
    const char *full_name;
} em_method_info;

typedef enum em_thread_kind {
    EM_THREAD_TIMEOUT,
    EM_THREAD_COMPILER
} em_thread_kind;

typedef struct em_host {
    size_t size;
    void *context; /* the first argument of each callback */

    /* NULL for malloc. It is copied. */
    const em_allocator *allocator;

    /* Where a step's lib<name>.so is looked for. It is copied. */
    const char *plugin_directory;

    /* Names a method, for filters, events and snapshots. It is called often: keep it cheap. */
    void (*describe_method)(void *context, em_method method, em_method_info *info);

    /* Gives a method's graph to a snapshot, by calling em_graph_put. Without a graph, a snapshot
     * has the method's counters, but no opcodes, derived counts or lines. */
    void (*graph)(void *context, em_method method, em_graph_sink *sink);

    /* The EM no longer uses this unloaded loader. Its counters are gone, the host may free its
     * names and code, and its handles may be used again. Called exactly once for each loader. */
    void (*release_loader)(void *context, em_loader loader);

    /* The method's code from steps above `level` is invalid: stop entering it, and go back to the
     * code of `level`. It never overlaps an `install` for the same method. */
    void (*revert)(void *context, em_method method, uint32_t level);

    /* For a host that counts in its own memory: add what is new to the EM's counters now.
     * It comes before each scan and each snapshot. */
    void (*collect)(void *context);

    /* The collector has started or stopped counting: unchain code, so that it is entered as
     * em_trace_entry or em_collector_is_counting now says. It comes from the compile queue,
     * or on the timeout thread while every compiler thread is busy. */
    void (*counting_changed)(void *context, em_collector *collector, bool counting);

    /* The loader that a recorded value belongs to, or NULL if the value never goes away.
     * It is called, by em_value_record, as the value enters a table. */
    em_loader (*value_loader)(void *context, uintptr_t value);

    /* A recorded value's name, such as a class name, valid until its loader is released.
     * Without one, the value is saved as a number. */
    const char *(*value_name)(void *context, uintptr_t value);

    /* The reverse, for a saved profile of `method`. Returns false if there is no such value yet. */
    bool (*find_value)(void *context, em_method method, const char *name, uintptr_t *value);

    /* First and last call on each thread that the EM starts: attach it to the VM, and detach it. */
    void (*thread_started)(void *context, em_thread_kind kind);
    void (*thread_ending)(void *context, em_thread_kind kind);

    /* A clock that never goes back. NULL for the system's monotonic clock. */
    uint64_t (*now)(void *context);

    /* Something that the user should know and that no call returns: an unknown key, a missing
     * saved profile, a plug-in that did not load. It is logged too. */
    void (*warn)(void *context, const char *message);

    /* A snapshot has been taken: say what it leaves out, with em_snapshot_add_note. */
    void (*annotate)(void *context, em_snapshot *snapshot);

    /* Each decision, whatever em.events keeps, as the call or compile that made it ends. They come
     * in order and one at a time, so a thread that is in this callback also gets those that others
     * make meanwhile. The event is valid during the call. */
    void (*decided)(void *context, const em_event *event);

    /* Whether two threads may by now have added to the same PLAIN counter; counts are then no
     * longer called complete. Without it, the EM assumes so once it sees a second thread that is
     * not its own. */
    bool (*threads_race)(void *context);

    /* For the origin of a profile: the VM with its version, and the name of the program that it
     * runs, without arguments. They are copied, and may be NULL. */
    const char *vm_name;
    const char *program;
} em_host;

EM_END_DECLS

#endif
