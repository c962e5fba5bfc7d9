/* Work on all of a collector's profiles. */
#ifndef PROFILERS_COLLECTOR_H
#define PROFILERS_COLLECTOR_H

#include "profilers/store.h"

/* Halves the counts of the profiles that have never been hot. Needs the lock. */
void emi_collector_decay(const em_collector *collector);

#endif
