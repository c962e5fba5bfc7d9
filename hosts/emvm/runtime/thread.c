/* The life of Java threads. */
#include "hosts/emvm/runtime/thread.h"

#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/base/options.h"
#include "hosts/emvm/runtime/heap.h"
#include "hosts/emvm/runtime/java.h"
#include "hosts/emvm/runtime/monitor.h"
#include "hosts/emvm/runtime/text.h"

#include <limits.h>

enum {
    LARGEST_RESERVE = 1 << 20,
    NORMAL_PRIORITY = 5
};

pthread_mutex_t thread_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t thread_ended = PTHREAD_COND_INITIALIZER;
static struct thread *threads[MAX_THREADS + 1]; /* by id */
static uint32_t last_id;                        /* the highest so far */
static uint32_t user_threads;                   /* that are not daemons */
static _Thread_local struct thread *current;

struct thread *thread_current(void)
{
    return current;
}

void thread_set_blocked(struct thread *thread, bool is_blocked)
{
    THREAD_STATUS(thread->object) = is_blocked ? THREAD_BLOCKED : THREAD_RUNNABLE;
}

static struct thread *create(bool is_daemon)
{
    struct thread *thread = gc_allocate_root(sizeof *thread);
    thread->jni_functions = vm.jni_functions;
    thread->is_daemon = is_daemon;
    pthread_cond_init(&thread->wakeup, NULL);
    uint32_t id = 1;
    pthread_mutex_lock(&thread_lock);
    while (id <= MAX_THREADS && threads[id])
        id++;
    if (id <= MAX_THREADS) {
        threads[id] = thread;
        last_id = id > last_id ? id : last_id;
        user_threads += !is_daemon;
    }
    pthread_mutex_unlock(&thread_lock);
    thread->id = id;
    thread->lock_word = id << LOCK_OWNER_SHIFT;
    if (id <= MAX_THREADS)
        return thread;
    GC_free(thread);
    return NULL;
}

static void destroy(struct thread *thread)
{
    pthread_mutex_lock(&thread_lock);
    threads[thread->id] = NULL;
    user_threads -= !thread->is_daemon;
    pthread_cond_broadcast(&thread_ended);
    pthread_mutex_unlock(&thread_lock);
    pthread_cond_destroy(&thread->wakeup);
    GC_free(thread);
}

static void bind_object(struct thread *thread, struct object *object)
{
    thread->object = object;
    THREAD_OF(object) = thread;
    THREAD_STATUS(object) = THREAD_RUNNABLE;
}

static void unbind_object(struct thread *thread, enum thread_status status)
{
    pthread_mutex_lock(&thread_lock);
    THREAD_STATUS(thread->object) = (int32_t)status;
    THREAD_OF(thread->object) = NULL;
    pthread_mutex_unlock(&thread_lock);
}

static void enter(struct thread *thread)
{
    pthread_attr_t attributes;
    void *lowest = NULL;
    size_t size = 0;
    thread->handle = pthread_self();
    pthread_getattr_np(thread->handle, &attributes);
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    thread->stack_reserve = size / 3 < LARGEST_RESERVE ? size / 3 : LARGEST_RESERVE;
    thread->stack_limit = (uintptr_t)lowest + thread->stack_reserve;
    current = thread;
    upcalls.start_sampling(thread);
}

static void call_on_self(struct thread *thread, const char *name, const char *descriptor)
{
    const value arguments[] = {{.ref = thread->object}, {.ref = thread->exception}};
    thread->exception = NULL;
    call_static(thread, "java/lang/Thread", name, descriptor, arguments);
    if (thread->exception && arguments[1].ref)
        fprintf(stderr, "emvm: the handler of an uncaught %s threw %s\n",
                arguments[1].ref->class->name, thread->exception->class->name);
    thread->exception = NULL;
}

