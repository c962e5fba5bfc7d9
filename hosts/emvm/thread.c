/* The life of Java threads, and the ways in which they wait. One lock guards it all. */
#include "hosts/emvm/thread.h"

#include "hosts/emvm/collector.h"
#include "hosts/emvm/heap.h"
#include "hosts/emvm/memory.h"
#include "hosts/emvm/monitor.h"
#include "hosts/emvm/natives/natives.h"

#include <errno.h>
#include <sched.h>
#include <unistd.h>

enum {
    LEAST_STACK = 8 << 20,
    /* For making an exception, loading a class or compiling, which do not check the limit. */
    STACK_RESERVE = 1 << 20,
    NORMAL_PRIORITY = 5,
    MILLISECOND = 1000000,
    SECOND = 1000000000
};

/* The values of Thread.threadStatus. */
enum status {
    TERMINATED = 0x2,
    RUNNABLE = 0x5,
    WAITING = 0x91,
    TIMED_WAITING = 0xA1,
    BLOCKED = 0x401
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t thread_ended = PTHREAD_COND_INITIALIZER;
static bool ids_in_use[MAX_THREADS + 1];
static uint32_t user_threads;  /* that are not daemons */
static struct thread *waiters; /* in Object.wait, the longest waiting first */
static _Thread_local const struct thread *current;
static void (*main_body)(struct thread *thread);

#define THREAD_OF(object) MEMBER(object, "eetop", struct thread *_Atomic)
#define STATUS(thread) MEMBER((thread)->object, "threadStatus", _Atomic int32_t)
#define INTERRUPTED(thread) MEMBER((thread)->object, "interrupted", _Atomic bool)

static void attach(struct thread *thread, struct object *object)
{
    thread->object = object;
    THREAD_OF(object) = thread;
    STATUS(thread) = RUNNABLE;
}

void thread_set_blocked(struct thread *thread, bool is_blocked)
{
    STATUS(thread) = is_blocked ? BLOCKED : RUNNABLE;
}

const struct thread *thread_current(void)
{
    return current;
}

static void destroy(struct thread *thread)
{
    pthread_mutex_lock(&lock);
    ids_in_use[thread->id] = false;
    user_threads -= !thread->is_daemon;
    pthread_cond_broadcast(&thread_ended);
    pthread_mutex_unlock(&lock);
    pthread_cond_destroy(&thread->wakeup);
    GC_free(thread);
}

static struct thread *create(bool is_daemon)
{
    struct thread *thread = GC_malloc_uncollectable(sizeof *thread);
    if (!thread)
        return NULL;
    pthread_cond_init(&thread->wakeup, NULL);
    thread->is_daemon = is_daemon;
    pthread_mutex_lock(&lock);
    user_threads += !is_daemon;
    const bool *unused = memchr(ids_in_use + 1, false, MAX_THREADS);
    thread->id = unused ? (uint32_t)(unused - ids_in_use) : 0;
    ids_in_use[thread->id] = true;
    pthread_mutex_unlock(&lock);
    thread->lock_word = thread->id << LOCK_OWNER_SHIFT;
    if (unused)
        return thread;
    destroy(thread);
    return NULL;
}

static void notify(struct object *object, bool all)
{
    pthread_mutex_lock(&lock);
    for (struct thread *waiter = waiters; waiter; waiter = waiter->next_waiter) {
        if (waiter->waits_on != object)
            continue;
        waiter->waits_on = NULL;
        pthread_cond_signal(&waiter->wakeup);
        if (!all)
            break;
    }
    pthread_mutex_unlock(&lock);
}

static void call_on_self(struct thread *thread, const char *name, const char *descriptor)
{
    const value arguments[] = {{.ref = thread->object}, {.ref = thread->exception}};
    thread->exception = NULL;
    call_static(thread, "java/lang/Thread", name, descriptor, arguments);
    thread->exception = NULL;
}

static void mark_ended(struct thread *thread, enum status status)
{
    pthread_mutex_lock(&lock);
    STATUS(thread) = (int32_t)status;
    THREAD_OF(thread->object) = NULL;
    pthread_mutex_unlock(&lock);
}

static void finish(struct thread *thread)
{
    if (thread->exception)
        call_on_self(thread, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V");
    call_on_self(thread, "exit", "()V");
    monitor_enter(thread, thread->object);
    mark_ended(thread, TERMINATED);
    notify(thread->object, true);
    monitor_exit(thread, thread->object);
}

static void *run(void *argument)
{
    struct thread *thread = argument;
    thread->stack_limit = (uintptr_t)__builtin_frame_address(0) - thread->stack_size;
    current = thread;
    if (!thread->object)
        main_body(thread);
    call_virtual(thread, "run", "()V", &(value){.ref = thread->object});
    finish(thread);
    current = NULL;
    destroy(thread);
    return NULL;
}

static bool launch(struct thread *thread, int64_t stack_size)
{
    thread->stack_size = stack_size > LEAST_STACK ? (size_t)stack_size : LEAST_STACK;
    pthread_attr_t attributes;
    pthread_t handle;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, thread->stack_size + STACK_RESERVE);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    const int failure = GC_pthread_create(&handle, &attributes, run, thread);
    pthread_attr_destroy(&attributes);
    return !failure;
}

void thread_run_main(void (*body)(struct thread *thread))
{
    main_body = body;
    struct thread *thread = create(true);
    if (!thread || !launch(thread, 0))
        fatal("cannot start the main thread");
    for (;;)
        pause();
}

bool thread_adopt_main(struct thread *thread)
{
    static const char group_and_name[] = "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V";
    value arguments[3] = {{0}};
    arguments[1].ref = construct(thread, "java/lang/ThreadGroup", "()V", arguments);
    arguments[2].ref = string_new(thread, "main");
    /* A thread's constructor copies from the current thread, which here is itself. */
    struct class *class = boot_class(thread, "java/lang/Thread");
    struct object *object = class ? new_object(thread, class) : NULL;
    if (!object)
        return false;
    attach(thread, object);
    MEMBER(object, "priority", int32_t) = NORMAL_PRIORITY;
    arguments[1].ref = construct(thread, "java/lang/ThreadGroup", group_and_name, arguments);
    arguments[0].ref = object;
    call_virtual(thread, "<init>", group_and_name, arguments);
    return !thread->exception;
}

void thread_finish_main(struct thread *thread)
{
    finish(thread);
    pthread_mutex_lock(&lock);
    while (user_threads > 0)
        pthread_cond_wait(&thread_ended, &lock);
    pthread_mutex_unlock(&lock);
    /* Shutdown hooks are started and joined by a thread that is alive. */
    attach(thread, thread->object);
}

NATIVE(void, start, struct object *object)
{
    struct thread *started = create(MEMBER(object, "daemon", bool));
    if (started) {
        attach(started, object);
        /* Frames here are larger than HotSpot's, for which the program chose the size. */
        const int64_t asked = MEMBER(object, "stackSize", int64_t);
        if (launch(started, asked < INT32_MAX ? 4 * asked : asked))
            return;
        mark_ended(started, 0);
        destroy(started);
    }
    throw_new(thread, "java/lang/OutOfMemoryError", "unable to create native thread");
}

/* Blocks until the thread is interrupted, `is_done` says so, or the time has passed; 0 stands for
 * no limit. The caller holds the lock. */
static void block(struct thread *thread, int64_t nanoseconds, bool (*is_done)(struct thread *))
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += nanoseconds / SECOND + (deadline.tv_nsec + nanoseconds % SECOND) / SECOND;
    deadline.tv_nsec = (deadline.tv_nsec + nanoseconds % SECOND) % SECOND;
    STATUS(thread) = nanoseconds ? TIMED_WAITING : WAITING;
    int result = 0;
    while (result != ETIMEDOUT && !INTERRUPTED(thread) && !(is_done && is_done(thread))) {
        result = nanoseconds
                     ? pthread_cond_clockwait(&thread->wakeup, &lock, CLOCK_MONOTONIC, &deadline)
                     : pthread_cond_wait(&thread->wakeup, &lock);
    }
    STATUS(thread) = RUNNABLE;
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

NATIVE(void, thread_sleep, int64_t milliseconds)
{
    if (!check_timeout(thread, milliseconds))
        return;
    pthread_mutex_lock(&lock);
    if (milliseconds)
        block(thread, to_nanoseconds(milliseconds), NULL);
    pthread_mutex_unlock(&lock);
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
    pthread_mutex_lock(&lock);
    thread->waits_on = object;
    thread->next_waiter = NULL;
    *link_to(NULL) = thread;
    const uint32_t saved = monitor_release(object);
    block(thread, to_nanoseconds(milliseconds), is_notified);
    const bool was_notified = is_notified(thread);
    thread->waits_on = NULL;
    *link_to(thread) = thread->next_waiter;
    pthread_mutex_unlock(&lock);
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
    pthread_mutex_lock(&lock);
    if (left > 0 || (left == 0 && !is_deadline))
        block(thread, left, has_permit);
    thread->has_permit = false;
    pthread_mutex_unlock(&lock);
}

NATIVE(void, interrupt, struct object *object)
{
    pthread_mutex_lock(&lock);
    struct thread *other = THREAD_OF(object);
    if (other) {
        other->has_permit = true;
        pthread_cond_signal(&other->wakeup);
    }
    pthread_mutex_unlock(&lock);
}

NATIVE(void, unpark, UNUSED struct object *unsafe, struct object *object)
{
    if (object)
        interrupt(thread, method, object);
}

NATIVE(struct object *, current_thread)
{
    return thread->object;
}

NATIVE(void, yield)
{
    sched_yield();
}

NATIVE(int32_t, holds_lock, struct object *object)
{
    return check_not_null(thread, object) && monitor_is_held(thread, object);
}

const struct native thread_natives[] = {
    IN("java/lang/Thread"),         BIND("currentThread", current_thread),
    BIND("start0", start),          BIND("sleep(J)", thread_sleep),
    BIND("yield", yield),           BIND("holdsLock", holds_lock),
    BIND("interrupt0", interrupt),  IGNORE("setPriority0"),
    IGNORE("setNativeName"),        IGNORE("clearInterruptEvent"),
    IN("java/lang/Object"),         BIND("wait(J)", object_wait),
    BIND("notify", object_notify),  BIND("notifyAll", object_notify),
    IN("jdk/internal/misc/Unsafe"), BIND("park", park),
    BIND("unpark", unpark),         {0},
};
