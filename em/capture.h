/* One live method, as a record in a snapshot. */
#ifndef EM_CAPTURE_H
#define EM_CAPTURE_H

#include "em/state.h"

/* The caller holds back all releases, and does not have the lock. `flags` are em_snapshot_take's.
 */
em_status emi_capture(const struct method *method, uint32_t flags, em_snapshot *snapshot,
                      em_error *error);

#endif
