/* Live methods, as records in a snapshot. */
#ifndef EM_OUTPUT_RECORD_H
#define EM_OUTPUT_RECORD_H

#include "em/state/method.h"

/* The caller holds back all releases, and does not have the lock. `flags` are em_snapshot_take's.
 */
em_status emi_record_method(const struct method *method, uint32_t flags, em_snapshot *snapshot,
                            em_error *error);

#endif
