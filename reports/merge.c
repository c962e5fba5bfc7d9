#include "reports/merge.h"

#include "port/number.h"
#include "reports/details.h"

#include <stdlib.h>
#include <string.h>

static uint64_t weigh(uint64_t count, double weight)
{
    if (weight == 1)
        return count;
    const long double product = (long double)count * weight + 0.5L;
    return product >= (long double)UINT64_MAX ? UINT64_MAX : (uint64_t)product;
}

static void add(uint64_t *into, uint64_t count, double weight)
{
    *into = weight < 0 ? subtract_capped(*into, weigh(count, -weight))
                       : add_capped(*into, weigh(count, weight));
}

static void weigh_counts(const em_key_count *counts, uint32_t count, double weight)
{
    em_key_count *own = owned(counts);
    for (uint32_t i = 0; i < count; i++)
        own[i].count = weigh(own[i].count, weight);
}

static void weigh_site(em_site_record *site, double weight)
{
    em_named_count *values = owned(site->values);
    site->other = weigh(site->other, weight);
    for (uint32_t i = 0; i < site->value_count; i++)
        values[i].count = weigh(values[i].count, weight);
}

void emi_record_weigh(em_method_record *record, double weight)
{
    if (weight == 1)
        return;
    em_trace_record *traces = owned(record->traces);
    em_named_count *times = owned(record->times);
    record->calls = weigh(record->calls, weight);
    record->opcodes = weigh(record->opcodes, weight);
    record->charged = weigh(record->charged, weight);
    record->allocated = weigh(record->allocated, weight);
    record->copied = weigh(record->copied, weight);
    record->top_backedge = weigh(record->top_backedge, weight);
    weigh_counts(record->edges, record->edge_count, weight);
    weigh_counts(record->blocks, record->block_count, weight);
    weigh_counts(record->exits, record->exit_count, weight);
    for (uint32_t i = 0; i < record->site_count; i++)
        weigh_site(owned(&record->sites[i]), weight);
    for (uint32_t i = 0; i < record->trace_count; i++)
        traces[i].count = weigh(traces[i].count, weight);
    for (uint32_t i = 0; i < record->time_count; i++)
        times[i].count = weigh(times[i].count, weight);
}

void emi_record_doubt(em_method_record *record)
{
    em_trace_record *traces = owned(record->traces);
    if (record->counts == EM_COUNTS_COMPLETE)
        record->counts = EM_COUNTS_SAMPLED;
    for (uint32_t i = 0; i < record->trace_count; i++) {
        if (traces[i].counts == EM_COUNTS_COMPLETE)
            traces[i].counts = EM_COUNTS_SAMPLED;
    }
}

static bool has_no_shape(const em_method_record *record)
{
    return record->graph.block_count == 0 && record->edge_count == 0 && record->block_count == 0;
}

/* A host that gives no checksums still must not have different graphs mixed. */
bool emi_records_can_merge(const em_method_record *a, const em_method_record *b)
{
    if (a->checksum != b->checksum)
        return false;
    if (has_no_shape(a) || has_no_shape(b))
        return true;
    return a->graph.block_count == b->graph.block_count &&
           a->graph.edge_count == b->graph.edge_count &&
           (a->graph.edge_count == 0 ||
            memcmp(a->graph.edges, b->graph.edges, a->graph.edge_count * sizeof(em_edge)) == 0);
}

struct merge {
    struct arena *arena;
    double weight;
    bool lacks_memory;
};

/* How the items of a list are matched and added. */
struct list_kind {
    const struct shape *shape;
    int (*compare)(const void *a, const void *b);
    void (*clear)(void *item);
    void (*add)(struct merge *merge, void *into, const void *from);
};

static void *find_item(const struct list_kind *kind, void *items, uint32_t count, const void *item)
{
    return count ? bsearch(item, items, count, kind->shape->size, kind->compare) : NULL;
}

