#include "em/parts/stats.h"

#include <string.h>

const char *const emi_stat_names[STAT_COUNT] = {
    [STAT_PROFILES_CREATED] = "profiles_created",
    [STAT_PROFILES_LIVE] = "profiles_live",
    [STAT_PROFILES_PURGED] = "profiles_purged",
    [STAT_PROFILES_PRELOADED] = "profiles_preloaded",
    [STAT_PROFILES_STALE] = "profiles_stale",
    [STAT_LOADERS_LIVE] = "loaders_live",
    [STAT_LOADERS_UNLOADED] = "loaders_unloaded",
    [STAT_BYTES_LIVE] = "bytes_live",
    [STAT_BYTES_FIXED] = "bytes_fixed",
    [STAT_METHODS_STARTED] = "methods_started",
    [STAT_METHODS_SKIPPED] = "methods_skipped",
    [STAT_METHODS_FILTERED] = "methods_filtered",
    [STAT_METHODS_NOT_KEPT] = "methods_not_kept",
    [STAT_TICKS] = "ticks",
    [STAT_PROMOTED] = "promoted",
    [STAT_QUEUE_LENGTH] = "queue_length",
    [STAT_DROPPED] = "dropped",
    [STAT_RECOMPILED] = "recompiled",
    [STAT_OSR_COMPILES] = "osr_compiles",
    [STAT_COMPILES_FAILED] = "compiles_failed",
    [STAT_INVALIDATED] = "invalidated",
    [STAT_EVENTS_LOST] = "events_lost",
    [STAT_SAMPLES] = "samples",
    [STAT_SAMPLES_LOST] = "samples_lost",
    [STAT_SAMPLED_NS] = "sampled_ns",
    [STAT_SAMPLED_OUTSIDE_NS] = "sampled_outside_ns",
};

enum stat emi_stat_named(const char *name)
{
    enum stat stat = 0;
    while (stat < STAT_COUNT && strcmp(name, emi_stat_names[stat]) != 0)
        stat++;
    return stat;
}
