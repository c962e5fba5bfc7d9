#include "profilers/kinds/flow.h"

#include "port/number.h"

struct balance {
    uint64_t in;
    uint64_t out;
    uint32_t unknown_count;
    uint32_t unknown; /* the XOR of the unknown edges' indices: the edge, when one is left */
    bool has_successor;
};

static void add_known(struct balance *blocks, const em_edge *edge, uint64_t count)
{
    blocks[edge->to].in = add_capped(blocks[edge->to].in, count);
    if (edge->from != EM_NO_BLOCK)
        blocks[edge->from].out = add_capped(blocks[edge->from].out, count);
}

static void toggle_unknown(struct balance *blocks, const em_edge *edge, uint32_t index, bool added)
{
    const uint32_t ends[] = {edge->from, edge->to};
    for (size_t i = 0; i < LENGTH_OF(ends); i++) {
        if (ends[i] == EM_NO_BLOCK)
            continue;
        struct balance *block = &blocks[ends[i]];
        block->unknown_count = added ? block->unknown_count + 1 : block->unknown_count - 1;
        block->unknown ^= index;
    }
}

/* Settles a block's last unknown edge, then that of the block at its other end, and so on. */
static void settle_from(const em_graph *graph, struct balance *blocks, uint32_t at,
                        em_key_count *edges, bool *known)
{
    while (at != EM_NO_BLOCK && blocks[at].has_successor && blocks[at].unknown_count == 1) {
        const struct balance *block = &blocks[at];
        const uint32_t index = block->unknown;
        const em_edge *edge = &graph->edges[index];
        edges[index].count = edge->to == at ? subtract_capped(block->out, block->in)
                                            : subtract_capped(block->in, block->out);
        known[index] = true;
        add_known(blocks, edge, edges[index].count);
        toggle_unknown(blocks, edge, index, false);
        at = edge->to == at ? edge->from : edge->to;
    }
}

em_key_count *emi_flow_solve(const em_graph *graph, uint64_t entries, em_key_count *edges,
                             bool *known, struct arena *scratch)
{
    struct balance *blocks = emi_arena_take(scratch, graph->block_count * sizeof *blocks);
    em_key_count *counts = emi_arena_take(scratch, graph->block_count * sizeof *counts);
    if (!blocks || !counts)
        return NULL;
    blocks[0].in = entries;
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        const em_edge *edge = &graph->edges[i];
        if (edge->from != EM_NO_BLOCK)
            blocks[edge->from].has_successor = true;
        if (known[i])
            add_known(blocks, edge, edges[i].count);
        else if (edge->from != edge->to)
            toggle_unknown(blocks, edge, i, true);
    }
    for (uint32_t at = 0; at < graph->block_count; at++)
        settle_from(graph, blocks, at, edges, known);
    for (uint32_t at = 0; at < graph->block_count; at++)
        counts[at] = (em_key_count){.key = at, .count = blocks[at].in};
    return counts;
}
