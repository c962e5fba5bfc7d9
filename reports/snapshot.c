#include "reports/snapshot.h"

#include "port/error.h"
#include "port/number.h"
#include "reports/hash.h"
#include "reports/merge.h"

#include <string.h>

enum {
    MAX_STATS = 1024
};

static const double largest_weight = 1e12;

em_status em_snapshot_create(const em_allocator *allocator, em_snapshot **snapshot, em_error *error)
{
    REQUIRE(snapshot, error);
    *snapshot = NULL;
    struct heap heap;
    TRY(emi_heap_init(&heap, allocator, error));
    *snapshot = emi_allocate(&heap, sizeof **snapshot);
    if (!*snapshot)
        return FAIL_MEMORY(error);
    (*snapshot)->heap = heap;
    (*snapshot)->arena.heap = &(*snapshot)->heap;
    return EM_OK;
}

void em_snapshot_free(em_snapshot *snapshot)
{
    if (!snapshot)
        return;
    struct heap *heap = &snapshot->heap;
    emi_free(heap, snapshot->methods, snapshot->method_capacity * sizeof *snapshot->methods);
    emi_free(heap, snapshot->buckets, snapshot->bucket_count * sizeof *snapshot->buckets);
    emi_free(heap, snapshot->events, snapshot->event_capacity * sizeof(void *));
    emi_free(heap, snapshot->stats, snapshot->stat_capacity * sizeof *snapshot->stats);
    emi_free(heap, snapshot->notes, snapshot->note_capacity * sizeof *snapshot->notes);
    emi_free(heap, snapshot->processes, snapshot->process_capacity * sizeof(void *));
    emi_arena_free(&snapshot->arena);
    emi_free(heap, snapshot, sizeof *snapshot);
}

static uint32_t name_hash(const char *const *parts)
{
    uint64_t hash = HASH_START;
    for (; *parts; parts++)
        hash = hash_more(hash, *parts, strlen(*parts));
    return (uint32_t)(hash ^ hash >> 32);
}

static bool name_equals(const char *name, const char *const *parts)
{
    for (; *parts; name += strlen(*parts++)) {
        if (strncmp(name, *parts, strlen(*parts)) != 0)
            return false;
    }
    return !*name;
}

/* The next record of this name after `after`, or the first. */
static const struct kept_method *next_named(const em_snapshot *snapshot, const char *const *parts,
                                            const struct kept_method *after)
{
    if (snapshot->bucket_count == 0)
        return NULL;
    const uint32_t hash = after ? after->hash : name_hash(parts);
    uint32_t at = after ? after->next : snapshot->buckets[hash & (snapshot->bucket_count - 1)];
    for (; at; at = snapshot->methods[at - 1].next) {
        const struct kept_method *kept = &snapshot->methods[at - 1];
        if (kept->hash == hash && name_equals(kept->record->name, parts))
            return kept;
    }
    return NULL;
}

const em_method_record *emi_snapshot_find_parts(const em_snapshot *snapshot,
                                                const char *const *parts, size_t index)
{
    const struct kept_method *kept = next_named(snapshot, parts, NULL);
    while (kept && index-- > 0)
        kept = next_named(snapshot, parts, kept);
    return kept ? kept->record : NULL;
}

em_method_record *emi_snapshot_match(const em_snapshot *snapshot, const em_method_record *record)
{
    const char *const parts[] = {record->name, NULL};
    const struct kept_method *kept = next_named(snapshot, parts, NULL);
    while (kept && !emi_records_can_merge(kept->record, record))
        kept = next_named(snapshot, parts, kept);
    return kept ? kept->record : NULL;
}

bool emi_snapshot_has_name(const em_snapshot *snapshot, const char *name, size_t count)
{
    const char *const parts[] = {name, NULL};
    const struct kept_method *kept = next_named(snapshot, parts, NULL);
    while (kept && kept >= snapshot->methods + count)
        kept = next_named(snapshot, parts, kept);
    return kept != NULL;
}

