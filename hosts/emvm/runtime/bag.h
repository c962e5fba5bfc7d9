/* Objects that a thread holds for native code, in nested frames. One may be in it several times.
 * To search all for each removal would be quadratic, so old ones go in batches. A zeroed bag is
 * empty, and the collector must be able to find it. */
#ifndef EMVM_BAG_H
#define EMVM_BAG_H

#include "hosts/emvm/runtime/object.h"

/* It starts a frame. */
#define BAG_MARK ((struct object *)1)

struct bag {
    struct object **items;
    uint32_t count;
    uint32_t capacity;
    uint32_t unsettled; /* removals that wait for the next batch */
};

void bag_add(struct bag *bag, struct object *object);

/* Takes it out once, if it is in the last frame. */
void bag_remove(struct bag *bag, struct object *object);

/* Does the removals that wait. Those of an earlier frame leave NULL behind. */
void bag_settle(struct bag *bag);

static inline void bag_shorten(struct bag *bag, uint32_t count)
{
    while (bag->count > count)
        bag->items[--bag->count] = NULL;
}

#endif
