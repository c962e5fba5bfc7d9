/* The figures of `emprof stats`. */
#ifndef EM_STATS_H
#define EM_STATS_H

#include <em/base.h>

enum stat {
    STAT_PROFILES_CREATED,
    STAT_PROFILES_LIVE,
    STAT_PROFILES_PURGED,
    STAT_PROFILES_PRELOADED,
    STAT_PROFILES_STALE,
    STAT_LOADERS_LIVE,
    STAT_LOADERS_UNLOADED,
    STAT_BYTES_LIVE,
    STAT_BYTES_FIXED,
    STAT_METHODS_STARTED,
    STAT_METHODS_SKIPPED,
    STAT_METHODS_FILTERED,
    STAT_METHODS_NOT_KEPT,
    STAT_TICKS,
    STAT_PROMOTED,
    STAT_QUEUE_LENGTH,
    STAT_DROPPED,
    STAT_RECOMPILED,
    STAT_OSR_COMPILES,
    STAT_COMPILES_FAILED,
    STAT_INVALIDATED,
    STAT_EVENTS_LOST,
    STAT_COUNT
};

extern const char *const emi_stat_names[STAT_COUNT];

/* Brings up to date the figures that are counted elsewhere. Needs the lock. */
void emi_stats_refresh(em_manager *em);

#endif
