/* The counts of unloaded methods: em.profile.keepUnloaded.
 *
 * One thread at a time uses them, without the lock. An unload never waits for its turn: it leaves
 * its loader's records for the thread whose turn it is. */
#ifndef EM_OUTPUT_UNLOADED_H
#define EM_OUTPUT_UNLOADED_H

#include "em/state/manager.h"

struct parcel;

void emi_unloaded_discard(struct parcel *parcel);

/* The rest are for an activity, and unlock. */

/* The records of a loader's methods from `first` up to `end`; NULL if memory runs out. */
struct parcel *emi_unloaded_pack(em_manager *em, const struct stored_method *first,
                                 const struct stored_method *end);

/* Every snapshot that begins from now on has the parcel's counts. With NULL, its methods are
 * counted as not kept. */
void emi_unloaded_keep(em_manager *em, struct parcel *parcel, uint64_t method_count);

/* Adds the counts to a snapshot. `included` gets the highest `kept_as` of the loaders in them. */
em_status emi_unloaded_copy(em_manager *em, em_snapshot *snapshot, uint64_t *included,
                            em_error *error);

#endif
