/* Translates a method block by block, and puts the counters on its edges.
 *
 * A block is translated once a path to it has given the depth of its stack. An edge is counted
 * in a block that it alone leaves or enters, or else in a stub after the last block. */
#include "hosts/classfile/opcodes.h"
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/runtime/loader.h"
#include "hosts/emvm/tiers/interpreter/emit.h"
#include "hosts/emvm/tiers/interpreter/interpreter.h"
#include "hosts/emvm/tiers/probes.h"

#include <inttypes.h>
#include <string.h>

enum {
    DEEPEST_LOOP = 5 /* that adds to the weight of a variable's use */
};

struct block_state {
    bool is_reached;
    bool is_done;
    bool is_loop_head;
    bool counts_its_edge; /* only one edge enters it, by a branch */
    uint32_t edge_count;  /* of those that enter it */
    uint32_t edge;        /* one of them */
    uint32_t loop_depth;
    uint32_t depth;
    uint32_t start; /* its first instruction */
};

struct jump {
    uint32_t instruction;
    uint32_t edge;
    bool is_counted;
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
    const uint32_t to = t->graph->edges[edge].to;
    reach(t, to, t->out.depth);
    t->blocks[to].counts_its_edge = t->blocks[to].edge_count == 1 && to > block + 1;
    t->jumps = grow(t->jumps, t->jump_count, &t->jump_capacity, sizeof *t->jumps);
    t->jumps[t->jump_count++] =
        (struct jump){t->out.count - 1, edge, t->blocks[to].counts_its_edge};
}

/* Counts an edge, and adds the jump that is to take it. False if there is nothing to count. */
static bool count_and_jump(struct translation *t, uint32_t key, uint32_t depth)
{
    const struct cf_edge *edge = &t->graph->edges[key];
    const uint32_t start = t->out.count;
    t->out.pc = t->graph->blocks[edge->to].offset;
    count_edge(t, key);
    if (t->out.count == start)
        return false;
    emit(&t->out, edge->backedge && depth == 0 ? DO_LOOP : DO_GOTO, 0, 0, 0);
    return true;
}

