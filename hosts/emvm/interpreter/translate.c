/* Translates a method block by block, and puts the counters on its edges.
 *
 * A block is translated once a path to it has given the depth of its stack. A jump whose edge
 * counts goes by way of a stub after the last block. */
#include "hosts/classfile/opcodes.h"
#include "hosts/emvm/interpreter.h"
#include "hosts/emvm/interpreter/emit.h"
#include "hosts/emvm/loader.h"
#include "hosts/emvm/manager.h"
#include "hosts/emvm/memory.h"

#include <inttypes.h>
#include <string.h>

struct block_state {
    bool is_reached;
    bool is_done;
    uint32_t depth;
    uint32_t start; /* its first instruction */
};

struct jump {
    uint32_t instruction;
    uint32_t edge;
};

struct translation {
    struct emitter out;
    const struct cf_graph *graph;
    struct block_state *blocks;
    struct jump *jumps;
    uint32_t jump_count;
    uint32_t jump_capacity;
};

static void count(struct translation *t, enum event event, uint32_t key)
{
    struct probe probes[MAX_PROBES];
    const uint32_t probe_count = profiles_probes(t->out.profiles, event, key, probes);
    for (uint32_t i = 0; i < probe_count; i++) {
        if (probes[i].is_plain) {
            emit(&t->out, DO_COUNT, 0, 0, 0)->pointer = probes[i].counter;
        } else {
            struct probe *kept = loader_allocate(t->out.method->class->loader, sizeof *kept);
            *kept = probes[i];
            emit(&t->out, DO_PROBE, 0, 0, 0)->pointer = kept;
        }
    }
}

static void count_edge(struct translation *t, uint32_t edge)
{
    count(t, t->graph->edges[edge].backedge ? EVENT_BACKEDGE : EVENT_EDGE, edge);
}

static void reach(struct translation *t, uint32_t block, uint32_t depth)
{
    struct block_state *state = &t->blocks[block];
    if (state->is_reached && state->depth != depth)
        emit_fault(&t->out, "two paths give the operand stack different depths");
    state->is_reached = true;
    state->depth = depth;
}

/* Makes the last instruction jump from a block to an offset in the bytecode. */
static void aim(struct translation *t, uint32_t block, uint32_t target)
{
    const uint32_t edge = cf_edge_to(t->graph, block, target);
    reach(t, t->graph->edges[edge].to, t->out.depth);
    t->jumps = grow(t->jumps, t->jump_count, &t->jump_capacity, sizeof *t->jumps);
    t->jumps[t->jump_count++] = (struct jump){t->out.count - 1, edge};
}

static void emit_branch(struct emitter *out, uint8_t opcode)
{
    enum operation operation = DO_IF_EQ;
    value constant = {0};
    uint16_t y = 0;
    if (opcode >= OP_IFNULL) {
        operation = opcode == OP_IFNULL ? DO_IF_NULL : DO_IF_NOT_NULL;
    } else if (opcode >= OP_IF_ACMPEQ) {
        operation = opcode == OP_IF_ACMPEQ ? DO_IF_SAME : DO_IF_NOT_SAME;
        y = stack_pop(out, 1);
    } else {
        operation += 2 * ((uint32_t)(opcode - OP_IFEQ) % (OP_IF_ICMPEQ - OP_IFEQ));
        if (opcode < OP_IF_ICMPEQ || stack_pop_constant(out, 1, &constant))
            operation++;
        else
            y = stack_pop(out, 1);
    }
    const uint16_t x = stack_pop(out, 1);
    stack_flush(out);
    emit(out, operation, 0, x, y)->number = constant.i;
}

/* The switch is followed by a jump for each case, and then by one for the default. */
static void emit_switch(struct translation *t, uint32_t block)
{
    struct emitter *out = &t->out;
    const struct cf_switch table = cf_switch_at(out->method->code->bytes, out->pc);
    const uint16_t x = stack_pop(out, 1);
    stack_flush(out);
    emit(out, table.is_table ? DO_TABLE_SWITCH : DO_LOOKUP_SWITCH, 0, x, (uint16_t)table.count)
        ->number = table.low;
    for (uint32_t i = 0; i < table.count; i++) {
        emit(out, DO_GOTO, 0, 0, 0)->number = cf_switch_value(&table, i);
        aim(t, block, cf_switch_target(&table, i));
    }
    emit(out, DO_GOTO, 0, 0, 0);
    aim(t, block, table.default_target);
}

/* Translates the bytecode at out.pc, and says whether control can go on to the next. */
static bool translate_bytecode(struct translation *t, uint32_t block)
{
    struct emitter *out = &t->out;
    const uint8_t *code = out->method->code->bytes;
    const enum cf_flow flow = cf_flow_at(code, out->pc);
    switch (flow) {
    case CF_FLOW_BRANCH:
        emit_branch(out, code[out->pc]);
        aim(t, block, cf_branch_target(code, out->pc));
        return true;
    case CF_FLOW_JUMP:
        stack_flush(out);
        emit(out, DO_GOTO, 0, 0, 0);
        aim(t, block, cf_branch_target(code, out->pc));
        return false;
    case CF_FLOW_SUBROUTINE:
        stack_flush(out);
        emit_result(out, DO_JSR, 1, 0, 0);
        aim(t, block, cf_branch_target(code, out->pc));
        stack_pop(out, 1);
        return true;
    case CF_FLOW_SWITCH:
        emit_switch(t, block);
        return false;
    default:
        emit_bytecode(out);
        return flow == CF_FLOW_NEXT;
    }
}

