/* When a profile counts as hot.
 *
 * At first its counts are compared with the thresholds. Once it has been hot it has a watch, and
 * only what it has counted since the watch began matters. The thresholds then double with each
 * failure and invalidation. Everything here needs the lock. */
#ifndef EM_WATCH_H
#define EM_WATCH_H

#include "em/history.h"

/* Where a profile stands against its thresholds. */
struct progress {
    struct thresholds thresholds;
    uint64_t entries;
    uint64_t top_backedge;
    uint32_t backedge; /* the key of the top one */
};

/* The collector's thresholds, raised for a queue of this length. */
struct thresholds emi_thresholds(const em_collector *collector, uint32_t queue_length);

struct progress emi_progress(const em_profile *profile, struct thresholds thresholds);

static inline bool loop_is_hot(const struct progress *progress)
{
    return progress->top_backedge >= progress->thresholds.backedge;
}

static inline bool is_hot(const struct progress *progress)
{
    return progress->entries >= progress->thresholds.entry || loop_is_hot(progress);
}

bool emi_is_watched(const em_profile *profile);

/* Takes a hot profile out of the scans. Returns false if memory runs out. */
bool emi_watch_end(struct history *history, const em_profile *profile);

/* After a change to the method, watches each profile that can now lead to a compile. Returns
 * whether the code that runs now fills one that can promote it. */
bool emi_watch_again(struct history *history);

/* Whether a frame that loops in older code may get a job of its own. */
bool emi_takes_osr(const struct history *history);

#endif
