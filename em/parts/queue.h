/* The compile queue: a binary heap by priority, and a list by age. An entry that has waited too
 * long gets every other turn, so none starves.
 *
 * Adding never fails and needs no memory. An entry for which the heap has no room waits outside it,
 * and enters as others leave. */
#ifndef EM_PARTS_QUEUE_H
#define EM_PARTS_QUEUE_H

#include "em/policy/policy.h"
#include "port/list.h"

struct queue_entry {
    struct link by_age;
    struct link in_overflow;
    struct priority priority;
    uint64_t queued_at;
    uint32_t serial; /* of two with one priority, the earlier goes first */
    uint32_t place;  /* in the heap */
};

struct queue {
    struct queue_slot *slots;
    uint32_t capacity;
    uint32_t used;
    uint32_t length; /* with those outside the heap */
    uint32_t serial;
    struct link by_age;
    struct link overflow;
    struct link *cursor;
    bool took_overdue;
};

/* Returns false if memory runs out. */
bool emi_queue_init(struct queue *queue, struct heap *heap, uint32_t capacity);
void emi_queue_destroy(struct queue *queue, struct heap *heap);

void emi_queue_add(struct queue *queue, struct queue_entry *entry, struct priority priority,
                   uint64_t now);
void emi_queue_reorder(struct queue *queue, struct queue_entry *entry, struct priority priority);
void emi_queue_remove(struct queue *queue, struct queue_entry *entry);

/* The entry whose turn it is; the queue is not empty. A `max_wait` of 0 makes none overdue. */
struct queue_entry *emi_queue_choose(struct queue *queue, uint64_t now, uint64_t max_wait);

/* The entry of the highest priority, or NULL. */
struct queue_entry *emi_queue_best(const struct queue *queue);

/* One walk at a time, from the oldest to NULL. The queue may change between steps. */
void emi_queue_rewind(struct queue *queue);
struct queue_entry *emi_queue_walk(struct queue *queue);

#endif