/* Translates the rest of a block, and says whether the next block must be translated next. */
static bool translate_from(struct translation *t, uint32_t block, uint32_t pc)
{
    const struct cf_code *code = t->out.method->code;
    const uint32_t end = t->graph->blocks[block].offset + t->graph->blocks[block].length;
    bool goes_on = true;
    for (; pc < end && !t->out.fault; pc += cf_instruction_length(code->bytes, code->length, pc)) {
        t->out.pc = pc;
        goes_on = translate_bytecode(t, block);
    }
    if (!goes_on || t->out.fault)
        return false;
    stack_flush(&t->out);
    if (t->blocks[block + 1].is_done) {
        emit(&t->out, DO_GOTO, 0, 0, 0);
        aim(t, block, end);
        return false;
    }
    count_edge(t, cf_edge_to(t->graph, block, end));
    reach(t, block + 1, t->out.depth);
    return true;
}

static void translate_run(struct translation *t, uint32_t block)
{
    for (bool goes_on = true; goes_on; block++) {
        t->blocks[block].is_done = true;
        t->blocks[block].start = t->out.count;
        stack_reset(&t->out, t->blocks[block].depth);
        count(t, EVENT_BLOCK, block);
        goes_on = translate_from(t, block, t->graph->blocks[block].offset);
    }
}

static void translate_start(struct translation *t, const struct resumption *resumption)
{
    if (resumption) {
        const uint32_t block = cf_block_at(t->graph, resumption->pc);
        stack_reset(&t->out, resumption->stack_depth);
        if (translate_from(t, block, resumption->pc))
            translate_run(t, block + 1);
        return;
    }
    if (t->out.method->flags & ACC_SYNCHRONIZED)
        emit(&t->out, DO_LOCK_METHOD, 0, 0, 0);
    count(t, EVENT_ENTRY, 0);
    reach(t, 0, 0);
}

static void translate_blocks(struct translation *t)
{
    for (uint32_t i = 0; i < t->graph->block_count; i++) {
        if (t->graph->blocks[i].handler_edge != CF_NONE)
            reach(t, i, 1);
    }
    for (bool again = true; again;) {
        again = false;
        for (uint32_t i = 0; i < t->graph->block_count && !t->out.fault; i++) {
            if (t->blocks[i].is_reached && !t->blocks[i].is_done) {
                translate_run(t, i);
                again = true;
            }
        }
    }
}

static void set_jump(struct emitter *out, uint32_t from, uint32_t to)
{
    out->code[from].jump = ((int32_t)to - (int32_t)from) * (int32_t)sizeof(struct instruction);
}

/* The instruction at which to take an edge. */
static uint32_t enter_by(struct translation *t, uint32_t key)
{
    const struct cf_edge *edge = &t->graph->edges[key];
    const struct block_state *target = &t->blocks[edge->to];
    const uint32_t stub = t->out.count;
    t->out.pc = t->graph->blocks[edge->to].offset;
    count_edge(t, key);
    if (t->out.count == stub)
        return target->start;
    emit(&t->out, edge->backedge && target->depth == 0 ? DO_LOOP : DO_GOTO, 0, 0, 0);
    set_jump(&t->out, t->out.count - 1, target->start);
    return stub;
}

static struct landing *place_landings(struct translation *t)
{
    const struct method *method = t->out.method;
    struct landing *landings =
        loader_allocate(method->class->loader, method->code->handler_count * sizeof *landings);
    for (uint32_t i = 0; i < method->code->handler_count; i++) {
        const uint32_t pc = cf_handler_at(method->code, i).target;
        const uint32_t edge = t->graph->blocks[cf_block_at(t->graph, pc)].handler_edge;
        landings[i] = (struct landing){pc, enter_by(t, edge)};
    }
    return landings;
}

static struct program *finish(struct translation *t, const struct resumption *resumption)
{
    struct method *method = t->out.method;
    for (uint32_t i = 0; i < t->jump_count; i++)
        set_jump(&t->out, t->jumps[i].instruction, enter_by(t, t->jumps[i].edge));
    struct landing *landings = place_landings(t);
    const size_t size = t->out.count * sizeof(struct instruction);
    struct program *program = loader_allocate(method->class->loader, sizeof *program + size);
    program->method = method;
    program->profiles = t->out.profiles;
    program->start_pc = resumption ? resumption->pc : 0;
    program->given_slots =
        resumption ? method->code->max_locals + resumption->stack_depth : method->argument_slots;
    program->frame_slots = method->code->max_locals + method->code->max_stack + 1U;
    program->stack_needed =
        (intptr_t)(program->frame_slots * sizeof(value)) - (resumption ? STACK_FOR_MOVING : 0);
    program->landings = landings;
    for (uint32_t i = 0; i < t->out.count; i++)
        program->code[i] = t->out.code[i];
    return program;
}

struct program *translate(struct method *method, const struct cf_graph *graph,
                          struct profiles *profiles, const struct resumption *resumption,
                          struct cf_error *error)
{
    const struct cf_code *code = method->code;
    struct translation t = {.out = {.method = method, .profiles = profiles}, .graph = graph};
    t.out.stack = allocate(code->max_stack * sizeof *t.out.stack);
    t.blocks = allocate(graph->block_count * sizeof *t.blocks);
    if (code->max_locals + code->max_stack > UINT16_MAX)
        emit_fault(&t.out, "its frame has more than 65,535 slots");
    if (code->max_locals < method->argument_slots)
        emit_fault(&t.out, "its arguments do not fit its local variables");
    translate_start(&t, resumption);
    translate_blocks(&t);
    struct program *program = t.out.fault ? NULL : finish(&t, resumption);
    if (!program)
        cf_explain(error, "%s, at offset %" PRIu32, t.out.fault, t.out.pc);
    free(t.jumps);
    free(t.blocks);
    free(t.out.stack);
    free(t.out.code);
    return program;
}
