#include "em/take.h"

#include "em/activity.h"
#include "em/capture.h"
#include "reports/snapshot.h"

/* A loader's list grows only at its head, so this much of it can be walked without the lock. */
static em_status capture_list(const struct method *first, uint32_t flags, em_snapshot *snapshot,
                              em_error *error)
{
    for (const struct method *method = first; method; method = method->next)
        TRY(emi_capture(method, flags, snapshot, error));
    return EM_OK;
}

/* Returns how many methods did not fit. Needs keep_lock. */
static uint64_t keep_records(em_manager *em, const em_snapshot *records)
{
    uint64_t lost = 0;
    const em_method_record *record = NULL;
    for (size_t i = 0; (record = em_snapshot_method(records, i)); i++) {
        const bool fits = em->kept->method_count < em->policy->keep_unloaded ||
                          emi_snapshot_has(em->kept, record);
        lost += !fits || emi_snapshot_add_method(em->kept, record, 1, NULL) != EM_OK;
    }
    return lost;
}

void emi_keep_counts(em_manager *em, struct loader *loader)
{
    /* Its value sites may name the classes of any loader. */
    em->holds++;
    unlock(em);
    uint64_t lost = 0;
    em_snapshot *records = NULL;
    em_snapshot_create(&em->store.fixed.allocator, &records, NULL);
    for (const struct method *method = loader->methods; method; method = method->next)
        lost += !records || emi_capture(method, 0, records, NULL) != EM_OK;
    mutex_lock(&em->keep_lock);
    lost += keep_records(em, records);
    loader->is_kept = true;
    mutex_unlock(&em->keep_lock);
    em_snapshot_free(records);
    lock(em);
    em->stats[STAT_METHODS_NOT_KEPT] += lost;
    em->holds--;
}

struct lists {
    const struct method **firsts;
    size_t count;
    size_t capacity;
};

/* Needs both locks, so that each loader is either listed or among the kept. */
static em_status list_loaders(em_manager *em, struct lists *lists, em_error *error)
{
    FOR_EACH_LINK (link, &em->store.all_loaders) {
        const struct loader *loader = ITEM_OF(link, struct loader, in_store);
        if (loader->is_purged && (!em->kept || loader->is_kept))
            continue;
        const struct method **firsts = emi_reserve(&em->store.fixed, lists->firsts, sizeof(void *),
                                                   &lists->capacity, lists->count + 1);
        if (!firsts)
            return FAIL_MEMORY(error);
        lists->firsts = firsts;
        firsts[lists->count++] = loader->methods;
    }
    return EM_OK;
}

/* Needs the lock. */
static em_status copy_figures(em_manager *em, em_snapshot *snapshot, em_error *error)
{
    emi_stats_refresh(em);
    for (size_t i = 0; i < STAT_COUNT; i++)
        TRY(emi_snapshot_add_stat(snapshot, emi_stat_names[i], em->stats[i], error));
    return emi_events_copy(em, snapshot, error);
}

static em_status fill(em_manager *em, uint32_t flags, em_snapshot *snapshot, em_error *error)
{
    const em_host *host = &em->store.host;
    if (host->collect)
        host->collect(host->context);
    struct lists lists = {0};
    mutex_lock(&em->keep_lock);
    em_status status = em->kept ? em_snapshot_merge(snapshot, em->kept, 1, error) : EM_OK;
    lock(em);
    em->holds++;
    if (status == EM_OK)
        status = list_loaders(em, &lists, error);
    if (status == EM_OK)
        status = copy_figures(em, snapshot, error);
    unlock(em);
    mutex_unlock(&em->keep_lock);
    for (size_t i = 0; status == EM_OK && i < lists.count; i++)
        status = capture_list(lists.firsts[i], flags, snapshot, error);
    for (uint32_t i = 0; flags & EM_SNAPSHOT_RESET_TRACES && i < em->store.collector_count; i++) {
        if (em->config->collectors[i].kind == EM_COLLECTOR_TRACE)
            em->store.collectors[i].has_gaps = true;
    }
    emi_free(&em->store.fixed, lists.firsts, lists.capacity * sizeof(void *));
    if (status == EM_OK && host->annotate)
        host->annotate(host->context, snapshot);
    return status;
}

em_status em_snapshot_take(em_manager *em, uint32_t flags, em_snapshot **snapshot, em_error *error)
{
    REQUIRE(snapshot, error);
    *snapshot = NULL;
    REQUIRE(em && (flags & ~EM_SNAPSHOT_RESET_TRACES) == 0, error);
    TRY(em_snapshot_create(&em->store.fixed.allocator, snapshot, error));
    struct activity activity;
    emi_enter(em, &activity, ACTIVITY_CALL);
    unlock(em);
    const em_status status = fill(em, flags, *snapshot, error);
    lock(em);
    em->holds--;
    emi_leave(em, &activity);
    if (status != EM_OK) {
        em_snapshot_free(*snapshot);
        *snapshot = NULL;
    }
    return status;
}
