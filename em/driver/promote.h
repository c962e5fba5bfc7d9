/* From a hot profile to a request. */
#ifndef EM_DRIVER_PROMOTE_H
#define EM_DRIVER_PROMOTE_H

#include <em/base.h>

/* Scans a collector, and promotes what the policy finds hot. Unlocks. */
void emi_promote_all(em_collector *collector, uint64_t now);

#endif
