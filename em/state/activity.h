/* What keeps a loader from being released, and who is inside the EM.
 *
 * A call that makes callbacks is an activity: it enters, and as it leaves it tells the host of
 * decisions and releases the loaders that it has set free. So a release never comes in the middle
 * of the EM's own work, nor on a thread that had nothing to do with the loader. */
#ifndef EM_STATE_ACTIVITY_H
#define EM_STATE_ACTIVITY_H

#include "em/state/method.h"

enum activity_kind {
    ACTIVITY_CALL = 1,
    ACTIVITY_WORK = 2,   /* from the queue */
    ACTIVITY_THREAD = 4, /* the whole life of one of the EM's threads */
    ACTIVITY_REVERT = 8  /* the method's next install waits for it */
};

/* It stands on its thread's stack. */
struct activity {
    struct link in_manager;
    struct link ready; /* purged loaders that it was the last to use */
    uintptr_t thread;
    uint32_t kinds;
};

/* Entering takes the lock, and leaving gives it up. */
void emi_enter(em_manager *em, struct activity *activity, enum activity_kind kind);
void emi_leave(em_manager *em, struct activity *activity);

/* The rest need the lock. */

/* The same, for a caller that has the lock and keeps it. Ending unlocks. */
void emi_activity_begin(em_manager *em, struct activity *activity, enum activity_kind kind);
void emi_activity_end(em_manager *em, struct activity *activity);

/* This thread's innermost activity; it must have one. */
struct activity *emi_own_activity(em_manager *em);

/* The kinds, as bits, of the activities of this thread, or of all the others. */
uint32_t emi_activities(const em_manager *em, bool own);

/* Finds a method, once it is no longer busy. It is for a call that is not an activity: a thread
 * that has one could be waiting for itself, and is refused. Unlocks. */
em_status emi_await_method(em_manager *em, em_method handle,
                           bool (*is_busy)(const struct method *method), uint64_t deadline,
                           struct method **method, em_error *error);

/* A pin keeps one loader from being released, and a hold keeps all. Only an activity lets go. */
void emi_pin(struct loader *loader);
void emi_unpin(struct loader *loader);
void emi_hold(em_manager *em);
void emi_unhold(em_manager *em);

#endif
