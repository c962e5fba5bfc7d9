/* When a profile counts as hot.
 *
 * At first its counts are compared with the thresholds. Once it has been hot it has a watch, and
 * only what it has counted since the watch began matters. The thresholds then double with each
 * failure and invalidation.
 *
 * An eager method was hot in the saved profile, but its step found it too early to compile. It
 * needs only a small part of the thresholds, and so is checked apart from the scan.
 *
 * Everything here needs the lock. */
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

/* For a method that has lost code or a compile: watches it again. If it has been hot and now runs
 * code that cannot make it hot again, returns the level to queue it for; else NO_LEVEL. */
uint32_t emi_watch_or_climb(struct history *history);

/* The level to compile for a frame that loops in older code, or NO_LEVEL: the method's own if that
 * step takes such jobs, and else the next. */
uint32_t emi_loop_level(const struct history *history);

#endif
