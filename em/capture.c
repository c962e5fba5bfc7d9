#include "em/capture.h"

#include "em/explain.h"
#include "em/history.h"
#include "profilers/flow.h"
#include "profilers/profile.h"
#include "profilers/trace.h"
#include "profilers/value.h"
#include "reports/check.h"
#include "reports/details.h"
#include "reports/snapshot.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A record being put together. Its parts are in `scratch`. */
struct em_graph_sink {
    em_manager *em;
    const struct method *method;
    struct arena scratch;
    bool lacks_memory;
    em_method_record record;
    const em_profile *profiles;
    const em_profile *of_kind[EM_COLLECTOR_TRACE + 1]; /* the newest of each */
};

static void *take(em_graph_sink *draft, size_t count, size_t size)
{
    void *items = emi_arena_take(&draft->scratch, count * size);
    draft->lacks_memory |= !items;
    return items;
}

em_status em_graph_put(em_graph_sink *sink, const em_graph *graph, em_error *error)
{
    REQUIRE(sink && graph, error);
    const char *fault = emi_graph_fault(graph);
    if (fault)
        return FAIL(error, EM_ERROR_ARGUMENT, "%s", fault);
    if (emi_graph_copy(&sink->scratch, graph, &sink->record.graph))
        return EM_OK;
    sink->lacks_memory = true;
    return FAIL_MEMORY(error);
}

em_status em_graph_put_details(em_graph_sink *sink, const em_graph_details *details,
                               em_error *error)
{
    REQUIRE(sink && details, error);
    const em_status status = emi_details_copy(&sink->scratch, details, &sink->record, error);
    sink->lacks_memory |= status == EM_ERROR_MEMORY;
    return status;
}

static int compare_keys(const void *left, const void *right)
{
    return compare_numbers(*(const uint32_t *)left, *(const uint32_t *)right);
}

static em_key_count *read_counters(em_graph_sink *draft, const em_profile *profile)
{
    em_key_count *counts = take(draft, profile->key_count, sizeof *counts);
    if (!counts)
        return NULL;
    for (uint32_t i = 0; i < profile->key_count; i++)
        counts[i] = (em_key_count){emi_profile_key(profile, i), i < profile->backedge_count,
                                   emi_profile_count(profile, 1 + i)};
    qsort(counts, profile->key_count, sizeof *counts, compare_keys);
    return counts;
}

static void read_edges(em_graph_sink *draft, const em_profile *profile)
{
    em_method_record *record = &draft->record;
    const em_graph *graph = &record->graph;
    if (graph->block_count == 0) {
        record->edges = read_counters(draft, profile);
        record->edge_count = record->edges ? profile->key_count : 0;
        return;
    }
    em_key_count *edges = take(draft, graph->edge_count, sizeof *edges);
    bool *known = take(draft, graph->edge_count, sizeof *known);
    if (!edges || !known)
        return;
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        const int32_t place = emi_profile_place(profile, graph->edges[i].key);
        known[i] = place >= 0;
        record->derived |= !known[i];
        edges[i] = (em_key_count){graph->edges[i].key, known[i] && place < profile->backedge_count,
                                  known[i] ? emi_profile_count(profile, 1 + (uint32_t)place) : 0};
    }
    record->edges = edges;
    record->edge_count = graph->edge_count;
    record->blocks =
        emi_flow_solve(graph, emi_profile_count(profile, 0), edges, known, &draft->scratch);
    record->block_count = record->blocks ? graph->block_count : 0;
    draft->lacks_memory |= !record->blocks;
}

static const char *name_value(em_graph_sink *draft, uintptr_t value)
{
    const em_host *host = &draft->em->store.host;
    const char *name = host->value_name ? host->value_name(host->context, value) : NULL;
    char *number = name ? NULL : take(draft, 24, 1);
    if (number)
        snprintf(number, 24, "%" PRIuPTR, value);
    return name ? name : number;
}

static void read_sites(em_graph_sink *draft, const em_profile *profile)
{
    em_site_record *sites = take(draft, profile->key_count, sizeof *sites);
    draft->record.sites = sites;
    for (uint32_t place = 0; sites && place < profile->key_count; place++) {
        em_values values;
        lock(draft->em);
        emi_values_read(profile, place, &values, NULL);
        unlock(draft->em);
        em_named_count *named = take(draft, values.count, sizeof *named);
        for (uint32_t i = 0; named && i < values.count; i++)
            named[i] =
                (em_named_count){name_value(draft, values.top[i].value), values.top[i].count};
        if (values.total > 0)
            sites[draft->record.site_count++] = (em_site_record){emi_profile_key(profile, place),
                                                                 values.count, named, values.other};
    }
}

static void read_traces(em_graph_sink *draft, uint32_t flags)
{
    em_method_record *record = &draft->record;
    const em_trace *firsts[MAX_COLLECTORS];
    size_t lists = 0;
    size_t count = 0;
    for (const em_profile *profile = draft->profiles; profile; profile = profile->next) {
        if (profile_kind(profile) != EM_COLLECTOR_TRACE)
            continue;
        firsts[lists] = emi_traces(profile);
        for (const em_trace *trace = firsts[lists++]; trace; trace = trace->next)
            count++;
    }
    em_trace_record *traces = take(draft, count, sizeof *traces);
    record->traces = traces;
    for (size_t i = 0; traces && i < lists; i++) {
        for (const em_trace *trace = firsts[i]; trace; trace = trace->next)
            traces[record->trace_count++] = (em_trace_record){
                draft->em->config->steps[trace->collector->config->step].name,
                trace->offset,
                trace->length,
                trace->line,
                trace->collector->has_gaps ? EM_COUNTS_SAMPLED : EM_COUNTS_COMPLETE,
                flags & EM_SNAPSHOT_RESET_TRACES
                    ? emi_trace_take(trace)
                    : emi_slab_read(trace->cell.slab, cell_counters(trace->cell))};
    }
}

