/* The ways in which Java threads wait. thread_lock guards it all. */
#include "hosts/emvm/jdk/natives/natives.h"
#include "hosts/emvm/runtime/monitor.h"

#include <errno.h>
#include <string.h>

enum {
    MILLISECOND = 1000000,
    SECOND = 1000000000
};

static struct thread *waiters; /* in Object.wait, the longest waiting first */

#define INTERRUPTED(thread) MEMBER((thread)->object, "interrupted", _Atomic bool)

static void notify(struct object *object, bool all)
{
    pthread_mutex_lock(&thread_lock);
    for (struct thread *waiter = waiters; waiter; waiter = waiter->next_waiter) {
        if (waiter->waits_on != object)
            continue;
        waiter->waits_on = NULL;
        pthread_cond_signal(&waiter->wakeup);
        if (!all)
            break;
    }
    pthread_mutex_unlock(&thread_lock);
}

/* Blocks until the thread is interrupted, `is_done` says so, or the time has passed; 0 stands for
 * no limit. The caller holds the lock. */
static void block(struct thread *thread, int64_t nanoseconds, bool (*is_done)(struct thread *))
{
    const uint64_t end = (uint64_t)clock_read(CLOCK_MONOTONIC) + (uint64_t)nanoseconds;
    const struct timespec deadline = {(time_t)(end / SECOND), (long)(end % SECOND)};
    THREAD_STATUS(thread->object) = nanoseconds ? THREAD_TIMED_WAITING : THREAD_WAITING;
    int result = 0;
    while (result != ETIMEDOUT && !INTERRUPTED(thread) && !(is_done && is_done(thread))) {
        result = nanoseconds ? pthread_cond_clockwait(&thread->wakeup, &thread_lock,
                                                      CLOCK_MONOTONIC, &deadline)
                             : pthread_cond_wait(&thread->wakeup, &thread_lock);
    }
    THREAD_STATUS(thread->object) = THREAD_RUNNABLE;
}

static int64_t to_nanoseconds(int64_t milliseconds)
{
    return milliseconds > INT64_MAX / MILLISECOND ? INT64_MAX : milliseconds * MILLISECOND;
}

static bool check_timeout(struct thread *thread, int64_t milliseconds)
{
    if (milliseconds < 0)
        throw_new(thread, "java/lang/IllegalArgumentException", "timeout value is negative");
    return milliseconds >= 0;
}

static void check_interrupt(struct thread *thread, const char *message)
{
    if (!INTERRUPTED(thread))
        return;
    INTERRUPTED(thread) = false;
    throw_wrapped(thread, "java/lang/InterruptedException", message);
}

JVM(void, Sleep, STATIC, int64_t milliseconds)
{
    if (!check_timeout(thread, milliseconds))
        return;
    pthread_mutex_lock(&thread_lock);
    if (milliseconds)
        block(thread, to_nanoseconds(milliseconds), NULL);
    pthread_mutex_unlock(&thread_lock);
    check_interrupt(thread, "sleep interrupted");
}

static bool check_owner(struct thread *thread, const struct object *object)
{
    if (monitor_is_held(thread, object))
        return true;
    throw_new(thread, "java/lang/IllegalMonitorStateException", "current thread is not owner");
    return false;
}

static bool is_notified(struct thread *thread)
{
    return !thread->waits_on;
}

static struct thread **link_to(const struct thread *waiter)
{
    struct thread **link = &waiters;
    while (*link != waiter)
        link = &(*link)->next_waiter;
    return link;
}

NATIVE(void, object_wait, struct object *object, int64_t milliseconds)
{
    if (!check_timeout(thread, milliseconds) || !check_owner(thread, object))
        return;
    pthread_mutex_lock(&thread_lock);
    thread->waits_on = object;
    thread->next_waiter = NULL;
    *link_to(NULL) = thread;
    const uint32_t saved = monitor_release(object);
    block(thread, to_nanoseconds(milliseconds), is_notified);
    const bool was_notified = is_notified(thread);
    thread->waits_on = NULL;
    *link_to(thread) = thread->next_waiter;
    pthread_mutex_unlock(&thread_lock);
    monitor_restore(thread, object, saved);
    if (!was_notified)
        check_interrupt(thread, NULL);
}

NATIVE(void, object_notify, struct object *object)
{
    if (check_owner(thread, object))
        notify(object, strcmp(method->name, "notifyAll") == 0);
}

static bool has_permit(struct thread *thread)
{
    return thread->has_permit;
}

NATIVE(void, park, UNUSED struct object *unsafe, int32_t is_deadline, int64_t time)
{
    const int64_t left = is_deadline ? to_nanoseconds(time) - clock_read(CLOCK_REALTIME) : time;
    pthread_mutex_lock(&thread_lock);
    if (left > 0 || (left == 0 && !is_deadline))
        block(thread, left, has_permit);
    thread->has_permit = false;
    pthread_mutex_unlock(&thread_lock);
}

JVM(void, Interrupt, struct object *object)
{
    pthread_mutex_lock(&thread_lock);
    struct thread *other = THREAD_OF(object);
    if (other) {
        other->has_permit = true;
        pthread_cond_signal(&other->wakeup);
    }
    pthread_mutex_unlock(&thread_lock);
}

NATIVE(void, unpark, UNUSED struct object *unsafe, struct object *object)
{
    if (object)
        JVM_Interrupt(thread, object);
}

const struct native wait_natives[] = {
    IN("java/lang/Object"),         BIND("wait(J)", object_wait),
    BIND("notify", object_notify),  BIND("notifyAll", object_notify),
    IN("jdk/internal/misc/Unsafe"), BIND("park", park),
    BIND("unpark", unpark),         {0},
};
