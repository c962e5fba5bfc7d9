/* A lock word holds, from the lowest bit up: whether a thread may be asleep on it, the owner's id,
 * and how often the owner has taken it again. Threads sleep on the word itself, as a futex. */
#include "hosts/emvm/runtime/monitor.h"

#include "hosts/emvm/runtime/thread.h"
#include "hosts/emvm/runtime/throw.h"

#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    ONCE_MORE = 1 << LOCK_COUNT_SHIFT,
    OWNER_MASK = MAX_THREADS << LOCK_OWNER_SHIFT,
    SPINS = 100
};

bool monitor_is_held(const struct thread *thread, const struct object *object)
{
    return (object->lock & OWNER_MASK) == thread->lock_word;
}

static bool swap(struct object *object, uint32_t from, uint32_t to)
{
    return atomic_compare_exchange_strong(&object->lock, &from, to);
}

static void acquire(struct thread *thread, struct object *object, uint32_t word)
{
    for (int i = 0; i < SPINS; i++) {
        if (!object->lock && swap(object, 0, word))
            return;
    }
    thread_set_blocked(thread, true);
    /* A thread that has slept cannot know whether others still do. */
    while (!swap(object, 0, word | LOCK_CONTENDED)) {
        const uint32_t seen = object->lock;
        if (seen && swap(object, seen, seen | LOCK_CONTENDED))
            syscall(SYS_futex, &object->lock, FUTEX_WAIT_PRIVATE, seen | LOCK_CONTENDED, NULL);
    }
    thread_set_blocked(thread, false);
}

bool monitor_enter(struct thread *thread, struct object *object)
{
    if (!monitor_is_held(thread, object)) {
        acquire(thread, object, thread->lock_word);
        return true;
    }
    if (object->lock > UINT32_MAX - ONCE_MORE) {
        throw_stack_overflow(thread);
        return false;
    }
    object->lock += ONCE_MORE;
    return true;
}

uint32_t monitor_release(struct object *object)
{
    const uint32_t word = atomic_exchange(&object->lock, 0);
    if (word & LOCK_CONTENDED)
        syscall(SYS_futex, &object->lock, FUTEX_WAKE_PRIVATE, 1);
    return word >> LOCK_COUNT_SHIFT;
}

void monitor_restore(struct thread *thread, struct object *object, uint32_t saved)
{
    acquire(thread, object, thread->lock_word | saved << LOCK_COUNT_SHIFT);
}

bool monitor_exit(struct thread *thread, struct object *object)
{
    if (!monitor_is_held(thread, object)) {
        throw_new(thread, "java/lang/IllegalMonitorStateException", "current thread is not owner");
        return false;
    }
    if (object->lock >= ONCE_MORE)
        object->lock -= ONCE_MORE;
    else
        monitor_release(object);
    return true;
}
