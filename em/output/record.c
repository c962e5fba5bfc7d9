#include "em/output/record.h"

#include "em/output/explain.h"
#include "reports/check.h"
#include "reports/details.h"
#include "reports/merge.h"
#include "reports/snapshot.h"

#include <string.h>

enum {
    KINDS = EM_COLLECTOR_TRACE + 1
};

/* A record being put together. */
struct em_graph_sink {
    struct reading reading;
    const struct method *method;
    const em_profile *newest[KINDS];
    bool has_profiles;
    bool has_plain_counters;
    em_explanation explanation;
    em_named_count times[MAX_LEVELS];
};

em_status em_graph_put(em_graph_sink *sink, const em_graph *graph, em_error *error)
{
    REQUIRE(sink && graph, error);
    const char *fault = emi_graph_fault(graph);
    if (fault)
        return FAIL(error, EM_ERROR_ARGUMENT, "%s", fault);
    if (emi_graph_copy(&sink->reading.scratch, graph, &sink->reading.record.graph))
        return EM_OK;
    sink->reading.lacks_memory = true;
    return FAIL_MEMORY(error);
}

em_status em_graph_put_details(em_graph_sink *sink, const em_graph_details *details,
                               em_error *error)
{
    REQUIRE(sink && details, error);
    struct reading *reading = &sink->reading;
    const em_status status = emi_details_copy(&reading->scratch, details, &reading->record, error);
    reading->lacks_memory |= status == EM_ERROR_MEMORY;
    return status;
}

/* Each step's code counts its own calls, in one profile or several. Needs the lock. */
static void read_calls(const struct method *method, em_method_record *record)
{
    for (const em_profile *profile = method->stored.profiles; profile; profile = profile->next) {
        if (!profile->slab)
            continue;
        const char *step = profile_collector(profile)->config->step;
        uint64_t known = 0;
        for (const em_profile *older = profile->next; older; older = older->next) {
            if (older->slab && profile_collector(older)->config->step == step)
                known = larger(known, emi_profile_count(older, 0));
        }
        record->calls =
            add_capped(record->calls, subtract_capped(emi_profile_count(profile, 0), known));
        record->top_backedge = larger(record->top_backedge, emi_profile_top_backedge(profile));
    }
}

/* How far the counts of this profile, and of the older ones that a record adds to them, can be
 * trusted. Needs the lock. */
static em_counts judge_counts(const struct method *method, const em_profile *newest)
{
    em_counts worst = method->is_reported ? EM_COUNTS_SAMPLED : EM_COUNTS_COMPLETE;
    uint64_t counted = 0;
    for (const em_profile *profile = newest; profile; profile = profile_next_of_kind(profile)) {
        const em_collector *collector = profile_collector(profile);
        const uint32_t level = emi_profile_level(profile);
        if (profile != newest &&
            (profile_kind(newest) != EM_COLLECTOR_EDGE || profile->checksum != newest->checksum))
            continue;
        if (collector->config->half_life)
            return EM_COUNTS_DECAYED;
        worst = collector->has_gaps ? EM_COUNTS_SAMPLED : worst;
        counted |= level < MAX_LEVELS ? level_bit(level) : 0;
    }
    const struct machine machine = emi_method_machine(method);
    if (worst != EM_COUNTS_COMPLETE)
        return worst;
    if (counted && counted >> machine.highest == 0)
        return EM_COUNTS_STOPPED;
    if (counted && machine.installed & ~counted)
        return EM_COUNTS_SAMPLED;
    return method->is_inlined ? EM_COUNTS_STOPPED : EM_COUNTS_COMPLETE;
}

/* Needs the lock. */
static void read_times(em_graph_sink *draft)
{
    const struct method *method = draft->method;
    em_method_record *record = &draft->reading.record;
    record->times = draft->times;
    for (uint32_t level = 0; method->tiering && level <= emi_method_last_level(method); level++) {
        const uint64_t time = method->tiering->levels[level].sampled;
        if (time > 0)
            draft->times[record->time_count++] =
                (em_named_count){emi_method_steps(method)[level].name, time};
    }
}