/* The list with an empty item for each of `from` that it lacks, in order. */
static void *unite(struct merge *merge, const struct list_kind *kind, void *items, uint32_t *count,
                   const char *from, uint32_t from_count)
{
    const size_t size = kind->shape->size;
    size_t missing = 0;
    for (uint32_t i = 0; i < from_count; i++)
        missing += !find_item(kind, items, *count, from + i * size);
    char *united = missing ? emi_arena_take(merge->arena, (*count + missing) * size) : NULL;
    merge->lacks_memory |= missing && !united;
    if (!united)
        return items;
    uint32_t length = *count;
    if (length > 0)
        memcpy(united, items, length * size);
    for (uint32_t i = 0; i < from_count; i++) {
        if (find_item(kind, items, *count, from + i * size))
            continue;
        void *copy = emi_shape_copy(merge->arena, kind->shape, from + i * size, 1);
        if (!copy) {
            merge->lacks_memory = true;
            return items;
        }
        kind->clear(memcpy(united + length++ * size, copy, size));
    }
    qsort(united, length, size, kind->compare);
    *count = length;
    return united;
}

static void *merge_lists(struct merge *merge, const struct list_kind *kind, const void *into,
                         uint32_t *count, const void *from, uint32_t from_count)
{
    const size_t size = kind->shape->size;
    if (*count > 1)
        qsort(owned(into), *count, size, kind->compare);
    void *items = unite(merge, kind, owned(into), count, from, from_count);
    for (uint32_t i = 0; i < from_count; i++) {
        const void *item = (const char *)from + i * size;
        void *match = find_item(kind, items, *count, item);
        if (match)
            kind->add(merge, match, item);
    }
    return items;
}

static int compare_keys(const void *a, const void *b)
{
    return compare_numbers(*(const uint32_t *)a, *(const uint32_t *)b);
}

static void clear_count(void *item)
{
    ((em_key_count *)item)->count = 0;
}

static void add_count(struct merge *merge, void *into, const void *from)
{
    em_key_count *sum = into;
    const em_key_count *more = from;
    sum->backedge |= more->backedge;
    add(&sum->count, more->count, merge->weight);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const em_named_count *)a)->name, ((const em_named_count *)b)->name);
}

static int compare_frequency(const void *a, const void *b)
{
    const int order =
        compare_numbers(((const em_named_count *)b)->count, ((const em_named_count *)a)->count);
    return order ? order : compare_names(a, b);
}

static void clear_value(void *item)
{
    ((em_named_count *)item)->count = 0;
}

static void add_value(struct merge *merge, void *into, const void *from)
{
    add(&((em_named_count *)into)->count, ((const em_named_count *)from)->count, merge->weight);
}

static const struct list_kind named = {&emi_named_shape, compare_names, clear_value, add_value};

static void clear_site(void *item)
{
    weigh_site(item, 0);
}

static void add_site(struct merge *merge, void *into, const void *from)
{
    em_site_record *sum = into;
    const em_site_record *more = from;
    add(&sum->other, more->other, merge->weight);
    sum->values =
        merge_lists(merge, &named, sum->values, &sum->value_count, more->values, more->value_count);
    if (sum->value_count > 1)
        qsort(owned(sum->values), sum->value_count, sizeof *sum->values, compare_frequency);
}

static int compare_traces(const void *left, const void *right)
{
    const em_trace_record *a = left;
    const em_trace_record *b = right;
    return a->offset != b->offset ? compare_numbers(a->offset, b->offset)
                                  : strcmp(a->step, b->step);
}

static void clear_trace(void *item)
{
    ((em_trace_record *)item)->count = 0;
}

static void add_trace(struct merge *merge, void *into, const void *from)
{
    em_trace_record *sum = into;
    const em_trace_record *more = from;
    sum->counts = more->counts > sum->counts ? more->counts : sum->counts;
    add(&sum->count, more->count, merge->weight);
}

static void copy_text(struct merge *merge, const char **into, const char *from)
{
    const char *copy = from ? emi_arena_text(merge->arena, from, strlen(from)) : NULL;
    merge->lacks_memory |= from && !copy;
    *into = copy ? copy : *into;
}

