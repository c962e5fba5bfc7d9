/* Java threads and their stacks of frames. */
#ifndef EMVM_THREAD_H
#define EMVM_THREAD_H

#include "hosts/emvm/runtime/bag.h"

#include <pthread.h>
#include <setjmp.h>

/* A place in the bytecode. */
struct site {
    struct method *method;
    const struct site *inlined_into; /* the call that this code stands in for, or NULL */
    uint32_t pc;
};

/* Code links a frame into thread->top before it calls anything that can throw or run Java code,
 * and unlinks it before it returns. A frame does not keep its method's loader alive: code of a
 * loader that can be unloaded also holds a pointer to its class on the C stack. */
struct frame {
    struct frame *caller;
    const struct site *site;
};

enum {
    GRANULE = 16,
    LARGEST_SMALL_OBJECT = 256
};

/* A function that takes a thread fails by returning false or NULL, with `exception` set. */
struct thread {
    const void *jni_functions; /* which makes this a JNIEnv */
    struct object *exception;  /* the one being thrown, or NULL */
    struct frame *top;
    uintptr_t stack_limit; /* below this address, call throw_stack_overflow */
    uint32_t id;           /* from 1, and small */
    uint32_t lock_word;    /* of an object that this thread has locked once */
    void *free_lists[LARGEST_SMALL_OBJECT / GRANULE + 1]; /* by size in granules: see heap.h */

    struct object *object; /* its java.lang.Thread */
    size_t stack_reserve;  /* below the limit: for making an exception, loading or compiling */
    struct bag locals;     /* JNI's local references */
    struct bag monitors;   /* that JNI has entered; they are released as the thread ends */
    /* Where to go on after a fault in a mapped file: see jdk/natives/unsafe.c. */
    uintptr_t past_access;
    sigjmp_buf *volatile past_copy;
    pthread_t handle;
    bool is_daemon;
    bool is_attached;   /* it was started by other code than emvm's */
    bool is_registered; /* with the collector, by thread_attach */
    /* These are guarded by thread_lock. */
    pthread_cond_t wakeup;
    struct object *waits_on;
    struct thread *next_waiter;
    bool has_permit;
};

/* The values of Thread.threadStatus. */
enum thread_status {
    THREAD_TERMINATED = 0x2,
    THREAD_RUNNABLE = 0x5,
    THREAD_WAITING = 0x91,
    THREAD_TIMED_WAITING = 0xA1,
    THREAD_BLOCKED = 0x401
};

/* These need java.h. The first is NULL unless the java.lang.Thread is alive, and is kept as it is
 * by thread_lock. */
#define THREAD_OF(object) MEMBER(object, "eetop", struct thread *_Atomic)
#define THREAD_STATUS(object) MEMBER(object, "threadStatus", _Atomic int32_t)

extern pthread_mutex_t thread_lock;

/* NULL on a thread that is not Java's. */
struct thread *thread_current(void);

/* For Thread.getState. */
void thread_set_blocked(struct thread *thread, bool is_blocked);

/* Runs a java.lang.Thread. False if the system has no room for it. */
bool thread_start(struct object *object);

/* Lets the caller run Java code. NULL if there are too many threads. */
struct thread *thread_attach(bool is_daemon);

/* Gives an attached thread its java.lang.Thread. Without a name, that makes one up. */
bool thread_adopt(struct thread *thread, const char *name, struct object *group);

/* Reports an uncaught exception, and ends the caller's life as a Java thread. */
void thread_detach(struct thread *thread);

/* Waits until every other thread is a daemon. */
void thread_await_others(const struct thread *thread);

/* Visits those that are alive. The caller holds thread_lock. */
void thread_visit_all(void (*visit)(const struct thread *thread, void *context), void *context);

/* A Thread[] of those that are alive. */
struct object *thread_list(struct thread *thread);

#endif