static void link_method(em_snapshot *snapshot, size_t index)
{
    struct kept_method *kept = &snapshot->methods[index];
    uint32_t *bucket = &snapshot->buckets[kept->hash & (snapshot->bucket_count - 1)];
    kept->next = *bucket;
    *bucket = (uint32_t)index + 1;
}

static bool make_room(em_snapshot *snapshot)
{
    struct kept_method *methods =
        emi_reserve(&snapshot->heap, snapshot->methods, sizeof *methods, &snapshot->method_capacity,
                    snapshot->method_count + 1);
    if (!methods)
        return false;
    snapshot->methods = methods;
    if (snapshot->method_count < snapshot->bucket_count)
        return true;
    const size_t count = larger(16, 2 * snapshot->bucket_count);
    uint32_t *buckets = emi_allocate(&snapshot->heap, count * sizeof *buckets);
    if (!buckets)
        return false;
    emi_free(&snapshot->heap, snapshot->buckets, snapshot->bucket_count * sizeof *buckets);
    snapshot->buckets = buckets;
    snapshot->bucket_count = count;
    for (size_t i = 0; i < snapshot->method_count; i++)
        link_method(snapshot, i);
    return true;
}

em_status emi_snapshot_add_method(em_snapshot *snapshot, const em_method_record *record,
                                  double weight, em_error *error)
{
    em_method_record *same = emi_snapshot_match(snapshot, record);
    if (same)
        return emi_record_merge(&snapshot->arena, same, record, weight) ? EM_OK
                                                                        : FAIL_MEMORY(error);
    em_method_record *copy =
        make_room(snapshot) ? emi_shape_copy(&snapshot->arena, &emi_method_shape, record, 1) : NULL;
    if (!copy)
        return FAIL_MEMORY(error);
    emi_record_weigh(copy, weight);
    const char *const parts[] = {copy->name, NULL};
    snapshot->methods[snapshot->method_count] = (struct kept_method){copy, name_hash(parts), 0};
    link_method(snapshot, snapshot->method_count++);
    return EM_OK;
}

em_status emi_snapshot_add_event(em_snapshot *snapshot, const em_event *event, em_error *error)
{
    const em_event **events = emi_reserve(&snapshot->heap, snapshot->events, sizeof(void *),
                                          &snapshot->event_capacity, snapshot->event_count + 1);
    if (!events)
        return FAIL_MEMORY(error);
    snapshot->events = events;
    events[snapshot->event_count] = emi_shape_copy(&snapshot->arena, &emi_event_shape, event, 1);
    if (!events[snapshot->event_count])
        return FAIL_MEMORY(error);
    snapshot->event_count++;
    return EM_OK;
}

uint64_t emi_snapshot_figure(const em_snapshot *snapshot, const char *name)
{
    for (size_t i = 0; i < snapshot->stat_count; i++) {
        if (strcmp(snapshot->stats[i].name, name) == 0)
            return snapshot->stats[i].count;
    }
    return 0;
}

em_status em_snapshot_add_stat(em_snapshot *snapshot, const char *name, uint64_t value,
                               em_error *error)
{
    REQUIRE(snapshot && name, error);
    for (size_t i = 0; i < snapshot->stat_count; i++) {
        if (strcmp(snapshot->stats[i].name, name) == 0) {
            snapshot->stats[i].count = add_capped(snapshot->stats[i].count, value);
            return EM_OK;
        }
    }
    if (snapshot->stat_count == MAX_STATS)
        return FAIL(error, EM_ERROR_LIMIT, "a profile may have %d figures", MAX_STATS);
    em_named_count *stats = emi_reserve(&snapshot->heap, snapshot->stats, sizeof *stats,
                                        &snapshot->stat_capacity, snapshot->stat_count + 1);
    if (!stats)
        return FAIL_MEMORY(error);
    snapshot->stats = stats;
    const char *copy = emi_arena_text(&snapshot->arena, name, strlen(name));
    if (!copy)
        return FAIL_MEMORY(error);
    stats[snapshot->stat_count++] = (em_named_count){copy, value};
    return EM_OK;
}