/* One that is cold and has no step is still in its first compile, and has not run. */
static bool ran_uncounted(const em_method_record *record)
{
    return record->counts == EM_COUNTS_NONE && (record->step || record->state != EM_STATE_COLD);
}

/* The record tells the story of the copy that got furthest. */
static void merge_standing(struct merge *merge, em_method_record *into,
                           const em_method_record *from)
{
    static const uint8_t ranks[] = {
        [EM_STATE_FILTERED] = 0, [EM_STATE_SKIPPED] = 1,   [EM_STATE_COLD] = 2,
        [EM_STATE_HOT] = 3,      [EM_STATE_QUEUED] = 4,    [EM_STATE_COMPILING] = 5,
        [EM_STATE_GAVE_UP] = 6,  [EM_STATE_RECOMPILED] = 7};
    const bool is_partial = ran_uncounted(into) || ran_uncounted(from);
    if (ranks[from->state] > ranks[into->state]) {
        into->state = from->state;
        copy_text(merge, &into->step, from->step);
        copy_text(merge, &into->why, from->why);
    }
    if (into->counts == EM_COUNTS_NONE ||
        (from->counts != EM_COUNTS_NONE && from->counts > into->counts))
        into->counts = from->counts;
    if (is_partial && into->counts == EM_COUNTS_COMPLETE)
        into->counts = EM_COUNTS_SAMPLED;
    into->derived |= from->derived;
    into->verbatim |= from->verbatim;
    into->unloaded &= from->unloaded;
    into->copies = add_capped(into->copies, from->copies);
    copy_text(merge, &into->source_file, into->source_file ? NULL : from->source_file);
    copy_text(merge, &into->schedule, into->schedule ? NULL : from->schedule);
    copy_text(merge, &into->code, into->code ? NULL : from->code);
}

bool emi_record_merge(struct arena *arena, em_method_record *into, const em_method_record *from,
                      double weight)
{
    static const struct list_kind counts = {&emi_count_shape, compare_keys, clear_count, add_count};
    static const struct list_kind sites = {&emi_site_shape, compare_keys, clear_site, add_site};
    static const struct list_kind traces = {&emi_trace_shape, compare_traces, clear_trace,
                                            add_trace};
    if (into->graph.block_count < from->graph.block_count &&
        !emi_graph_copy(arena, &from->graph, &into->graph))
        return false;
    struct merge merge = {arena, weight, false};
    if (weight >= 0) {
        merge_standing(&merge, into, from);
        merge.lacks_memory |= !emi_details_merge(arena, into, from);
    }
    add(&into->calls, from->calls, weight);
    add(&into->opcodes, from->opcodes, weight);
    add(&into->charged, from->charged, weight);
    add(&into->allocated, from->allocated, weight);
    add(&into->copied, from->copied, weight);
    into->edges =
        merge_lists(&merge, &counts, into->edges, &into->edge_count, from->edges, from->edge_count);
    into->blocks = merge_lists(&merge, &counts, into->blocks, &into->block_count, from->blocks,
                               from->block_count);
    into->exits =
        merge_lists(&merge, &counts, into->exits, &into->exit_count, from->exits, from->exit_count);
    into->sites =
        merge_lists(&merge, &sites, into->sites, &into->site_count, from->sites, from->site_count);
    into->traces = merge_lists(&merge, &traces, into->traces, &into->trace_count, from->traces,
                               from->trace_count);
    into->times =
        merge_lists(&merge, &named, into->times, &into->time_count, from->times, from->time_count);
    if (into->edge_count == 0)
        add(&into->top_backedge, from->top_backedge, weight);
    else
        into->top_backedge =
            weight < 0 ? 0 : larger(into->top_backedge, weigh(from->top_backedge, weight));
    for (uint32_t i = 0; i < into->edge_count; i++)
        into->top_backedge =
            larger(into->top_backedge, into->edges[i].backedge ? into->edges[i].count : 0);
    return !merge.lacks_memory;
}
