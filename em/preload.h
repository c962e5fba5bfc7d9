/* Starting from a saved profile: em.profile.in. */
#ifndef EM_PRELOAD_H
#define EM_PRELOAD_H

#include "em/state.h"

/* Reads the file. One that is missing or damaged is a warning. */
void emi_preload_open(em_manager *em);

/* Opens the later steps' plug-ins, which a saved profile will soon need, while the VM starts. Not
 * under the lock. */
void emi_preload_steps(em_manager *em);

/* The saved record with this name and checksum, or NULL. Then `is_stale`, if not NULL, says whether
 * there is one with another checksum. */
const em_method_record *emi_preload_find(const em_manager *em, const em_method_info *info,
                                         bool *is_stale);

/* Matches a method that has just had its first compile, and queues it if it was hot. Unlocks. */
void emi_preload_method(struct method *method, const em_method_info *info);

/* A method that starts warm counts little. So a snapshot that is to replace the very file that the
 * EM started from gets that file's counts too. Needs no lock. */
em_status emi_preload_carry_over(const em_manager *em, em_snapshot *snapshot, em_error *error);

#endif
