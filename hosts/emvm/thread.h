/* Java threads and their stacks of frames. */
#ifndef EMVM_THREAD_H
#define EMVM_THREAD_H

#include "hosts/emvm/object.h"

#include <pthread.h>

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

struct thread {
    struct object *exception; /* the one being thrown, or NULL */
    struct frame *top;
    uintptr_t stack_limit; /* below this address, call throw_stack_overflow */
    uint32_t id;           /* from 1, and small */
    uint32_t lock_word;    /* of an object that this thread has locked once */
    void *free_lists[LARGEST_SMALL_OBJECT / GRANULE + 1]; /* by size in granules: see heap.h */

    struct object *object; /* its java.lang.Thread */
    size_t stack_size;
    bool is_daemon;
    /* These are guarded by the lock in thread.c. */
    pthread_cond_t wakeup;
    struct object *waits_on;
    struct thread *next_waiter;
    bool has_permit;
};

/* NULL on a thread that is not Java's. */
const struct thread *thread_current(void);

/* For Thread.getState. */
void thread_set_blocked(struct thread *thread, bool is_blocked);

/* Runs `body` on a new thread, as the main thread, and never returns. */
__attribute__((noreturn)) void thread_run_main(void (*body)(struct thread *thread));

/* Gives the main thread its java.lang.Thread. */
bool thread_adopt_main(struct thread *thread);

/* Reports an uncaught exception, ends the main thread, and waits for all others but daemons. */
void thread_finish_main(struct thread *thread);

#endif
