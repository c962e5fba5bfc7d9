/* What keeps a loader from being released, and who is inside the EM.
 *
 * A call that makes callbacks is an activity: it enters, and as it leaves it releases the loaders
 * that have become free. So a release never comes in the middle of the EM's own work. */
#ifndef EM_ACTIVITY_H
#define EM_ACTIVITY_H

#include "em/state.h"

enum activity_kind {
    ACTIVITY_CALL = 1,
    ACTIVITY_WORK = 2,   /* from the queue */
    ACTIVITY_THREAD = 4, /* the whole life of one of the EM's threads */
    ACTIVITY_REVERT = 8  /* the method's next install waits for it */
};

/* It stands on its thread's stack. */
struct activity {
    struct link in_manager;
    uintptr_t thread;
    enum activity_kind kind;
};

/* Entering takes the lock, and leaving gives it up. */
void emi_enter(em_manager *em, struct activity *activity, enum activity_kind kind);
void emi_leave(em_manager *em, struct activity *activity);

/* The rest need the lock. */

/* The kinds, as bits, of the activities of this thread, or of all the others. */
uint32_t emi_activities(const em_manager *em, bool own);

/* Releases the loaders that are free. Unlocks. */
void emi_release_loaders(em_manager *em);

void emi_pin(struct loader *loader);
void emi_unpin(struct loader *loader);

/* Finds a method, pins its loader and describes it. Unlocks. */
em_status emi_method_pin(em_manager *em, em_method handle, struct method **method,
                         em_method_info *info, em_error *error);

#endif
