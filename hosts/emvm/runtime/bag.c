#include "hosts/emvm/runtime/bag.h"

#include "hosts/emvm/base/gc.h"

#include <stdlib.h>

enum {
    RECENT = 64, /* these are searched at once */
    REMOVED = 2  /* added to an address, it makes the note of a removal */
};

void bag_add(struct bag *bag, struct object *object)
{
    if (bag->count == bag->capacity) {
        bag->capacity = 2 * bag->capacity + 62;
        struct object **larger = gc_allocate(bag->capacity * sizeof(void *));
        for (uint32_t i = 0; i < bag->count; i++)
            larger[i] = bag->items[i];
        bag->items = larger;
    }
    bag->items[bag->count++] = object;
}

static int compare_addresses(const void *one, const void *other)
{
    const uintptr_t a = *(const uintptr_t *)one;
    const uintptr_t b = *(const uintptr_t *)other;
    return (a > b) - (a < b);
}

/* Each note sorts right after its object. Returns how many are left. */
static uint32_t settle_frame(struct object **items, uint32_t count)
{
    qsort(items, count, sizeof(void *), compare_addresses);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct object *item = items[i];
        items[i] = NULL;
        if (item && !((uintptr_t)item & REMOVED))
            items[kept++] = item;
        else if (kept > 0 && (uintptr_t)items[kept - 1] + REMOVED == (uintptr_t)item)
            items[--kept] = NULL;
    }
    return kept;
}

void bag_settle(struct bag *bag)
{
    if (!bag->unsettled)
        return;
    uint32_t first = 0;
    for (uint32_t i = 0; i < bag->count; i++) {
        if (bag->items[i] == BAG_MARK) {
            settle_frame(bag->items + first, i - first);
            first = i + 1;
        }
    }
    bag->count = first + settle_frame(bag->items + first, bag->count - first);
    bag->unsettled = 0;
}

void bag_remove(struct bag *bag, struct object *object)
{
    const uint32_t count = bag->count;
    for (uint32_t i = count; object && i > 0 && bag->items[i - 1] != BAG_MARK; i--) {
        if (bag->items[i - 1] == object) {
            bag->items[i - 1] = bag->items[count - 1];
            bag_shorten(bag, count - 1);
            return;
        }
        if (count - i == RECENT) {
            bag_add(bag, (struct object *)((uintptr_t)object + REMOVED));
            if (++bag->unsettled > count / 8)
                bag_settle(bag);
            return;
        }
    }
}
