/* Which counts of a profile matter, and since when.
 *
 * At first they all do. Once a profile has been hot, or its method has had a setback, it has a
 * watch: only what it has counted since the watch last changed its interest is evidence. */
#ifndef EM_PARTS_WATCH_H
#define EM_PARTS_WATCH_H

#include "em/policy/policy.h"
#include "profilers/profile.h"

struct watch {
    struct watch *next; /* of the same method */
    const em_profile *profile;
    enum interest interest;
    uint64_t sampled; /* the time in the profile's code when it began */
    uint64_t bases[]; /* likewise the entry and backedge counts */
};

struct watch *emi_watch_find(struct watch *watches, const em_profile *profile);

/* The profile's watch. A new one has no interest. NULL if memory runs out. */
struct watch *emi_watch_get(struct watch **watches, const em_profile *profile);

/* Arms the counters that are of interest, and starts afresh if that is a change. */
void emi_watch_set(struct watch *watch, enum interest interest, uint64_t sampled);

/* Fills in the counts and the time. `watch` may be NULL. */
void emi_watch_read(struct watch *watch, const em_profile *profile, uint64_t sampled,
                    struct evidence *evidence);

#endif
