#include "port/thread.h"

#include "port/error.h"
#include "port/runtime.h"

#include <apr_thread_proc.h>
#include <errno.h>
#include <sched.h>
#include <time.h>

static const uint64_t nanoseconds_per_second = 1000000000;
static const uint64_t spin_nanoseconds = 20000;

/* A compiler's passes recurse deeply, and some C libraries give a thread only 128 KiB. */
static const apr_size_t stack_bytes = (apr_size_t)8 << 20;

void emi_mutex_init(struct mutex *mutex)
{
    pthread_mutex_init(&mutex->posix, NULL);
    pthread_cond_init(&mutex->turn_taken, NULL);
    atomic_init(&mutex->waiting, 0);
    mutex->turns = 0;
}

void emi_mutex_destroy(struct mutex *mutex)
{
    pthread_cond_destroy(&mutex->turn_taken);
    pthread_mutex_destroy(&mutex->posix);
}

/* The holder gives way within microseconds, and waking a thread that sleeps takes far longer. */
static bool spin_for(struct mutex *mutex)
{
    for (const uint64_t end = emi_clock() + spin_nanoseconds; emi_clock() < end;) {
        if (pthread_mutex_trylock(&mutex->posix) == 0)
            return true;
    }
    return false;
}

static void take_turn(struct mutex *mutex)
{
    mutex->waiting--;
    mutex->turns++;
    pthread_cond_broadcast(&mutex->turn_taken);
}

void emi_mutex_wait(struct mutex *mutex)
{
    mutex->waiting++;
    if (!spin_for(mutex))
        pthread_mutex_lock(&mutex->posix);
    take_turn(mutex);
}

/* It counts as waiting itself, since the thread that it lets in may have long work too. */
void emi_mutex_give_way(struct mutex *mutex)
{
    if (mutex->waiting == 0)
        return;
    mutex->waiting++;
    for (const uint32_t turns = mutex->turns; mutex->turns == turns;)
        pthread_cond_wait(&mutex->turn_taken, &mutex->posix);
    take_turn(mutex);
}

void emi_condition_init(struct condition *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&condition->posix, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&condition->guard, NULL);
}

void emi_condition_destroy(struct condition *condition)
{
    pthread_mutex_destroy(&condition->guard);
    pthread_cond_destroy(&condition->posix);
}

/* A thread that has let go of its mutex keeps the guard until it can be woken. */
static void let_waiter_sleep(struct condition *condition)
{
    pthread_mutex_lock(&condition->guard);
    pthread_mutex_unlock(&condition->guard);
}

void emi_condition_signal(struct condition *condition)
{
    let_waiter_sleep(condition);
    pthread_cond_signal(&condition->posix);
}

void emi_condition_broadcast(struct condition *condition)
{
    let_waiter_sleep(condition);
    pthread_cond_broadcast(&condition->posix);
}

bool emi_condition_wait(struct condition *condition, struct mutex *mutex, uint64_t deadline)
{
    const struct timespec until = {(time_t)(deadline / nanoseconds_per_second),
                                   (long)(deadline % nanoseconds_per_second)};
    pthread_mutex_lock(&condition->guard);
    mutex_unlock(mutex);
    const int result = deadline == EM_FOREVER
                           ? pthread_cond_wait(&condition->posix, &condition->guard)
                           : pthread_cond_timedwait(&condition->posix, &condition->guard, &until);
    pthread_mutex_unlock(&condition->guard);
    mutex_lock(mutex);
    return result != ETIMEDOUT;
}

/* It returns rather than call apr_thread_exit, which would make the C library load an unwinder:
 * the thread's pool goes with its parent, in emi_thread_join. */
static void *APR_THREAD_FUNC thread_main(apr_thread_t *handle, void *data)
{
    (void)handle;
    const struct thread *thread = data;
    thread->run(thread->argument);
    return NULL;
}

static apr_status_t create_thread(struct thread *thread)
{
    apr_threadattr_t *attributes = NULL;
    apr_status_t result = apr_threadattr_create(&attributes, thread->pool);
    if (result == APR_SUCCESS)
        result = apr_threadattr_stacksize_set(attributes, stack_bytes);
    if (result == APR_SUCCESS)
        result = apr_thread_create(&thread->handle, attributes, thread_main, thread, thread->pool);
    return result;
}

em_status emi_thread_start(struct thread *thread, void (*run)(void *argument), void *argument,
                           em_error *error)
{
    *thread = (struct thread){.run = run, .argument = argument};
    TRY(emi_pool_create(&thread->pool, error));
    const apr_status_t result = create_thread(thread);
    if (result == APR_SUCCESS)
        return EM_OK;
    emi_pool_destroy(thread->pool);
    *thread = (struct thread){0};
    return FAIL_SYSTEM(error, result, "start", "a thread");
}

void emi_thread_join(struct thread *thread)
{
    if (!thread->handle)
        return;
    apr_status_t ignored = APR_SUCCESS;
    apr_thread_join(&ignored, thread->handle);
    emi_pool_destroy(thread->pool);
    *thread = (struct thread){0};
}

uintptr_t emi_thread_id(void)
{
    return (uintptr_t)pthread_self();
}

void emi_thread_yield(void)
{
    sched_yield();
}

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * nanoseconds_per_second + (uint64_t)now.tv_nsec;
}

uint64_t emi_clock(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t emi_thread_clock(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

/* The call fails only on a machine with more cores than the set has bits. */
uint32_t emi_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores)
                                                           : CPU_SETSIZE;
}