static void finish(struct thread *thread)
{
    if (thread->exception)
        call_on_self(thread, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V");
    call_on_self(thread, "exit", "()V");
    monitor_enter(thread, thread->object);
    unbind_object(thread, THREAD_TERMINATED);
    call_virtual(thread, "notifyAll", "()V", &(value){.ref = thread->object});
    monitor_exit(thread, thread->object);
}

void thread_detach(struct thread *thread)
{
    const bool is_registered = thread->is_registered;
    bag_settle(&thread->monitors);
    for (uint32_t i = 0; i < thread->monitors.count; i++) {
        if (monitor_is_held(thread, thread->monitors.items[i]))
            monitor_release(thread->monitors.items[i]);
    }
    if (thread->object)
        finish(thread);
    upcalls.stop_sampling();
    current = NULL;
    destroy(thread);
    if (is_registered)
        GC_unregister_my_thread();
}

static pthread_key_t attached;

/* For a thread that ends while it is attached. A library may detach in a destructor of its own, so
 * this waits for a later round of them. */
static void detach_at_end(void *round)
{
    if (current && (uintptr_t)round < PTHREAD_DESTRUCTOR_ITERATIONS - 1) {
        pthread_setspecific(attached, (void *)((uintptr_t)round + 1));
    } else if (current) {
        current->top = NULL; /* pthread_exit may have left frames */
        thread_detach(current);
    }
}

static void create_key(void)
{
    if (pthread_key_create(&attached, detach_at_end) != 0)
        fatal("cannot keep track of native threads");
}

struct thread *thread_attach(bool is_daemon)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    pthread_setspecific(attached, (void *)1);
    const bool is_registered = gc_register_thread();
    struct thread *thread = create(is_daemon);
    if (thread) {
        thread->is_attached = true;
        thread->is_registered = is_registered;
        enter(thread);
    } else if (is_registered) {
        GC_unregister_my_thread();
    }
    return thread;
}

bool thread_adopt(struct thread *thread, const char *name, struct object *group)
{
    /* A thread's constructor copies from the current thread, which here is itself. */
    struct object *object = boot_object(thread, "java/lang/Thread");
    if (!object)
        return false;
    bind_object(thread, object);
    MEMBER(object, "priority", int32_t) = NORMAL_PRIORITY;
    const value arguments[] = {
        {.ref = object}, {.ref = group}, {.ref = name ? string_new(thread, name) : NULL}};
    call_virtual(thread, "<init>",
                 name ? "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"
                      : "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V",
                 arguments);
    MEMBER(object, "daemon", bool) = thread->is_daemon;
    /* The class library adds the main thread to its group by itself. */
    if (vm.app_loader)
        call_static(thread, "java/lang/ThreadGroup", "add", "(Ljava/lang/Thread;)V",
                    (value[]){{.ref = group}, {.ref = object}});
    return !thread->exception;
}

void thread_await_others(const struct thread *thread)
{
    pthread_mutex_lock(&thread_lock);
    while (user_threads > !thread->is_daemon)
        pthread_cond_wait(&thread_ended, &thread_lock);
    pthread_mutex_unlock(&thread_lock);
}

void thread_visit_all(void (*visit)(const struct thread *thread, void *context), void *context)
{
    for (uint32_t id = 1; id <= last_id; id++) {
        struct object *object = threads[id] ? threads[id]->object : NULL;
        if (object && THREAD_OF(object) && MEMBER(object, "name", struct object *))
            visit(threads[id], context);
    }
}

static void add_to_list(const struct thread *thread, void *next)
{
    *(*(struct object ***)next)++ = thread->object;
}

struct object *thread_list(struct thread *thread)
{
    struct object *list = boot_array(thread, "java/lang/Thread", MAX_THREADS);
    if (!list)
        return NULL;
    struct object **next = ELEMENTS(list, struct object *);
    pthread_mutex_lock(&thread_lock);
    thread_visit_all(add_to_list, &next);
    pthread_mutex_unlock(&thread_lock);
    return shorten(list, (int32_t)(next - ELEMENTS(list, struct object *)));
}

static void *run(void *argument)
{
    struct thread *thread = argument;
    enter(thread);
    call_virtual(thread, "run", "()V", &(value){.ref = thread->object});
    thread_detach(thread);
    return NULL;
}

static bool launch(struct thread *thread, int64_t asked)
{
    const int64_t size = asked < INT32_MAX ? STACK_SCALE * asked : asked;
    pthread_attr_t attributes;
    pthread_t handle;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, size > (int64_t)options.stack_size
                                               ? (size_t)size + LARGEST_RESERVE
                                               : options.stack_size);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    const int failure = GC_pthread_create(&handle, &attributes, run, thread);
    pthread_attr_destroy(&attributes);
    return !failure;
}

bool thread_start(struct object *object)
{
    struct thread *started = create(MEMBER(object, "daemon", bool));
    if (!started)
        return false;
    bind_object(started, object);
    if (launch(started, MEMBER(object, "stackSize", int64_t)))
        return true;
    unbind_object(started, 0);
    destroy(started);
    return false;
}
