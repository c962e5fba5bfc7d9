#include "tools/emprof/coverage/measure.h"

#include "tools/emprof/base/fail.h"
#include "tools/emprof/profile/flow.h"

#include <stdlib.h>

static int compare_branches(const void *left_place, const void *right_place)
{
    const struct branch *left = left_place;
    const struct branch *right = right_place;
    return left->fork != right->fork ? COMPARE(left->fork, right->fork)
                                     : COMPARE(left->way, right->way);
}

/* The method comes with a branch for each edge, in which `way` says where it leads. Those that are
 * alike become one, and a fork with one way is none. */
static void settle_branches(struct covered *method)
{
    struct branch *all = method->branches;
    qsort(all, method->branch_count, sizeof *all, compare_branches);
    size_t count = 0;
    for (size_t i = 0; i < method->branch_count; i++) {
        if (count > 0 && compare_branches(&all[count - 1], &all[i]) == 0)
            all[count - 1].runs = add_counts(all[count - 1].runs, all[i].runs);
        else
            all[count++] = all[i];
    }
    method->branch_count = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && all[end].fork == all[first].fork)
            end++;
        struct covered_line *line = bsearch(&(struct covered_line){all[first].line}, method->lines,
                                            method->line_count, sizeof *line, compare_numbers);
        for (size_t i = first; line && end - first > 1 && i < end; i++) {
            all[i].way = (uint32_t)(i - first);
            count_in(&line->branches, all[i].runs);
            all[method->branch_count++] = all[i];
        }
    }
}

struct covered measure_record(method_ref record)
{
    const em_graph *graph = &record->graph;
    struct covered method = {.calls = record->calls};
    struct line_count *lines = method_lines(record, &method.line_count);
    method.lines = allocate(method.line_count, sizeof *method.lines);
    for (size_t i = 0; i < method.line_count; i++)
        method.lines[i] = (struct covered_line){lines[i].line, lines[i].runs};
    free(lines);
    method.branches = allocate(graph->edge_count, sizeof *method.branches);
    for (uint32_t i = 0; has_edge_counts(record) && i < graph->edge_count; i++) {
        const uint32_t from = graph->edges[i].from;
        if (from == EM_NO_BLOCK)
            continue;
        const uint32_t end = block_end(&graph->blocks[from]);
        method.branches[method.branch_count++] = (struct branch){
            line_at(graph, end), from, i, edge_runs(record, i), offset_runs(record, end) > 0};
    }
    settle_branches(&method);
    return method;
}

/* A copy's ways count as those of its original. `runs` is by original. */
static void list_branches(struct covered *method, struct listing *listing, const uint32_t *lines,
                          const uint64_t *runs, method_ref record)
{
    const struct cf_graph *graph = &listing->graph;
    bool *is_listed = allocate(graph->edge_count, sizeof *is_listed);
    for (uint32_t block = 0; block < graph->block_count; block++) {
        const uint32_t at = listing->indexes[graph->blocks[block].last];
        const uint32_t original = original_of(listing, at);
        if (listing->items[original].fork == CF_NONE)
            continue;
        const uint32_t fork = original_of(listing, listing->items[original].fork);
        for (uint32_t way = 0; way < way_count(listing, at); way++) {
            const uint32_t edge =
                cf_edge_to(graph, block, listing->items[way_target(listing, at, way)].offset);
            const uint32_t target = way_target(listing, original, way);
            if (edge == CF_NONE || is_listed[edge] || listing->items[target].is_no_choice)
                continue;
            is_listed[edge] = true;
            method->branches[method->branch_count++] =
                (struct branch){lines[fork], fork, target, edge_runs(record, edge), runs[fork] > 0};
        }
    }
    free(is_listed);
}

struct covered measure_listing(struct listing *listing, const uint32_t *lines, method_ref record)
{
    uint64_t *runs = allocate(listing->count, sizeof *runs);
    for (uint32_t at = 0; at < listing->count; at++) {
        uint64_t *sum = &runs[original_of(listing, at)];
        *sum = add_counts(*sum, offset_runs(record, listing->items[at].offset));
    }
    struct covered method = {.calls = record->calls,
                             .lines = allocate(listing->count, sizeof *method.lines),
                             .branches =
                                 allocate(listing->graph.edge_count, sizeof *method.branches)};
    for (uint32_t at = 0; at < listing->count; at++) {
        if (lines[at] && !listing->items[at].is_added && original_of(listing, at) == at)
            method.lines[method.line_count++] =
                (struct covered_line){lines[at], runs[at], {1, runs[at] > 0}};
    }
    method.line_count = join_lines(method.lines, method.line_count);
    method.lines =
        require_memory(reallocarray(method.lines, method.line_count + 1, sizeof *method.lines));
    if (!has_block_counts(record) || has_edge_counts(record))
        list_branches(&method, listing, lines, runs, record);
    settle_branches(&method);
    free(runs);
    return method;
}
