/* A method's control-flow graph, edge keys, lines and checksum. They depend on the class file
 * alone, so every host and every run agrees on them.
 *
 * A block starts at offset 0, at each branch target and handler, and after each instruction that
 * branches, returns or throws. Calls and the bounds of a `try` do not end a block.
 *
 * An edge's key is its index. Edges are sorted by source, then target, and no two are alike, so
 * cases of a switch that share a target share an edge. The entries of handlers come last. */
#ifndef HOSTS_CLASSFILE_GRAPH_H
#define HOSTS_CLASSFILE_GRAPH_H

#include "hosts/classfile/class.h"

/* The source of a handler's entry; also "no such block" and "no such edge". */
#define CF_NONE UINT32_MAX

struct cf_block {
    uint32_t offset;
    uint32_t length; /* in bytes */
    uint32_t instructions;
    uint32_t last;       /* the offset of its last instruction */
    uint32_t first_edge; /* the edges that leave it are first_edge up to first_edge + edge_count */
    uint32_t edge_count;
    uint32_t handler_edge; /* the edge by which exceptions enter it, or CF_NONE */
};

struct cf_edge {
    uint32_t from; /* a block's index, or CF_NONE */
    uint32_t to;
    bool backedge; /* a branch to its own block or an earlier one */
};

struct cf_graph {
    struct cf_block *blocks; /* by rising offset */
    struct cf_edge *edges;
    uint32_t block_count;
    uint32_t edge_count;
    bool has_subroutines; /* jsr or ret; a jsr has an edge to its target and one to what follows */
};

/* Checks that the instructions are whole, that branches and handlers land on them, and that control
 * cannot run off the end. It does not check types or operands. On failure nothing needs freeing. */
bool cf_graph_build(const struct cf_code *code, struct cf_graph *graph, struct cf_error *error);
void cf_graph_free(struct cf_graph *graph);

/* The block that holds this offset, which is within the code. */
uint32_t cf_block_at(const struct cf_graph *graph, uint32_t offset);

/* The key of the edge from a block to the block that starts at `target`, or CF_NONE. */
uint32_t cf_edge_to(const struct cf_graph *graph, uint32_t from, uint32_t target);

struct cf_line {
    uint32_t offset;
    uint32_t line;
};

/* The line table, by strictly rising offset, from malloc. NULL only if memory runs out. */
struct cf_line *cf_lines(const struct cf_class *cls, const struct cf_code *code, uint32_t *count);

/* The source line of one offset, or 0. */
uint32_t cf_line_at(const struct cf_class *cls, const struct cf_code *code, uint32_t offset);

/* Covers the instructions and handlers. Constants count by value and not by index, and lines not at
 * all, so an edit elsewhere in the class leaves it as it is. It needs no graph. */
uint32_t cf_checksum(const struct cf_class *cls, const struct cf_code *code);

#endif
