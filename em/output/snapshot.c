/* Taking a snapshot. It holds back all releases, and has the lock for one method at a time. */
#include "reports/snapshot.h"
#include "em/output/origin.h"
#include "em/output/record.h"
#include "em/output/unloaded.h"
#include "em/policy/estimates.h"
#include "em/state/activity.h"

/* Unlocks. */
static em_status copy_figures(em_manager *em, em_snapshot *snapshot, em_error *error)
{
    emi_stats_refresh(em);
    const bool has_samples = em->stats[STAT_SAMPLES] > 0 || em->stats[STAT_SAMPLES_LOST] > 0;
    for (size_t i = 0; i < (has_samples ? STAT_COUNT : STAT_SAMPLES); i++)
        TRY(em_snapshot_add_stat(snapshot, emi_stat_names[i], em->stats[i], error));
    if (em->policy.estimates)
        TRY(emi_estimates_save(em->policy.estimates, snapshot, error));
    const struct event_range events = emi_event_log_open(&em->events);
    unlock(em);
    const em_status status = emi_event_range_copy(events, snapshot, error);
    lock(em);
    emi_event_log_close(&em->events);
    return status;
}

/* A loader's list grows only at its head, so it can be walked without the lock. Unlocks. */
static em_status copy_loader(const struct loader *loader, uint32_t flags, em_snapshot *snapshot,
                             em_error *error)
{
    const struct stored_method *method = loader->stored.methods;
    em_status status = EM_OK;
    unlock(loader->em);
    for (; method && status == EM_OK; method = method->next)
        status = emi_record_method((const struct method *)method, flags, snapshot, error);
    lock(loader->em);
    return status;
}

/* Unlocks. */
static em_status fill(em_manager *em, uint32_t flags, em_snapshot *snapshot, em_error *error)
{
    uint64_t included = 0;
    if (em->unloaded.counts)
        TRY(emi_unloaded_copy(em, snapshot, &included, error));
    const uint64_t newest = em->store.loaders_added;
    const bool keeps = em->unloaded.counts != NULL;
    TRY(copy_figures(em, snapshot, error));
    FOR_EACH_LINK (link, &em->store.all_loaders) {
        const struct loader *loader = ITEM_OF(link, struct loader, stored.in_store);
        if (loader->stored.serial > newest)
            break;
        if (keeps ? loader->kept_as == 0 || loader->kept_as > included : !loader->stored.is_purged)
            TRY(copy_loader(loader, flags, snapshot, error));
    }
    for (uint32_t i = 0; flags & EM_SNAPSHOT_RESET_TRACES && i < em->store.collector_count; i++) {
        if (em->config->collectors[i].kind == EM_COLLECTOR_TRACE)
            em->store.collectors[i].has_gaps = true;
    }
    return EM_OK;
}

em_status em_snapshot_take(em_manager *em, uint32_t flags, em_snapshot **snapshot, em_error *error)
{
    REQUIRE(snapshot, error);
    *snapshot = NULL;
    REQUIRE(em && (flags & ~EM_SNAPSHOT_RESET_TRACES) == 0, error);
    TRY(em_snapshot_create(&em->store.fixed.allocator, snapshot, error));
    const em_host *host = &em->store.host;
    struct activity activity;
    emi_enter(em, &activity, ACTIVITY_CALL);
    unlock(em);
    if (host->collect)
        host->collect(host->context);
    emi_origin_look_for_races(em);
    lock(em);
    emi_hold(em);
    em_status status = fill(em, flags, *snapshot, error);
    const bool has_forgotten = em->stats[STAT_METHODS_NOT_KEPT] > 0;
    unlock(em);
    /* Any method may have been loaded before, and be among those that are forgotten. */
    if (has_forgotten)
        emi_snapshot_doubt(*snapshot);
    if (status == EM_OK)
        status = emi_origin_add(em, *snapshot, error);
    if (status == EM_OK && host->annotate)
        host->annotate(host->context, *snapshot);
    lock(em);
    emi_unhold(em);
    emi_leave(em, &activity);
    if (status != EM_OK) {
        em_snapshot_free(*snapshot);
        *snapshot = NULL;
    }
    return status;
}
