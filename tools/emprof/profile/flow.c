#include "tools/emprof/profile/flow.h"

#include "tools/emprof/base/fail.h"

#include <stdlib.h>

bool has_block_counts(method_ref method)
{
    return method->graph.block_count > 0 && method->block_count > 0;
}

bool has_edge_counts(method_ref method)
{
    return has_block_counts(method) && method->edge_count == method->graph.edge_count;
}

static int compare_key(const void *key, const void *counted)
{
    return COMPARE(*(const uint32_t *)key, ((const em_key_count *)counted)->key);
}

uint64_t block_runs(method_ref method, uint32_t block)
{
    if (method->block_count == 0)
        return 0;
    const em_key_count *found =
        bsearch(&block, method->blocks, method->block_count, sizeof *found, compare_key);
    return found ? found->count : 0;
}

uint64_t edge_runs(method_ref method, uint32_t edge)
{
    return edge < method->edge_count ? method->edges[edge].count : 0;
}

/* How many entries of the line table start at or before the offset. */
static uint32_t entries_up_to(const em_graph *graph, uint32_t offset)
{
    uint32_t low = 0;
    for (uint32_t high = graph->line_count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (graph->lines[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t line_at(const em_graph *graph, uint32_t offset)
{
    const uint32_t entries = entries_up_to(graph, offset);
    return entries ? graph->lines[entries - 1].line : 0;
}

uint32_t block_at(const em_graph *graph, uint32_t offset)
{
    uint32_t blocks = 0;
    for (uint32_t high = graph->block_count; blocks < high;) {
        const uint32_t middle = blocks + (high - blocks) / 2;
        if (graph->blocks[middle].offset <= offset)
            blocks = middle + 1;
        else
            high = middle;
    }
    return blocks ? blocks - 1 : EM_NO_BLOCK;
}

uint64_t *unfinished_runs(method_ref method)
{
    const em_graph *graph = &method->graph;
    uint64_t *runs = allocate(graph->block_count, sizeof *runs);
    bool *is_known = allocate(graph->block_count, sizeof *is_known);
    for (uint32_t i = 0; has_edge_counts(method) && i < graph->edge_count; i++) {
        const uint32_t from = graph->edges[i].from;
        if (from != EM_NO_BLOCK) {
            runs[from] = add_counts(runs[from], edge_runs(method, i));
            is_known[from] = true;
        }
    }
    for (uint32_t i = 0; i < method->exit_count && method->exits[i].key < graph->block_count; i++) {
        runs[method->exits[i].key] = method->exits[i].count;
        is_known[method->exits[i].key] = true;
    }
    for (uint32_t i = 0; i < graph->block_count; i++) {
        const uint64_t entered = block_runs(method, i);
        runs[i] = !is_known[i] ? RUNS_UNKNOWN : entered > runs[i] ? entered - runs[i] : 0;
    }
    free(is_known);
    return runs;
}

uint64_t offset_runs(method_ref method, uint32_t offset)
{
    const uint32_t block = block_at(&method->graph, offset);
    uint32_t checkpoints = 0;
    for (uint32_t high = method->checkpoint_count; checkpoints < high;) {
        const uint32_t middle = checkpoints + (high - checkpoints) / 2;
        if (method->checkpoints[middle].offset <= offset)
            checkpoints = middle + 1;
        else
            high = middle;
    }
    const em_checkpoint *last = checkpoints ? &method->checkpoints[checkpoints - 1] : NULL;
    if (block == EM_NO_BLOCK ||
        (last && !last->reached && last->offset >= method->graph.blocks[block].offset))
        return 0;
    return block_runs(method, block);
}

uint32_t block_end(const em_block *block)
{
    const uint64_t end = (uint64_t)block->offset + block->length - (block->length > 0);
    return end < UINT32_MAX ? (uint32_t)end : UINT32_MAX;
}

struct piece *graph_pieces(const em_graph *graph, size_t *count)
{
    struct piece *pieces = allocate((size_t)graph->block_count + graph->line_count, sizeof *pieces);
    *count = 0;
    uint32_t next = 0;
    for (uint32_t i = 0; i < graph->block_count; i++) {
        const em_block *block = &graph->blocks[i];
        uint32_t start = block->offset;
        uint32_t given = 0;
        for (; next < graph->line_count && graph->lines[next].offset <= block_end(block); next++) {
            const uint32_t end = graph->lines[next].offset;
            if (end <= start)
                continue;
            const uint32_t due =
                (uint32_t)((uint64_t)block->instructions * (end - block->offset) / block->length);
            pieces[(*count)++] = (struct piece){i, start, line_at(graph, start), due - given};
            given = due;
            start = end;
        }
        pieces[(*count)++] =
            (struct piece){i, start, line_at(graph, start), block->instructions - given};
    }
    return pieces;
}

int compare_lines(const void *left, const void *right)
{
    return COMPARE(((const struct line_count *)left)->line,
                   ((const struct line_count *)right)->line);
}

struct line_count *method_lines(method_ref method, size_t *count)
{
    size_t piece_count = 0;
    struct piece *pieces = graph_pieces(&method->graph, &piece_count);
    struct line_count *lines = allocate(piece_count, sizeof *lines);
    for (size_t i = 0; i < piece_count; i++) {
        lines[i] = (struct line_count){
            pieces[i].line, offset_runs(method, pieces[i].offset),
            multiply_counts(block_runs(method, pieces[i].block), pieces[i].instructions)};
    }
    free(pieces);
    qsort(lines, piece_count, sizeof *lines, compare_lines);
    *count = 0;
    for (size_t i = 0; i < piece_count; i++) {
        struct line_count *last = *count ? &lines[*count - 1] : NULL;
        if (last && last->line == lines[i].line) {
            last->runs = lines[i].runs > last->runs ? lines[i].runs : last->runs;
            last->opcodes = add_counts(last->opcodes, lines[i].opcodes);
        } else if (lines[i].line) {
            lines[(*count)++] = lines[i];
        }
    }
    return lines;
}

struct exits graph_exits(const em_graph *graph)
{
    const struct exits exits = {allocate((size_t)graph->block_count + 1, sizeof(uint32_t)),
                                allocate(graph->edge_count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        if (graph->edges[i].from != EM_NO_BLOCK)
            exits.first[graph->edges[i].from]++;
    }
    for (uint32_t i = 0; i < graph->block_count; i++)
        exits.first[i + 1] += exits.first[i];
    for (uint32_t i = graph->edge_count; i-- > 0;) {
        if (graph->edges[i].from != EM_NO_BLOCK)
            exits.edges[--exits.first[graph->edges[i].from]] = i;
    }
    return exits;
}

void exits_free(struct exits *exits)
{
    free(exits->first);
    free(exits->edges);
}
