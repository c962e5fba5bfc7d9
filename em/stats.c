#include "em/state.h"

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
};

void emi_stats_refresh(em_manager *em)
{
    const struct store *store = &em->store;
    em->stats[STAT_PROFILES_CREATED] = store->profiles_created;
    em->stats[STAT_PROFILES_LIVE] = store->profiles_created - store->profiles_purged;
    em->stats[STAT_PROFILES_PURGED] = store->profiles_purged;
    em->stats[STAT_LOADERS_LIVE] = store->loaders_added - store->loaders_purged;
    em->stats[STAT_LOADERS_UNLOADED] = store->loaders_purged;
    em->stats[STAT_BYTES_LIVE] = store->live.bytes;
    em->stats[STAT_BYTES_FIXED] = store->fixed.bytes;
    em->stats[STAT_QUEUE_LENGTH] = em->queue.length;
}

em_status em_stat(em_manager *em, const char *name, uint64_t *value, em_error *error)
{
    REQUIRE(em && name && value, error);
    for (size_t i = 0; i < STAT_COUNT; i++) {
        if (strcmp(name, emi_stat_names[i]) == 0) {
            lock(em);
            emi_stats_refresh(em);
            *value = em->stats[i];
            unlock(em);
            return EM_OK;
        }
    }
    return FAIL(error, EM_ERROR_NOT_FOUND, "there is no figure called '%s'", name);
}