/* Each level's code counts its own calls, in one profile or several. */
static void read_calls(em_graph_sink *draft)
{
    uint64_t by_level[MAX_LEVELS] = {0};
    em_method_record *record = &draft->record;
    for (const em_profile *profile = draft->profiles; profile; profile = profile->next) {
        if (!profile->slab)
            continue;
        const uint32_t step = profile_collector(profile)->config->step;
        uint64_t *calls = &by_level[draft->em->config->steps[step].level];
        const uint64_t more = subtract_capped(emi_profile_count(profile, 0), *calls);
        *calls += more;
        record->calls = add_capped(record->calls, more);
        record->top_backedge = larger(record->top_backedge, emi_profile_top_backedge(profile));
    }
}

/* Needs the lock. */
static em_counts judge_counts(const em_graph_sink *draft)
{
    const em_profile *profile = draft->of_kind[EM_COLLECTOR_BLOCK];
    for (size_t kind = 0; !profile && kind <= EM_COLLECTOR_TRACE; kind++)
        profile = draft->of_kind[kind];
    if (!profile || draft->method->phase != METHOD_RUNNING)
        return EM_COUNTS_NONE;
    const em_collector *collector = profile_collector(profile);
    const struct history *history = draft->method->history;
    const uint32_t level = emi_level_of(draft->method, collector);
    if (collector->config->half_life)
        return EM_COUNTS_DECAYED;
    if (collector->has_gaps)
        return EM_COUNTS_SAMPLED;
    if (!history || level == NO_LEVEL)
        return EM_COUNTS_COMPLETE;
    if (history->highest > level)
        return EM_COUNTS_STOPPED;
    return history->installed & (level_bit(level) - 1) ? EM_COUNTS_SAMPLED : EM_COUNTS_COMPLETE;
}

static void read_standing(em_graph_sink *draft, em_explanation *explanation)
{
    em_method_record *record = &draft->record;
    lock(draft->em);
    emi_explain(draft->method, explanation);
    draft->profiles = draft->method->profiles;
    for (const em_profile *profile = draft->profiles; profile; profile = profile->next) {
        if (!draft->of_kind[profile_kind(profile)])
            draft->of_kind[profile_kind(profile)] = profile;
    }
    record->counts = judge_counts(draft);
    record->unloaded = draft->method->loader->is_purged;
    if (draft->of_kind[EM_COLLECTOR_BLOCK]) {
        const struct listings *listings = profile_body(draft->of_kind[EM_COLLECTOR_BLOCK]);
        record->schedule = listings->schedule;
        record->code = listings->code;
    }
    unlock(draft->em);
    record->state = explanation->state;
    record->step = explanation->step;
    record->why = explanation->text;
}

static void read_identity(em_graph_sink *draft)
{
    const em_method_info info = emi_describe(&draft->em->store, draft->method->handle);
    const size_t size = strlen(info.class_name) + strlen(info.name) + strlen(info.descriptor) + 2;
    char *name = take(draft, size, 1);
    if (name)
        snprintf(name, size, METHOD_FORMAT, METHOD_NAME(info));
    const em_profile *edges = draft->of_kind[EM_COLLECTOR_EDGE];
    draft->record.name = name;
    draft->record.source_file = info.source_file;
    draft->record.checksum = edges ? edges->checksum : info.checksum;
    draft->record.bytecode_size = info.bytecode_size;
    draft->record.copies = 1;
}

static void read_counts(em_graph_sink *draft, uint32_t flags)
{
    em_method_record *record = &draft->record;
    const em_host *host = &draft->em->store.host;
    read_calls(draft);
    if (host->graph && draft->profiles)
        host->graph(host->context, draft->method->handle, draft);
    if (draft->of_kind[EM_COLLECTOR_EDGE])
        read_edges(draft, draft->of_kind[EM_COLLECTOR_EDGE]);
    if (draft->of_kind[EM_COLLECTOR_BLOCK]) {
        record->blocks = read_counters(draft, draft->of_kind[EM_COLLECTOR_BLOCK]);
        record->block_count = record->blocks ? draft->of_kind[EM_COLLECTOR_BLOCK]->key_count : 0;
    }
    /* Block ids that are not the graph's own leave nothing to join the two by. */
    if (emi_method_fault(record))
        record->graph = (em_graph){0};
    for (uint32_t i = 0; record->graph.block_count > 0 && i < record->block_count; i++) {
        const em_key_count *block = &record->blocks[i];
        record->opcodes = add_capped(
            record->opcodes,
            multiply_capped(block->count, record->graph.blocks[block->key].instructions));
    }
    if (draft->of_kind[EM_COLLECTOR_VALUE])
        read_sites(draft, draft->of_kind[EM_COLLECTOR_VALUE]);
    if (draft->of_kind[EM_COLLECTOR_TRACE])
        read_traces(draft, flags);
}

em_status emi_capture(const struct method *method, uint32_t flags, em_snapshot *snapshot,
                      em_error *error)
{
    em_manager *em = method_manager(method);
    em_graph_sink draft = {.em = em, .method = method, .scratch.heap = &em->store.fixed};
    em_explanation explanation;
    read_standing(&draft, &explanation);
    read_identity(&draft);
    read_counts(&draft, flags);
    const em_status status = draft.lacks_memory
                                 ? FAIL_MEMORY(error)
                                 : emi_snapshot_add_method(snapshot, &draft.record, 1, error);
    emi_arena_free(&draft.scratch);
    return status;
}
