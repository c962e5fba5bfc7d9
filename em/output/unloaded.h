/* The counts of unloaded methods: em.profile.keepUnloaded.
 *
 * One thread at a time uses them, without the lock. An unload never waits for its turn: it leaves
 * its loader's records for the thread whose turn it is. */
#ifndef EM_OUTPUT_UNLOADED_H
#define EM_OUTPUT_UNLOADED_H

#include "port/list.h"

#include <em/base.h>

struct loader;

struct unloaded {
    em_snapshot *counts; /* NULL if none are kept */
    struct link waiting;
    uint64_t loaders; /* how many have left their records */
    bool is_in_use;
};

/* Both are for an activity, and unlock. */

void emi_unloaded_keep(struct loader *loader);

/* Adds the counts to a snapshot. `included` gets the highest `kept_as` of the loaders in them. */
em_status emi_unloaded_copy(em_manager *em, em_snapshot *snapshot, uint64_t *included,
                            em_error *error);

#endif
