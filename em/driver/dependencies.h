/* Code that refers to another loader. It is discarded or reverted before that loader's release.
 * Everything here needs the lock. */
#ifndef EM_DRIVER_DEPENDENCIES_H
#define EM_DRIVER_DEPENDENCIES_H

#include "em/state/method.h"

/* The running job's dependencies become those of installed code, or go. */
void emi_dependencies_install(struct tiering *tiering);
void emi_dependencies_discard(struct tiering *tiering);

/* The host has gone back to the code of `level`. */
void emi_dependencies_revert(struct tiering *tiering, uint32_t level);

/* Cancels or reverts all code that depends on this purged loader. Unlocks. */
void emi_dependents_invalidate(struct loader *loader, uint64_t now);

#endif
