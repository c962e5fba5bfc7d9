/* Snapshots of a running EM, with the counts that it keeps of unloaded methods. */
#ifndef EM_TAKE_H
#define EM_TAKE_H

#include "em/state.h"

/* Adds a purged, pinned loader's methods to those that are kept by name. Unlocks. */
void emi_keep_counts(em_manager *em, struct loader *loader);

#endif
