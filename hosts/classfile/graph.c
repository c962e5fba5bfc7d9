/* Builds a graph in three passes: mark the offsets, cut the blocks, then join them. */
#include "hosts/classfile/graph.h"

#include "hosts/classfile/opcodes.h"

#include <stdlib.h>

enum mark {
    INSTRUCTION = 1,
    LEADER = 2, /* a block starts here */
    HANDLER = 4
};

struct builder {
    const struct cf_code *code;
    struct cf_graph *graph;
    uint8_t *marks; /* by offset, with one for the end */
    uint32_t leaders;
    uint32_t most_edges;
    struct cf_error *error;
};

/* Where control can go from one instruction, perhaps with repeats. */
struct successors {
    uint32_t count;
    uint32_t targets[2];
    struct cf_switch table; /* with cases only for a switch; they follow targets[0] */
};

static struct successors successors_of(const uint8_t *code, uint32_t offset, uint32_t next)
{
    switch (cf_flow_at(code, offset)) {
    case CF_FLOW_NEXT:
        return (struct successors){.count = 1, .targets = {next}};
    case CF_FLOW_BRANCH:
    case CF_FLOW_SUBROUTINE:
        return (struct successors){.count = 2, .targets = {next, cf_branch_target(code, offset)}};
    case CF_FLOW_JUMP:
        return (struct successors){.count = 1, .targets = {cf_branch_target(code, offset)}};
    case CF_FLOW_SWITCH: {
        const struct cf_switch table = cf_switch_at(code, offset);
        return (struct successors){table.count + 1, {table.default_target}, table};
    }
    default:
        return (struct successors){0};
    }
}

static uint32_t successor(const struct successors *all, uint32_t index)
{
    return all->table.cases && index > 0 ? cf_switch_target(&all->table, index - 1)
                                         : all->targets[index];
}

static void mark_leader(struct builder *builder, uint32_t offset)
{
    builder->leaders += !(builder->marks[offset] & LEADER);
    builder->marks[offset] |= LEADER;
}

static bool mark_successors(struct builder *builder, uint32_t offset, uint32_t next)
{
    const struct successors all = successors_of(builder->code->bytes, offset, next);
    for (uint32_t i = 0; i < all.count; i++) {
        if (successor(&all, i) >= builder->code->length)
            return CF_FAIL(builder->error, "control leaves the code at offset %u", offset);
        mark_leader(builder, successor(&all, i));
    }
    builder->most_edges += all.count;
    mark_leader(builder, next);
    return true;
}

static bool mark_instructions(struct builder *builder)
{
    const struct cf_code *code = builder->code;
    mark_leader(builder, 0);
    for (uint32_t offset = 0, next = 0; offset < code->length; offset = next) {
        const uint8_t opcode = code->bytes[offset];
        next = offset + cf_instruction_length(code->bytes, code->length, offset);
        if (next == offset && !cf_opcode_name(opcode))
            return CF_FAIL(builder->error, "unknown opcode %u at offset %u", opcode, offset);
        if (next == offset)
            return CF_FAIL(builder->error, "the %s at offset %u is malformed or cut short",
                           cf_opcode_name(opcode), offset);
        builder->marks[offset] |= INSTRUCTION;
        const enum cf_flow flow = cf_flow_at(code->bytes, offset);
        if (flow == CF_FLOW_NEXT && next < code->length)
            continue;
        builder->graph->has_subroutines |=
            flow == CF_FLOW_SUBROUTINE || opcode == OP_RET || opcode == OP_WIDE;
        if (!mark_successors(builder, offset, next))
            return false;
    }
    builder->marks[code->length] |= INSTRUCTION;
    return true;
}

static bool mark_handlers(struct builder *builder)
{
    for (uint32_t i = 0; i < builder->code->handler_count; i++) {
        const struct cf_handler handler = cf_handler_at(builder->code, i);
        if (!(builder->marks[handler.start] & builder->marks[handler.end] & INSTRUCTION))
            return CF_FAIL(builder->error, "the range of handler %u splits an instruction", i + 1);
        mark_leader(builder, handler.target);
        builder->marks[handler.target] |= HANDLER;
    }
    return true;
}

