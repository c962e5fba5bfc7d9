#include "hosts/openjdk/rewrite/sites.h"

#include "hosts/classfile/opcodes.h"
#include "hosts/openjdk/rewrite/monitors.h"

#include <stdlib.h>

static bool is_handler_prologue(uint8_t opcode)
{
    return opcode == OP_ALOAD || opcode == OP_ASTORE || opcode == OP_MONITOREXIT ||
           (opcode >= OP_ALOAD_0 && opcode <= OP_ALOAD_3) ||
           (opcode >= OP_ASTORE_0 && opcode <= OP_ASTORE_3);
}

/* The handlers of `synchronized` and `finally` cover their own first instructions. A call there
 * would make HotSpot's C1 give up, and would loop for ever on a full stack. */
static struct site handler_site(const struct cf_code *code, const struct cf_block *block)
{
    uint32_t offset = block->offset;
    while (offset <= block->last && is_handler_prologue(code->bytes[offset]))
        offset += cf_instruction_length(code->bytes, code->length, offset);
    return (struct site){.offset = offset, .kind = offset > block->last ? SITE_FALL : SITE_DIRECT};
}

static struct site edge_site(const struct cf_code *code, const struct cf_graph *graph,
                             const struct cf_edge *edge, bool is_only_way_in)
{
    const struct cf_block *to = &graph->blocks[edge->to];
    if (edge->from == CF_NONE && is_only_way_in)
        return handler_site(code, to);
    if (edge->from != CF_NONE) {
        const struct cf_block *from = &graph->blocks[edge->from];
        const enum cf_flow flow = cf_flow_at(code->bytes, from->last);
        if (flow != CF_FLOW_NEXT && from->edge_count == 1)
            return (struct site){.offset = from->last, .kind = SITE_DIRECT};
        if (flow != CF_FLOW_SWITCH && edge->to == edge->from + 1)
            return (struct site){.offset = to->offset, .kind = SITE_FALL};
    }
    return (struct site){.offset = to->offset,
                         .kind = is_only_way_in ? SITE_DIRECT : SITE_TRAMPOLINE};
}

bool sites_find(const struct cf_code *code, const struct cf_graph *graph, struct site *sites)
{
    uint32_t *ways_in = calloc(graph->block_count, sizeof *ways_in);
    if (!ways_in)
        return false;
    ways_in[0] = 1;
    for (uint32_t key = 0; key < graph->edge_count; key++)
        ways_in[graph->edges[key].to]++;
    for (uint32_t key = 0; key < graph->edge_count; key++) {
        const struct cf_edge *edge = &graph->edges[key];
        sites[key] = edge_site(code, graph, edge, ways_in[edge->to] == 1);
        sites[key].edge = key;
    }
    free(ways_in);
    return monitors_mark_exposed(code, graph, sites);
}
