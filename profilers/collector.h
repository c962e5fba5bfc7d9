/* Lowering a profile's counts. Both need the lock. */
#ifndef PROFILERS_COLLECTOR_H
#define PROFILERS_COLLECTOR_H

#include "profilers/store.h"

/* Halves them, unless it has been hot. */
void emi_profile_decay(const em_profile *profile);

void emi_profile_reset(const em_profile *profile);

#endif
