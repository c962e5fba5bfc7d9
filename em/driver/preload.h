/* Starting from a saved profile: em.profile.in. */
#ifndef EM_DRIVER_PRELOAD_H
#define EM_DRIVER_PRELOAD_H

#include "em/driver/method.h"

/* Reads the file. One that is missing or damaged is a warning. */
void emi_preload_open(em_manager *em);

/* Opens the later steps' plug-ins, which a saved profile will soon need, while the VM starts. Not
 * under the lock. */
void emi_preload_steps(em_manager *em);

/* The saved record with this name and checksum, or NULL. Not under the lock. */
const em_method_record *emi_preload_find(em_manager *em, const em_method_info *info);

/* Matches a method that has just had its first compile, and queues it if it was hot. Unlocks. */
void emi_preload_method(struct method *method, const em_method_info *info);

#endif
