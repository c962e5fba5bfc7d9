/* Work orders: what compiler threads do besides compiling, and before it.
 * Everything here needs the lock. */
#ifndef EM_ORDERS_H
#define EM_ORDERS_H

#include "config/model.h"

enum {
    ORDER_SAVE = MAX_COLLECTORS
};

/* A bit for each collector, and one for saving. One order of each kind runs at a time. */
struct orders {
    uint64_t waiting;
    uint64_t running;
    uint64_t mode_changes; /* the rest of the waiting open or close a window */
    em_counting modes[MAX_COLLECTORS];
};

void emi_order_window(const em_collector *collector);
void emi_order_save(em_manager *em);
bool emi_order_is_open(const em_manager *em, uint32_t order);

static inline bool order_can_run(const struct orders *orders)
{
    return (orders->waiting & ~orders->running) != 0;
}

/* Carries out one order, of which one can run. Unlocks. */
void emi_order_run(em_manager *em);

#endif
