/* From a hot profile to a request in the queue. */
#ifndef EM_PROMOTE_H
#define EM_PROMOTE_H

#include "em/state.h"

/* Promotes every profile of the collector that is hot, until the queue is full. Unlocks. */
void emi_promote_all(em_collector *collector, uint64_t now);

#endif
