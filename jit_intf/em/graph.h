/* A method's control-flow graph, as the host gives it and as a snapshot returns it.
 * These structs stand in arrays, so they never grow. */
#ifndef EM_GRAPH_H
#define EM_GRAPH_H

#include <em/base.h>

EM_BEGIN_DECLS

/* The source of an edge that enters an exception handler. */
#define EM_NO_BLOCK UINT32_MAX

typedef struct em_block {
    uint32_t offset; /* in the bytecode */
    uint32_t length; /* in bytes */
    uint32_t instructions;
} em_block;

typedef struct em_edge {
    uint32_t key;  /* its key in an edge profile */
    uint32_t from; /* a block's index, or EM_NO_BLOCK */
    uint32_t to;
} em_edge;

/* The bytecode from `offset` up to the next entry comes from this source line. */
typedef struct em_line {
    uint32_t offset;
    uint32_t line;
} em_line;

typedef struct em_graph {
    const em_block *blocks; /* by rising offset; the method starts in the first */
    const em_edge *edges;   /* by rising key */
    const em_line *lines;   /* by rising offset */
    uint32_t block_count;
    uint32_t edge_count;
    uint32_t line_count;
} em_graph;

typedef struct em_graph_sink em_graph_sink;

/* Answers the host's `graph` callback. The arrays are copied. */
em_status em_graph_put(em_graph_sink *sink, const em_graph *graph, em_error *error);

EM_END_DECLS

#endif
