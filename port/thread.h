/* Threads, locks and the clock. */
#ifndef PORT_THREAD_H
#define PORT_THREAD_H

#include <em/base.h>
#include <pthread.h>
#include <stdatomic.h>

/* Conditions are POSIX's, because APR's timed wait follows the wall clock; so their mutexes are. */
struct mutex {
    pthread_mutex_t posix;
    _Atomic uint32_t waiting;
    uint32_t turns; /* how often a thread that waited has got it */
    pthread_cond_t turn_taken;
};

/* It sleeps on a mutex of its own, so that a woken thread is seen to wait for the caller's. */
struct condition {
    pthread_cond_t posix;
    pthread_mutex_t guard;
};

struct thread {
    struct apr_pool_t *pool;
    struct apr_thread_t *handle;
    void (*run)(void *argument);
    void *argument;
};

void emi_mutex_init(struct mutex *mutex);
void emi_mutex_destroy(struct mutex *mutex);

void emi_mutex_wait(struct mutex *mutex);

static inline void mutex_lock(struct mutex *mutex)
{
    if (pthread_mutex_trylock(&mutex->posix) != 0)
        emi_mutex_wait(mutex);
}

/* If another thread waits for the mutex, lets it go until that thread has had it. Long work calls
 * this often. Unlocking and locking would not do: the thread that is running nearly always wins. */
void emi_mutex_give_way(struct mutex *mutex);

static inline void mutex_unlock(struct mutex *mutex)
{
    pthread_mutex_unlock(&mutex->posix);
}

void emi_condition_init(struct condition *condition);
void emi_condition_destroy(struct condition *condition);
void emi_condition_signal(struct condition *condition);
void emi_condition_broadcast(struct condition *condition);

/* Waits until woken, perhaps spuriously. Returns false once emi_clock has reached `deadline`. */
bool emi_condition_wait(struct condition *condition, struct mutex *mutex, uint64_t deadline);

em_status emi_thread_start(struct thread *thread, void (*run)(void *argument), void *argument,
                           em_error *error);

/* Does nothing for a zeroed thread, or one that has been joined. */
void emi_thread_join(struct thread *thread);

uintptr_t emi_thread_id(void);
void emi_thread_yield(void);

/* Monotonic nanoseconds. */
uint64_t emi_clock(void);

/* The nanoseconds for which this thread has had a core. */
uint64_t emi_thread_clock(void);

/* How many cores this thread may run on. */
uint32_t emi_core_count(void);

#endif