/* Needs the lock. */
static void read_standing(em_graph_sink *draft)
{
    const struct method *method = draft->method;
    em_method_record *record = &draft->reading.record;
    emi_explain(method, &draft->explanation);
    record->state = draft->explanation.state;
    record->step = draft->explanation.step;
    record->why = draft->explanation.text;
    record->unloaded = is_purged(method);
    draft->has_profiles = method->stored.profiles != NULL;
    for (const em_profile *profile = method->stored.profiles; profile; profile = profile->next) {
        if (!draft->newest[profile_kind(profile)])
            draft->newest[profile_kind(profile)] = profile;
        draft->has_plain_counters |= profile_kind(profile) != EM_COLLECTOR_VALUE &&
                                     profile_collector(profile)->config->mode == EM_COUNTERS_PLAIN;
    }
    const em_profile *shown = draft->newest[EM_COLLECTOR_BLOCK];
    for (size_t kind = 0; !shown && kind < KINDS; kind++)
        shown = draft->newest[kind];
    const bool is_running = method->phase == PHASE_RUNNING;
    record->counts = shown && is_running ? judge_counts(method, shown) : EM_COUNTS_NONE;
    read_calls(method, record);
    if (is_running)
        read_times(draft);
}

static void read_identity(const em_method_info *info, struct reading *reading)
{
    char *name = reading_take(reading, method_name_bytes(info), 1);
    if (name)
        method_name_copy(info, name);
    reading->record.name = name;
    reading->record.verbatim = info->full_name != NULL;
    reading->record.source_file = info->source_file;
    reading->record.checksum = info->checksum;
    reading->record.bytecode_size = info->bytecode_size;
    reading->record.copies = 1;
}

static void read_counts(const em_host *host, em_graph_sink *draft)
{
    em_method_record *record = &draft->reading.record;
    if (host->graph && draft->has_profiles)
        host->graph(host->context, draft->method->stored.handle, draft);
    for (size_t kind = 0; kind < KINDS; kind++) {
        const em_profile *newest = draft->newest[kind];
        if (newest && profile_collector(newest)->kind->read)
            profile_collector(newest)->kind->read(newest, &draft->reading);
    }
    if (draft->reading.unknown_edges > 0 && record->counts < EM_COUNTS_SAMPLED)
        record->counts = EM_COUNTS_SAMPLED;
    /* Block ids that are not the graph's own leave nothing to join the two by. */
    if (!draft->reading.lacks_memory && emi_method_fault(record))
        record->graph = (em_graph){0};
    for (uint32_t i = 0;
         !draft->reading.lacks_memory && record->graph.block_count > 0 && i < record->block_count;
         i++) {
        const em_key_count *block = &record->blocks[i];
        record->opcodes = add_capped(
            record->opcodes,
            multiply_capped(block->count, record->graph.blocks[block->key].instructions));
    }
}

static bool has_run(const em_method_record *record)
{
    bool has_counts = record->calls > 0 || record->top_backedge > 0;
    for (uint32_t i = 0; !has_counts && i < record->block_count; i++)
        has_counts = record->blocks[i].count > 0;
    for (uint32_t i = 0; !has_counts && i < record->trace_count; i++)
        has_counts = record->traces[i].count > 0;
    return has_counts;
}

/* Derived counts are off by one for each exception and each frame that still runs, and nothing
 * shows how many there were. Nor does anything show what racing threads have lost. */
static void doubt_inexact(struct origin *origin, em_graph_sink *draft)
{
    em_method_record *record = &draft->reading.record;
    const bool may_have_raced = draft->has_plain_counters && origin->may_race;
    if (draft->reading.lacks_memory || !(record->derived || may_have_raced) || !has_run(record))
        return;
    if (may_have_raced && record->counts == EM_COUNTS_COMPLETE)
        origin->has_raced_record = true;
    emi_record_doubt(record);
}

em_status emi_record_method(const struct method *method, uint32_t flags, em_snapshot *snapshot,
                            em_error *error)
{
    em_manager *em = manager_of(method);
    em_graph_sink draft = {.reading = {.scratch.heap = &em->store.fixed, .flags = flags},
                           .method = method};
    lock(em);
    give_way(em);
    const bool is_removed = method->phase == PHASE_REMOVED;
    if (!is_removed)
        read_standing(&draft);
    unlock(em);
    if (is_removed)
        return EM_OK;
    const em_method_info info = emi_describe(&em->store, method->stored.handle);
    read_identity(&info, &draft.reading);
    read_counts(&em->store.host, &draft);
    doubt_inexact(&em->origin, &draft);
    const em_status status =
        draft.reading.lacks_memory
            ? FAIL_MEMORY(error)
            : emi_snapshot_add_method(snapshot, &draft.reading.record, 1, error);
    emi_arena_free(&draft.reading.scratch);
    return status;
}