static bool cut_blocks(struct builder *builder)
{
    struct cf_graph *graph = builder->graph;
    struct cf_block *block = graph->blocks;
    for (uint32_t offset = 0; offset < builder->code->length; offset++) {
        const uint8_t marks = builder->marks[offset];
        if (marks & LEADER) {
            if (!(marks & INSTRUCTION))
                return CF_FAIL(builder->error,
                               "a branch or handler leads to offset %u, within an instruction",
                               offset);
            block = &graph->blocks[graph->block_count++];
            *block = (struct cf_block){.offset = offset, .handler_edge = CF_NONE};
        }
        block->length++;
        if (marks & INSTRUCTION) {
            block->instructions++;
            block->last = offset;
        }
    }
    return true;
}

static int compare_targets(const void *left, const void *right)
{
    return (int)((const struct cf_edge *)left)->to - (int)((const struct cf_edge *)right)->to;
}

static void join_block(const struct cf_code *code, struct cf_graph *graph, uint32_t from)
{
    struct cf_block *block = &graph->blocks[from];
    const uint32_t next = block->offset + block->length;
    const struct successors all = successors_of(code->bytes, block->last, next);
    struct cf_edge *edges = graph->edges + graph->edge_count;
    bool is_sorted = true;
    for (uint32_t i = 0; i < all.count; i++) {
        const uint32_t target = successor(&all, i);
        const uint32_t to = target == next ? from + 1 : cf_block_at(graph, target);
        edges[i] = (struct cf_edge){from, to, to <= from};
        is_sorted &= i == 0 || edges[i - 1].to <= to;
    }
    if (!is_sorted)
        qsort(edges, all.count, sizeof *edges, compare_targets);
    block->first_edge = graph->edge_count;
    for (uint32_t i = 0; i < all.count; i++) {
        if (i == 0 || edges[i].to != edges[block->edge_count - 1].to)
            edges[block->edge_count++] = edges[i];
    }
    graph->edge_count += block->edge_count;
}

static bool build(struct builder *builder)
{
    struct cf_graph *graph = builder->graph;
    if (!builder->marks)
        return CF_FAIL(builder->error, "out of memory");
    if (!mark_instructions(builder) || !mark_handlers(builder))
        return false;
    /* Each block may also fall into the next, and be a handler. */
    const size_t most_edges = builder->most_edges + 2 * (size_t)builder->leaders;
    graph->blocks = calloc(builder->leaders, sizeof *graph->blocks);
    graph->edges = malloc(most_edges * sizeof *graph->edges);
    if (!graph->blocks || !graph->edges)
        return CF_FAIL(builder->error, "out of memory");
    if (!cut_blocks(builder))
        return false;
    for (uint32_t i = 0; i < graph->block_count; i++)
        join_block(builder->code, graph, i);
    for (uint32_t i = 0; i < graph->block_count; i++) {
        if (builder->marks[graph->blocks[i].offset] & HANDLER) {
            graph->blocks[i].handler_edge = graph->edge_count;
            graph->edges[graph->edge_count++] = (struct cf_edge){CF_NONE, i, false};
        }
    }
    return true;
}

bool cf_graph_build(const struct cf_code *code, struct cf_graph *graph, struct cf_error *error)
{
    *graph = (struct cf_graph){0};
    if (!code->bytes)
        return CF_FAIL(error, "the method has no bytecode");
    struct builder builder = {code, graph, calloc(code->length + 1, 1), .error = error};
    const bool is_built = build(&builder);
    free(builder.marks);
    if (!is_built)
        cf_graph_free(graph);
    return is_built;
}

void cf_graph_free(struct cf_graph *graph)
{
    free(graph->edges);
    free(graph->blocks);
    *graph = (struct cf_graph){0};
}

uint32_t cf_block_at(const struct cf_graph *graph, uint32_t offset)
{
    uint32_t low = 0;
    for (uint32_t count = graph->block_count; count > 1; count -= count / 2) {
        if (graph->blocks[low + count / 2].offset <= offset)
            low += count / 2;
    }
    return low;
}

uint32_t cf_edge_to(const struct cf_graph *graph, uint32_t from, uint32_t target)
{
    const struct cf_block *block = &graph->blocks[from];
    uint32_t low = block->first_edge;
    for (uint32_t count = block->edge_count; count > 1; count -= count / 2) {
        if (graph->blocks[graph->edges[low + count / 2].to].offset <= target)
            low += count / 2;
    }
    return block->edge_count && graph->blocks[graph->edges[low].to].offset == target ? low
                                                                                     : CF_NONE;
}