em_status em_snapshot_merge(em_snapshot *into, const em_snapshot *from, double weight,
                            em_error *error)
{
    REQUIRE(into && from && into != from, error);
    if (!(weight >= 0 && weight <= largest_weight))
        return FAIL(error, EM_ERROR_ARGUMENT, "a weight is from 0 to %g, not %g", largest_weight,
                    weight);
    for (size_t i = 0; i < from->method_count; i++)
        TRY(emi_snapshot_add_method(into, from->methods[i].record, weight, error));
    for (size_t i = 0; i < from->stat_count; i++)
        TRY(em_snapshot_add_stat(into, from->stats[i].name, from->stats[i].count, error));
    for (size_t i = 0; i < from->note_count; i++)
        TRY(em_snapshot_add_note(into, from->notes[i].kind, from->notes[i].text, error));
    for (size_t i = 0; i < from->process_count; i++)
        TRY(emi_snapshot_add_process(into, from->processes[i], error));
    return EM_OK;
}

em_status emi_snapshot_copy(const em_snapshot *snapshot, em_snapshot **copy, em_error *error)
{
    TRY(em_snapshot_create(&snapshot->heap.allocator, copy, error));
    TRY(em_snapshot_merge(*copy, snapshot, 1, error));
    for (size_t i = 0; i < snapshot->event_count; i++)
        TRY(emi_snapshot_add_event(*copy, snapshot->events[i], error));
    return EM_OK;
}

em_status em_snapshot_charge(em_snapshot *snapshot, const em_method_record *method,
                             uint64_t opcodes, uint64_t allocated, uint64_t copied, em_error *error)
{
    REQUIRE(snapshot && method && method->name, error);
    em_method_record *own = emi_snapshot_match(snapshot, method);
    if (!own)
        return FAIL(error, EM_ERROR_ARGUMENT, "the snapshot has no such method to charge");
    own->charged = add_capped(own->charged, opcodes);
    own->opcodes = add_capped(own->opcodes, opcodes);
    own->allocated = add_capped(own->allocated, allocated);
    own->copied = add_capped(own->copied, copied);
    return EM_OK;
}

em_status em_snapshot_filter(em_snapshot *snapshot, bool (*keeps)(void *context, const char *name),
                             void *context, em_error *error)
{
    REQUIRE(snapshot && keeps, error);
    for (size_t i = 0; i < snapshot->bucket_count; i++)
        snapshot->buckets[i] = 0;
    size_t kept = 0;
    for (size_t i = 0; i < snapshot->method_count; i++) {
        if (!keeps(context, snapshot->methods[i].record->name))
            continue;
        snapshot->methods[kept] = snapshot->methods[i];
        link_method(snapshot, kept++);
    }
    snapshot->method_count = kept;
    kept = 0;
    for (size_t i = 0; i < snapshot->event_count; i++) {
        if (!snapshot->events[i]->method || keeps(context, snapshot->events[i]->method))
            snapshot->events[kept++] = snapshot->events[i];
    }
    snapshot->event_count = kept;
    return EM_OK;
}

void emi_snapshot_doubt(em_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->method_count; i++)
        emi_record_doubt(snapshot->methods[i].record);
}

const em_method_record *em_snapshot_method(const em_snapshot *snapshot, size_t index)
{
    return snapshot && index < snapshot->method_count ? snapshot->methods[index].record : NULL;
}

const em_event *em_snapshot_event(const em_snapshot *snapshot, size_t index)
{
    return snapshot && index < snapshot->event_count ? snapshot->events[index] : NULL;
}

const em_named_count *em_snapshot_stat(const em_snapshot *snapshot, size_t index)
{
    return snapshot && index < snapshot->stat_count ? &snapshot->stats[index] : NULL;
}

const em_method_record *em_snapshot_find(const em_snapshot *snapshot, const char *name,
                                         size_t index)
{
    const char *const parts[] = {name, NULL};
    return snapshot && name ? emi_snapshot_find_parts(snapshot, parts, index) : NULL;
}
