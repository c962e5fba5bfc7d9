/* A method's graph in the form that the EM takes. It is inline, so that the rest of this folder
 * needs only the C library. */
#ifndef HOSTS_CLASSFILE_DESCRIBE_H
#define HOSTS_CLASSFILE_DESCRIBE_H

#include "hosts/classfile/calls.h"
#include "hosts/classfile/smap.h"

#include <em/graph.h>
#include <stdlib.h>

_Static_assert(CF_NONE == EM_NO_BLOCK, "a handler's entry has the same source in both graphs");

/* A copy with the method's lines, in one block from malloc. NULL if memory runs out. */
static inline em_graph *cf_describe(const struct cf_class *cls, const struct cf_code *code,
                                    const struct cf_graph *graph)
{
    uint32_t line_count = 0;
    struct cf_line *source = cf_lines(cls, code, &line_count);
    const size_t size = sizeof(em_graph) + graph->block_count * sizeof(em_block) +
                        graph->edge_count * sizeof(em_edge) + line_count * sizeof(em_line);
    em_graph *copy = source ? malloc(size) : NULL;
    if (copy) {
        cf_lines_bring_home(cls, source, line_count);
        em_block *blocks = (em_block *)(copy + 1);
        em_edge *edges = (em_edge *)(blocks + graph->block_count);
        em_line *lines = (em_line *)(edges + graph->edge_count);
        *copy = (em_graph){blocks, edges, lines, graph->block_count, graph->edge_count, line_count};
        for (uint32_t i = 0; i < graph->block_count; i++) {
            const struct cf_block *block = &graph->blocks[i];
            blocks[i] = (em_block){block->offset, block->length, block->instructions};
        }
        for (uint32_t i = 0; i < graph->edge_count; i++)
            edges[i] = (em_edge){i, graph->edges[i].from, graph->edges[i].to};
        for (uint32_t i = 0; i < line_count; i++)
            lines[i] = (em_line){source[i].offset, source[i].line};
    }
    free(source);
    return copy;
}

/* Gives the EM a method's calls, with the checkpoints and exits of a host that has any. */
static inline void cf_put_details(const struct cf_calls *list, em_graph_details details,
                                  em_graph_sink *sink)
{
    static const em_call_kind kinds[] = {[CF_CALL_DIRECT] = EM_CALL_DIRECT,
                                         [CF_CALL_VIRTUAL] = EM_CALL_VIRTUAL,
                                         [CF_CALL_INTERFACE] = EM_CALL_INTERFACE,
                                         [CF_CALL_LAMBDA] = EM_CALL_CLOSURE};
    em_call *calls = list ? calloc(list->count + 1, sizeof *calls) : NULL;
    if (!calls)
        return;
    for (uint32_t i = 0; i < list->count; i++) {
        const struct cf_call *call = &list->calls[i];
        calls[i] = (em_call){call->offset, kinds[call->kind], call->callee, call->through};
    }
    details.size = sizeof details;
    details.calls = calls;
    details.call_count = list->count;
    details.supertypes = list->supertypes;
    em_graph_put_details(sink, &details, NULL);
    free(calls);
}

/* Answers the host's `graph` callback. Malformed code, or a lack of memory, gives no graph. */
static inline void cf_put_graph(const struct cf_class *cls, const struct cf_code *code,
                                em_graph_sink *sink)
{
    struct cf_graph graph;
    struct cf_error error;
    if (!cf_graph_build(code, &graph, &error))
        return;
    em_graph *copy = cf_describe(cls, code, &graph);
    if (copy)
        em_graph_put(sink, copy, NULL);
    free(copy);
    cf_graph_free(&graph);
    struct cf_calls *calls = cf_calls(cls, code);
    cf_put_details(calls, (em_graph_details){0}, sink);
    free(calls);
}

#endif
