/* A method's graph in the form that the EM takes. It is inline, so that the rest of this folder
 * needs only the C library. */
#ifndef HOSTS_CLASSFILE_DESCRIBE_H
#define HOSTS_CLASSFILE_DESCRIBE_H

#include "hosts/classfile/graph.h"

#include <em/graph.h>
#include <stdlib.h>

/* Answers the host's `graph` callback. Malformed code, or a lack of memory, gives no graph. */
static inline void cf_put_graph(const struct cf_class *cls, const struct cf_code *code,
                                em_graph_sink *sink)
{
    struct cf_graph graph;
    struct cf_error error;
    if (!cf_graph_build(code, &graph, &error))
        return;
    uint32_t line_count = 0;
    struct cf_line *source_lines = cf_lines(cls, code, &line_count);
    em_block *blocks = calloc(graph.block_count, sizeof *blocks);
    em_edge *edges = calloc(graph.edge_count + 1, sizeof *edges);
    em_line *lines = calloc(line_count + 1, sizeof *lines);
    if (source_lines && blocks && edges && lines) {
        for (uint32_t i = 0; i < graph.block_count; i++) {
            const struct cf_block *block = &graph.blocks[i];
            blocks[i] = (em_block){block->offset, block->length, block->instructions};
        }
        for (uint32_t i = 0; i < graph.edge_count; i++)
            edges[i] = (em_edge){i, graph.edges[i].from, graph.edges[i].to};
        for (uint32_t i = 0; i < line_count; i++)
            lines[i] = (em_line){source_lines[i].offset, source_lines[i].line};
        const em_graph whole = {blocks,           edges,     lines, graph.block_count,
                                graph.edge_count, line_count};
        em_graph_put(sink, &whole, NULL);
    }
    free(lines);
    free(edges);
    free(blocks);
    free(source_lines);
    cf_graph_free(&graph);
}

_Static_assert(CF_NONE == EM_NO_BLOCK, "a handler's entry has the same source in both graphs");

#endif
