/* A compile from the queue, from its start to its install or discard. */
#ifndef EM_DRIVER_RECOMPILE_H
#define EM_DRIVER_RECOMPILE_H

#include "em/parts/queue.h"

/* Takes an entry from the queue. `thread` is the compiler thread's number, or 0. Unlocks. */
void emi_recompile(em_manager *em, struct queue_entry *entry, uint32_t thread);

#endif
