/* Monitors. All of one is in its object's lock word, which is 0 when it is free. Code may take a
 * free lock by swapping 0 for thread->lock_word, and release it by the opposite swap. In every
 * other case it calls these functions. */
#ifndef EMVM_MONITOR_H
#define EMVM_MONITOR_H

#include "hosts/emvm/runtime/object.h"

enum {
    LOCK_CONTENDED = 1,
    LOCK_OWNER_SHIFT = 1,
    LOCK_COUNT_SHIFT = 15,
    MAX_THREADS = (1 << (LOCK_COUNT_SHIFT - LOCK_OWNER_SHIFT)) - 1
};

/* `object` is not NULL. A static method locks its class's mirror, which exists once the class's
 * initialisation has begun. */
bool monitor_enter(struct thread *thread, struct object *object);
bool monitor_exit(struct thread *thread, struct object *object);

bool monitor_is_held(const struct thread *thread, const struct object *object);

/* For Object.wait: releases the lock however often it was taken, and takes it back as often. */
uint32_t monitor_release(struct object *object);
void monitor_restore(struct thread *thread, struct object *object, uint32_t saved);

#endif
