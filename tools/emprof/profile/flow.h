/* A method's counts by block, edge and source line. */
#ifndef EMPROF_FLOW_H
#define EMPROF_FLOW_H

#include "tools/emprof/profile/profile.h"

/* Whether it has a graph with counts on the blocks, and on the edges too. */
bool has_block_counts(method_ref method);
bool has_edge_counts(method_ref method);

/* By index in the graph; 0 where nothing was counted. */
uint64_t block_runs(method_ref method, uint32_t block);
uint64_t edge_runs(method_ref method, uint32_t edge);

/* How often the code at an offset ran: as often as its block, unless a checkpoint of that block
 * before it was never reached. */
uint64_t offset_runs(method_ref method, uint32_t offset);

/* The block that holds an offset, or EM_NO_BLOCK. */
uint32_t block_at(const em_graph *graph, uint32_t offset);

#define RUNS_UNKNOWN UINT64_MAX

/* By block: how often it was entered and not run to its end, or RUNS_UNKNOWN. The caller frees it.
 */
uint64_t *unfinished_runs(method_ref method);

/* The source line of a bytecode offset, or 0. */
uint32_t line_at(const em_graph *graph, uint32_t offset);

/* The offset of a block's last byte, which belongs to its branch if it has one. */
uint32_t block_end(const em_block *block);

/* The part of one block that comes from one line. */
struct piece {
    uint32_t block;
    uint32_t offset;
    uint32_t line; /* or 0 */
    /* The block's instructions, shared out by bytes; its pieces add up to exactly those. */
    uint32_t instructions;
};

/* By rising offset. The caller frees them. */
struct piece *graph_pieces(const em_graph *graph, size_t *count);

/* A line has run as often as the busiest block that reached it. */
struct line_count {
    uint32_t line;
    uint64_t runs;
    uint64_t opcodes;
};

/* Each line once, by rising number. The caller frees them. */
struct line_count *method_lines(method_ref method, size_t *count);

int compare_lines(const void *left, const void *right);

/* The edges that leave each block: edges[first[b]] up to edges[first[b + 1]] are block b's. */
struct exits {
    uint32_t *first;
    uint32_t *edges;
};

struct exits graph_exits(const em_graph *graph);
void exits_free(struct exits *exits);

#endif
