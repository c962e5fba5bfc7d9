/* Starting from a saved profile: em.profile.in. The program waits only for the policy's figures. A
 * policy that wants the methods too gets them by a work order, and so beside the program. */
#ifndef EM_DRIVER_PRELOAD_H
#define EM_DRIVER_PRELOAD_H

#include "em/state/method.h"

/* Returns the figures, for the caller to free, or NULL. A file that cannot be read is a warning,
 * unless it is missing. */
em_snapshot *emi_preload_open(em_manager *em);

/* The work order: reads the methods, and matches those that have started. Unlocks. */
void emi_preload_read(em_manager *em);

/* The saved record with this name and checksum, or NULL. `is_stale` may be NULL. */
const em_method_record *emi_preload_find(const em_manager *em, const em_method_info *info,
                                         bool *is_stale);

/* Matches a method that has had its first compile, and queues it if it was hot. Unlocks. */
void emi_preload_method(struct method *method, const em_method_info *info);

#endif
