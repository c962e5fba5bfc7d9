/* The figures of `emprof stats`. */
#ifndef EM_PARTS_STATS_H
#define EM_PARTS_STATS_H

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
    /* A snapshot has these only if the host takes samples. */
    STAT_SAMPLES,
    STAT_SAMPLES_LOST,
    STAT_SAMPLED_NS,
    STAT_SAMPLED_OUTSIDE_NS,
    STAT_COUNT
};

extern const char *const emi_stat_names[STAT_COUNT];

/* STAT_COUNT if there is none of this name. */
enum stat emi_stat_named(const char *name);

#endif
