/* Edge profiles: a counter for each of the compiler's edges. An entry-backedge profile is the least
 * of them, with one counter for all loops.
 *
 * Several steps of a chain may count edges. Each counts only the runs of its own code, so a record
 * has the sum of all whose checksum is that of the newest. */
#include "port/number.h"
#include "profilers/kinds/flow.h"
#include "profilers/kinds/kinds.h"
#include "profilers/profile.h"

#include <stdlib.h>

static const em_profile *next_alike(const em_profile *profile)
{
    const em_profile *next = profile_next_of_kind(profile);
    while (next && next->checksum != profile->checksum)
        next = profile_next_of_kind(next);
    return next;
}

static void read_counted_edges(const em_profile *newest, struct reading *reading)
{
    size_t count = 0;
    for (const em_profile *profile = newest; profile; profile = next_alike(profile))
        count += profile->key_count;
    em_key_count *edges = reading_take(reading, count, sizeof *edges);
    if (!edges)
        return;
    em_key_count *end = edges;
    for (const em_profile *profile = newest; profile; profile = next_alike(profile))
        end = emi_profile_list(profile, end);
    qsort(edges, count, sizeof *edges, emi_compare_keys);
    uint32_t kept = 0;
    for (const em_key_count *edge = edges; edge < end; edge++) {
        if (kept > 0 && edges[kept - 1].key == edge->key)
            edges[kept - 1].count = add_capped(edges[kept - 1].count, edge->count);
        else
            edges[kept++] = *edge;
    }
    reading->record.edges = edges;
    reading->record.edge_count = kept;
}

static void add_counts(em_key_count *sums, const em_key_count *more, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        sums[i] = (em_key_count){more[i].key, sums[i].backedge || more[i].backedge,
                                 add_capped(sums[i].count, more[i].count)};
}

/* Gives every edge and block of the graph its count. Returns false if memory runs out. */
static bool solve(const em_profile *profile, struct reading *reading, em_key_count **edges,
                  em_key_count **blocks)
{
    const em_graph *graph = &reading->record.graph;
    *edges = reading_take(reading, graph->edge_count, sizeof **edges);
    bool *known = reading_take(reading, graph->edge_count, sizeof *known);
    if (!*edges || !known)
        return false;
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        const int32_t place = emi_profile_place(profile, graph->edges[i].key);
        known[i] = place >= 0;
        reading->record.derived |= !known[i];
        (*edges)[i] =
            (em_key_count){graph->edges[i].key, known[i] && place < profile->backedge_count,
                           known[i] ? emi_profile_count(profile, 1 + (uint32_t)place) : 0};
    }
    *blocks =
        emi_flow_solve(graph, emi_profile_count(profile, 0), *edges, known, &reading->scratch);
    uint32_t unknown = 0;
    for (uint32_t i = 0; i < graph->edge_count; i++)
        unknown += !known[i];
    reading->unknown_edges = (uint32_t)larger(reading->unknown_edges, unknown);
    reading->lacks_memory |= !*blocks;
    return *blocks != NULL;
}

static void read_whole_graph(const em_profile *newest, struct reading *reading)
{
    em_method_record *record = &reading->record;
    em_key_count *edges = NULL;
    em_key_count *blocks = NULL;
    if (!solve(newest, reading, &edges, &blocks))
        return;
    for (const em_profile *older = next_alike(newest); older; older = next_alike(older)) {
        em_key_count *more_edges = NULL;
        em_key_count *more_blocks = NULL;
        if (!solve(older, reading, &more_edges, &more_blocks))
            return;
        add_counts(edges, more_edges, record->graph.edge_count);
        add_counts(blocks, more_blocks, record->graph.block_count);
    }
    if (reading->unknown_edges > 0)
        return;
    record->edges = edges;
    record->edge_count = record->graph.edge_count;
    record->blocks = blocks;
    record->block_count = record->graph.block_count;
}

/* A graph with unknown counts would show them as zero, so only what was counted is kept. */
static void read_edges(const em_profile *newest, struct reading *reading)
{
    em_method_record *record = &reading->record;
    record->checksum = newest->checksum;
    if (record->graph.block_count > 0)
        read_whole_graph(newest, reading);
    if (reading->unknown_edges > 0) {
        record->graph = (em_graph){0};
        record->derived = false;
    }
    if (record->graph.block_count == 0)
        read_counted_edges(newest, reading);
}

const struct kind emi_edge_kind = {
    .takes_keys = true, .has_counters = true, .backedges = BACKEDGES_MARKED, .read = read_edges};

const struct kind emi_entry_backedge_kind = {.has_counters = true, .backedges = BACKEDGES_ONE};