static void go_to(struct translation *t, uint32_t block, uint32_t target)
{
    const uint32_t key = cf_edge_to(t->graph, block, target);
    stack_flush(&t->out);
    if (!count_and_jump(t, key, t->out.depth))
        emit(&t->out, DO_GOTO, 0, 0, 0);
    aim(t, block, target);
    t->blocks[t->graph->edges[key].to].counts_its_edge = false;
    t->jumps[t->jump_count - 1].is_counted = true;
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
        go_to(t, block, cf_branch_target(code, out->pc));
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
    const uint32_t loops = t->blocks[block].loop_depth;
    t->out.use_weight = 1U << 2 * (loops < DEEPEST_LOOP ? loops : DEEPEST_LOOP);
    bool goes_on = true;
    for (; pc < end && !t->out.fault; pc += cf_instruction_length(code->bytes, code->length, pc)) {
        t->out.pc = pc;
        goes_on = translate_bytecode(t, block);
    }
    if (!goes_on || t->out.fault)
        return false;
    stack_flush(&t->out);
    if (t->blocks[block + 1].is_done) {
        go_to(t, block, end);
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
        if (t->blocks[block].counts_its_edge)
            count_edge(t, t->blocks[block].edge);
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
static uint32_t enter_by(struct translation *t, uint32_t key, bool is_counted)
{
    const struct block_state *target = &t->blocks[t->graph->edges[key].to];
    const uint32_t stub = t->out.count;
    t->out.code[target->start].is_target = true;
    if (is_counted || !count_and_jump(t, key, target->depth))
        return target->start;
    set_jump(&t->out, t->out.count - 1, target->start);
    t->out.code[stub].is_target = true;
    return stub;
}

static void place_landings(struct translation *t, struct landing *landings)
{
    const struct cf_code *code = t->out.method->code;
    for (uint32_t i = 0; i < code->handler_count; i++) {
        const uint32_t pc = cf_handler_at(code, i).target;
        const uint32_t edge = t->graph->blocks[cf_block_at(t->graph, pc)].handler_edge;
        landings[i] = (struct landing){pc, enter_by(t, edge, false)};
    }
}

static void survey_edges(struct translation *t)
{
    for (uint32_t key = 0; key < t->graph->edge_count; key++) {
        const struct cf_edge *edge = &t->graph->edges[key];
        t->blocks[edge->to].edge_count++;
        t->blocks[edge->to].edge = key;
        t->blocks[edge->to].is_loop_head |= edge->backedge;
        for (uint32_t i = edge->to; t->out.uses && edge->backedge && i <= edge->from; i++)
            t->blocks[i].loop_depth++;
    }
}

/* Leaves the instructions in t->out, or a fault. */
static bool translate_all(struct translation *t, const struct resumption *resumption,
                          struct landing *landings, struct cf_error *error)
{
    const struct cf_code *code = t->out.method->code;
    t->out.stack = allocate(code->max_stack * sizeof *t->out.stack);
    t->blocks = allocate(t->graph->block_count * sizeof *t->blocks);
    if (code->max_locals + code->max_stack > UINT16_MAX)
        emit_fault(&t->out, "its frame has more than 65,535 slots");
    if (code->max_locals < t->out.method->argument_slots)
        emit_fault(&t->out, "its arguments do not fit its local variables");
    survey_edges(t);
    translate_start(t, resumption);
    translate_blocks(t);
    if (t->out.fault || !t->out.code) {
        cf_explain(error, "%s, at offset %" PRIu32, t->out.fault, t->out.pc);
        return false;
    }
    for (const struct jump *jump = t->jumps; jump < t->jumps + t->jump_count; jump++)
        set_jump(&t->out, jump->instruction, enter_by(t, jump->edge, jump->is_counted));
    place_landings(t, landings);
    return true;
}

static void end_translation(struct translation *t)
{
    free(t->jumps);
    free(t->blocks);
    free(t->out.stack);
}

static struct program *make_program(const struct emitter *out, const struct resumption *resumption)
{
    struct method *method = out->method;
    uint32_t link_count = 0;
    for (uint32_t i = 0; i < out->count; i++)
        link_count += is_unresolved(out->code[i].operation);
    struct program *program = loader_allocate(
        method->class->loader,
        sizeof *program + out->count * sizeof(struct instruction) + link_count * sizeof(uint32_t));
    program->method = method;
    program->profiles = out->profiles;
    program->start_pc = resumption ? resumption->pc : 0;
    program->given_slots =
        resumption ? method->code->max_locals + resumption->stack_depth : method->argument_slots;
    program->frame_slots = method->code->max_locals + method->code->max_stack + 1U;
    program->stack_needed =
        (intptr_t)(program->frame_slots * sizeof(value)) - (resumption ? STACK_FOR_MOVING : 0);
    uint32_t *link = program->links = (uint32_t *)(void *)(program->code + out->count);
    for (uint32_t i = 0; i < out->count; i++) {
        if (is_unresolved(out->code[i].operation))
            *link++ = i;
        program->code[i] = out->code[i];
        program->code[i].label = operation_label(out->code[i].operation);
    }
    return program;
}

struct program *translate(struct method *method, const struct cf_graph *graph,
                          struct profiles *profiles, const struct resumption *resumption,
                          struct cf_error *error)
{
    struct translation t = {.out = {.method = method, .profiles = profiles}, .graph = graph};
    struct landing *landings =
        loader_allocate(method->class->loader, method->code->handler_count * sizeof *landings);
    struct program *program = NULL;
    if (translate_all(&t, resumption, landings, error)) {
        program = make_program(&t.out, resumption);
        program->landings = landings;
    }
    end_translation(&t);
    free(t.out.code);
    return program;
}

/* Counters apart, the program has the same instructions as the draft, in the same order. */
static void copy_resolutions(struct draft *draft, const struct program *program)
{
    const uint32_t *link = program->links;
    for (struct instruction *at = draft->code; at < draft->code + draft->count; at++) {
        if (!is_unresolved(at->operation))
            continue;
        const struct instruction *known = &program->code[*link++];
        at->operation = (uint8_t)label_operation(__atomic_load_n(&known->label, __ATOMIC_ACQUIRE));
        if (!is_unresolved(at->operation))
            at->constant = known->constant;
    }
}

static void list_loops(const struct translation *t, struct draft *draft)
{
    draft->loops = allocate(t->graph->block_count * sizeof *draft->loops);
    for (uint32_t i = 0; i < t->graph->block_count; i++) {
        const struct block_state *block = &t->blocks[i];
        if (block->is_loop_head && block->is_done && block->depth == 0) {
            draft->code[block->start].is_target = true;
            draft->loops[draft->loop_count++] =
                (struct landing){t->graph->blocks[i].offset, block->start};
        }
    }
}

bool draft_create(struct method *method, const struct cf_graph *graph, struct profiles *profiles,
                  struct draft *draft, struct cf_error *error)
{
    *draft = (struct draft){
        .landings = allocate(method->code->handler_count * sizeof *draft->landings),
        .uses = allocate(method->code->max_locals * sizeof *draft->uses),
    };
    struct translation t = {.out = {.method = method, .profiles = profiles, .uses = draft->uses},
                            .graph = graph};
    const bool is_sound = translate_all(&t, NULL, draft->landings, error);
    draft->code = t.out.code;
    draft->count = t.out.count;
    draft->changes_first_local = t.out.changes_first_local;
    if (is_sound)
        list_loops(&t, draft);
    else
        draft_free(draft);
    if (is_sound && method->program)
        copy_resolutions(draft, method->program);
    end_translation(&t);
    return is_sound;
}

void draft_free(struct draft *draft)
{
    free(draft->code);
    free(draft->landings);
    free(draft->loops);
    free(draft->uses);
}
