#include "hosts/openjdk/rewrite/sites.h"

#include "hosts/classfile/opcodes.h"
#include "hosts/openjdk/rewrite/monitors.h"
#include "hosts/openjdk/rewrite/throws.h"

#include <stdlib.h>

static struct site handler_site(const struct cf_code *code, const struct cf_block *block)
{
    const uint32_t offset = handler_body(code, block);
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
    return monitors_mark_exposed(code, graph, sites, graph->edge_count);
}
