/* The compile queue. Forced requests go first; then those of the methods on the lowest level, by
 * recent rate. One that has waited past em.queue.maxWait gets every other turn, so none starves.
 * Everything here needs the lock. */
#ifndef EM_QUEUE_H
#define EM_QUEUE_H

#include "port/list.h"

#include <em/base.h>

struct history;

struct queue {
    struct link requests; /* the oldest first */
    uint32_t length;
    uint32_t reserved;
    bool took_overdue;
};

bool emi_queue_has_room(const em_manager *em);

/* Queues the method's request, whose reason, level, loop, source and rate are set. */
void emi_queue_add(struct history *history, uint64_t now);

/* Queues the method's last request once more, for another level or for NO_LEVEL, full or not. */
void emi_queue_again(struct history *history, uint32_t level, uint64_t now);

/* The next request, now marked as running, or NULL. */
struct history *emi_queue_take(em_manager *em);

/* Takes a queued request out. The method is watched again, so it can come back. */
void emi_queue_drop(struct history *history, const char *why);

/* Measures each request's rate, and drops those that have gone cold. */
void emi_queue_sample(em_manager *em, uint64_t now);

#endif
