#include "em/output/unloaded.h"

#include "em/output/origin.h"
#include "em/output/record.h"
#include "em/state/activity.h"
#include "reports/snapshot.h"

/* It stands in its records' arena. */
struct parcel {
    struct link in_waiting;
    em_snapshot *records;
    uint64_t lost; /* methods for whose records there was no memory */
};

/* Returns how many methods did not fit. */
static uint64_t add_records(em_snapshot *counts, const em_snapshot *records, uint64_t limit)
{
    uint64_t lost = 0;
    const em_method_record *record = NULL;
    for (size_t i = 0; (record = em_snapshot_method(records, i)); i++) {
        const bool fits = counts->method_count < limit || emi_snapshot_has(counts, record);
        lost += !fits || emi_snapshot_add_method(counts, record, 1, NULL) != EM_OK;
    }
    return lost;
}

/* It is this thread's turn. Unlocks. */
static void add_waiting(em_manager *em)
{
    for (struct link *link = NULL; (link = list_pop(&em->unloaded.waiting));) {
        em_snapshot *records = ITEM_OF(link, struct parcel, in_waiting)->records;
        unlock(em);
        const uint64_t lost =
            add_records(em->unloaded.counts, records, em->settings->keep_unloaded);
        em_snapshot_free(records);
        lock(em);
        em->stats[STAT_METHODS_NOT_KEPT] += lost;
    }
}

/* Unlocks. */
static void end_turn(em_manager *em)
{
    add_waiting(em);
    em->unloaded.is_in_use = false;
    emi_condition_broadcast(&em->changed);
}

struct parcel *emi_unloaded_pack(em_manager *em, const struct stored_method *first,
                                 const struct stored_method *end)
{
    /* Their value sites may name the classes of any loader. */
    emi_hold(em);
    unlock(em);
    emi_origin_look_for_races(em);
    em_snapshot *records = NULL;
    em_snapshot_create(&em->store.fixed.allocator, &records, NULL);
    struct parcel *parcel = records ? emi_arena_take(&records->arena, sizeof *parcel) : NULL;
    if (parcel) {
        parcel->records = records;
        for (const struct stored_method *method = first; method != end; method = method->next)
            parcel->lost +=
                emi_record_method((const struct method *)method, 0, records, NULL) != EM_OK;
        for (size_t i = 0; i < records->method_count; i++)
            records->methods[i].record->unloaded = true;
    } else {
        em_snapshot_free(records);
    }
    lock(em);
    emi_unhold(em);
    return parcel;
}

void emi_unloaded_discard(struct parcel *parcel)
{
    em_snapshot_free(parcel ? parcel->records : NULL);
}

void emi_unloaded_keep(em_manager *em, struct parcel *parcel, uint64_t method_count)
{
    em->stats[STAT_METHODS_NOT_KEPT] += parcel ? parcel->lost : method_count;
    if (!parcel)
        return;
    list_append(&em->unloaded.waiting, &parcel->in_waiting);
    if (!em->unloaded.is_in_use) {
        em->unloaded.is_in_use = true;
        end_turn(em);
    }
}

em_status emi_unloaded_copy(em_manager *em, em_snapshot *snapshot, uint64_t *included,
                            em_error *error)
{
    while (em->unloaded.is_in_use)
        await_change(em, EM_FOREVER);
    em->unloaded.is_in_use = true;
    *included = em->unloaded.loaders;
    unlock(em);
    const em_status status = em_snapshot_merge(snapshot, em->unloaded.counts, 1, error);
    lock(em);
    end_turn(em);
    return status;
}
