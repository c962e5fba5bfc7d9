/* Work orders: what compiler threads do besides compiling, and before it. While they are all busy,
 * the timeout thread takes the changes of counting, so that a long compile stretches no window.
 * Everything here needs the lock. */
#ifndef EM_DRIVER_WORK_ORDERS_H
#define EM_DRIVER_WORK_ORDERS_H

#include "em/state/manager.h"

enum {
    ORDER_LOAD = MAX_COLLECTORS,
    ORDER_SAVE
};

void emi_order_window(const em_collector *collector);
void emi_order_load(em_manager *em);
void emi_order_save(em_manager *em);
bool emi_order_is_open(const em_manager *em, uint32_t order);

#define ANY_ORDER UINT64_MAX
#define COUNTING_ORDERS ((UINT64_C(1) << ORDER_LOAD) - 1)

static inline bool order_can_run(const struct orders *orders, uint64_t which)
{
    return (orders->waiting & ~orders->running & which) != 0;
}

/* Carries out one order, of which one can run; a change of counting, if there is one. Unlocks. */
void emi_order_run(em_manager *em);

#endif
