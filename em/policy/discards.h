/* When code that still works has lost enough to be thrown away. Both policies go by these rules. */
#ifndef EM_POLICY_DISCARDS_H
#define EM_POLICY_DISCARDS_H

#include "port/number.h"

enum {
    /* A wrong guess costs the rest of one call in slow code, and a compile costs milliseconds. */
    TOLERATED_WRONG_GUESSES = 32,
    MAX_FLUSH_DOUBLINGS = 6
};

/* Flushes: a VM drops all its compiled code at once. */
struct flushes {
    uint64_t lost; /* since the last */
    uint32_t doublings;
};

/* One is due once stale code has lost as much as it would cost. Each doubles the price of the next,
 * so that a trickle of promotions causes few. */
static inline bool flush_is_due(struct flushes *flushes, uint64_t lost, uint64_t cost)
{
    flushes->lost = add_capped(flushes->lost, lost);
    if (flushes->lost == 0 || flushes->lost >> flushes->doublings < cost)
        return false;
    *flushes = (struct flushes){0, (uint32_t)smaller(flushes->doublings + 1, MAX_FLUSH_DOUBLINGS)};
    return true;
}

#endif
