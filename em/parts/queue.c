#include "em/parts/queue.h"

#include "port/number.h"

/* It repeats the entry's key, so that a comparison touches only the array. */
struct queue_slot {
    double score;
    uint32_t rank;
    uint32_t serial;
    struct queue_entry *entry;
};

bool emi_queue_init(struct queue *queue, struct heap *heap, uint32_t capacity)
{
    *queue = (struct queue){.slots = emi_allocate(heap, capacity * sizeof *queue->slots),
                            .capacity = capacity};
    list_init(&queue->by_age);
    list_init(&queue->overflow);
    return queue->slots != NULL;
}

void emi_queue_destroy(struct queue *queue, struct heap *heap)
{
    emi_free(heap, queue->slots, queue->capacity * sizeof *queue->slots);
}

static bool goes_before(const struct queue_slot *a, const struct queue_slot *b)
{
    if (a->rank != b->rank)
        return a->rank < b->rank;
    return a->score != b->score ? a->score > b->score : (int32_t)(a->serial - b->serial) < 0;
}

static void put(struct queue *queue, uint32_t place, struct queue_slot slot)
{
    queue->slots[place] = slot;
    slot.entry->place = place;
}

/* Fills the hole at `place`, by moving it up or down to where `slot` belongs. */
static void sift(struct queue *queue, uint32_t place, struct queue_slot slot)
{
    const struct queue_slot *slots = queue->slots;
    for (; place > 0 && goes_before(&slot, &slots[(place - 1) / 2]); place = (place - 1) / 2)
        put(queue, place, slots[(place - 1) / 2]);
    for (uint32_t child = 2 * place + 1; child < queue->used; child = 2 * place + 1) {
        child += child + 1 < queue->used && goes_before(&slots[child + 1], &slots[child]);
        if (!goes_before(&slots[child], &slot))
            break;
        put(queue, place, slots[child]);
        place = child;
    }
    put(queue, place, slot);
}

static struct queue_slot slot_of(struct queue_entry *entry)
{
    return (struct queue_slot){entry->priority.score, entry->priority.rank, entry->serial, entry};
}

void emi_queue_add(struct queue *queue, struct queue_entry *entry, struct priority priority,
                   uint64_t now)
{
    *entry =
        (struct queue_entry){.priority = priority, .queued_at = now, .serial = queue->serial++};
    list_init(&entry->in_overflow);
    list_append(&queue->by_age, &entry->by_age);
    queue->length++;
    if (queue->used == queue->capacity)
        list_append(&queue->overflow, &entry->in_overflow);
    else
        sift(queue, queue->used++, slot_of(entry));
}

void emi_queue_reorder(struct queue *queue, struct queue_entry *entry, struct priority priority)
{
    entry->priority = priority;
    if (list_is_empty(&entry->in_overflow))
        sift(queue, entry->place, slot_of(entry));
}

void emi_queue_remove(struct queue *queue, struct queue_entry *entry)
{
    if (queue->cursor == &entry->by_age)
        queue->cursor = entry->by_age.next;
    list_remove(&entry->by_age);
    queue->length--;
    if (!list_is_empty(&entry->in_overflow))
        list_remove(&entry->in_overflow);
    else if (!list_is_empty(&queue->overflow))
        sift(queue, entry->place,
             slot_of(ITEM_OF(list_pop(&queue->overflow), struct queue_entry, in_overflow)));
    else if (entry->place != --queue->used)
        sift(queue, entry->place, queue->slots[queue->used]);
}

struct queue_entry *emi_queue_choose(struct queue *queue, uint64_t now, uint64_t max_wait)
{
    struct queue_entry *oldest = ITEM_OF(queue->by_age.next, struct queue_entry, by_age);
    queue->took_overdue =
        !queue->took_overdue && max_wait && subtract_capped(now, oldest->queued_at) >= max_wait;
    return queue->took_overdue ? oldest : queue->slots[0].entry;
}

struct queue_entry *emi_queue_best(const struct queue *queue)
{
    return queue->used > 0 ? queue->slots[0].entry : NULL;
}

void emi_queue_rewind(struct queue *queue)
{
    queue->cursor = queue->by_age.next;
}

struct queue_entry *emi_queue_walk(struct queue *queue)
{
    struct link *link = queue->cursor;
    if (link == &queue->by_age)
        return NULL;
    queue->cursor = link->next;
    return ITEM_OF(link, struct queue_entry, by_age);
}
