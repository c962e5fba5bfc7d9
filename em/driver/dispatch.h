/* Gives an event to a method's state machine, and carries out the actions that come back. */
#ifndef EM_DRIVER_DISPATCH_H
#define EM_DRIVER_DISPATCH_H

#include "em/state/method.h"

/* What the actions need to know beyond the event. What does not apply is zero. */
struct occasion {
    uint64_t now;
    const char *detail;  /* of a promotion, a failure or an invalidation */
    const char *dropped; /* why a request or a job goes; it is not copied */
    const em_profile *source;
    const struct evidence *evidence;
    uint64_t expected_cost; /* of a promotion */
    uint64_t expected_saving;
    double rate;
    const em_event *compile; /* with a job's result: its times and notes */
};

/* Needs the lock. After EVENT_INVALIDATED, EVENT_LOST_DEPENDENCY and EVENT_DELIVERED it may call
 * the host's `revert`: then it unlocks, so the caller is an activity and has pinned the loader. */
void emi_dispatch(struct tiering *tiering, struct event event, const struct occasion *occasion);

/* Puts a queued method in its place, after a change to its pace. */
void emi_dispatch_reorder(struct tiering *tiering);

#endif
