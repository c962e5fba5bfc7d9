#include "hosts/openjdk/rewrite/monitors.h"

#include "hosts/classfile/opcodes.h"

#include <stdlib.h>
#include <string.h>

/* Handlers that lie deeper than this within other handlers are taken to hold no monitor. */
#define MAX_HANDLER_NESTING 8

/* What holds just before an instruction. */
struct point {
    int32_t monitors;
    int32_t catch_alls;
    bool is_reached;
};

struct walk {
    const struct cf_code *code;
    const struct cf_graph *graph;
    struct point *points; /* by offset */
    uint32_t *pending;    /* blocks; each comes once */
    uint32_t pending_count;
};

static void reach(struct walk *walk, uint32_t block, int32_t monitors)
{
    struct point *point = &walk->points[walk->graph->blocks[block].offset];
    if (point->is_reached)
        return;
    point->is_reached = true;
    point->monitors = monitors;
    walk->pending[walk->pending_count++] = block;
}

static void follow_from(struct walk *walk, uint32_t first_block, int32_t monitors)
{
    const struct cf_code *code = walk->code;
    reach(walk, first_block, monitors);
    while (walk->pending_count > 0) {
        const struct cf_block *block = &walk->graph->blocks[walk->pending[--walk->pending_count]];
        monitors = walk->points[block->offset].monitors;
        for (uint32_t offset = block->offset; offset <= block->last;
             offset += cf_instruction_length(code->bytes, code->length, offset)) {
            walk->points[offset].is_reached = true;
            walk->points[offset].monitors = monitors;
            monitors += code->bytes[offset] == OP_MONITORENTER;
            monitors -= code->bytes[offset] == OP_MONITOREXIT;
        }
        for (uint32_t i = 0; i < block->edge_count; i++)
            reach(walk, walk->graph->edges[block->first_edge + i].to, monitors);
    }
}

static void count_monitors(struct walk *walk)
{
    follow_from(walk, 0, 0);
    for (uint32_t pass = 0; pass < MAX_HANDLER_NESTING; pass++) {
        for (uint32_t i = 0; i < walk->code->handler_count; i++) {
            const struct cf_handler handler = cf_handler_at(walk->code, i);
            const struct point *start = &walk->points[handler.start];
            if (start->is_reached)
                follow_from(walk, cf_block_at(walk->graph, handler.target), start->monitors);
        }
    }
}

static void count_catch_alls(const struct cf_code *code, struct point *points)
{
    for (uint32_t i = 0; i < code->handler_count; i++) {
        const struct cf_handler handler = cf_handler_at(code, i);
        points[handler.start].catch_alls += handler.catch_type == 0;
        points[handler.end].catch_alls -= handler.catch_type == 0;
    }
    for (uint32_t offset = 1; offset < code->length; offset++)
        points[offset].catch_alls += points[offset - 1].catch_alls;
}

bool monitors_mark_exposed(const struct cf_code *code, const struct cf_graph *graph,
                           struct site *sites, uint32_t count)
{
    if (!memchr(code->bytes, OP_MONITORENTER, code->length))
        return true;
    struct walk walk = {code, graph, calloc(code->length + 1, sizeof *walk.points),
                        calloc(graph->block_count, sizeof *walk.pending), 0};
    const bool has_memory = walk.points && walk.pending;
    if (has_memory) {
        count_monitors(&walk);
        count_catch_alls(code, walk.points);
        for (uint32_t i = 0; i < count; i++) {
            const struct point *point = &walk.points[sites[i].offset];
            sites[i].is_exposed = point->monitors > 0 && point->catch_alls == 0;
        }
    }
    free(walk.pending);
    free(walk.points);
    return has_memory;
}
