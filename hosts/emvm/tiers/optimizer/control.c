/* Branches, switches and returns. Each edge of the graph is counted, weighed or left out here. */
#include "hosts/emvm/tiers/optimizer/probes.h"
#include "hosts/emvm/tiers/optimizer/translate.h"

static uint32_t key_of(const struct scope *scope, uint32_t pc)
{
    return cf_edge_to(&scope->outline->graph, scope->block, pc);
}

/* The profile saw this block choose its way, and never saw the block at `pc` run. */
static bool is_left_out(const struct scope *scope, uint32_t pc)
{
    const struct outline *outline = scope->outline;
    const struct cf_block *block = &outline->graph.blocks[scope->block];
    uint64_t choices = 0;
    for (uint32_t i = 0; i < block->edge_count; i++)
        choices += outline->edge_counts[block->first_edge + i];
    return choices > 0 && outline->block_counts[cf_block_at(&outline->graph, pc)] == 0 &&
           may_guess(scope, pc);
}

/* Leaves the loop once a later step has code for it. */
static void look_for_better_code(struct scope *scope, uint32_t pc)
{
    struct unit *unit = scope->unit;
    LLVMTypeRef type = ir_stored_type(unit, 'B');
    LLVMValueRef best =
        ir_load_fresh(unit, type, ir_pointer(unit, &scope->outline->marks[pc].loop_level));
    LLVMValueRef own = LLVMConstInt(type, unit->job->level, false);
    exit_unless(scope, LLVMBuildICmp(unit->builder, LLVMIntULE, best, own, ""), pc, NULL);
}

static void take_edge(struct scope *scope, uint32_t pc)
{
    const struct cf_graph *graph = &scope->outline->graph;
    const uint32_t key = key_of(scope, pc);
    if (is_left_out(scope, pc)) {
        exit_at(scope, pc, "a branch that the profile never saw was taken");
        return;
    }
    probe_edge(scope, key);
    if (graph->edges[key].backedge && probes_can_promote(scope->unit) && !graph->has_subroutines)
        look_for_better_code(scope, pc);
    LLVMBuildBr(scope->unit->builder, reach_block(scope, graph->edges[key].to));
}

void go_to(struct scope *scope, uint32_t pc)
{
    take_edge(scope, pc);
    scope->has_ended = true;
}

/* Where a branch to `pc` must go. The builder stays where it is. */
static LLVMBasicBlockRef edge_to(struct scope *scope, uint32_t pc)
{
    struct unit *unit = scope->unit;
    if (!probes_can_promote(unit) && !is_left_out(scope, pc))
        return reach_block(scope, cf_block_at(&scope->outline->graph, pc));
    LLVMBasicBlockRef from = ir_here(unit);
    LLVMBasicBlockRef edge = ir_block(unit);
    (pc <= next_pc(scope->outline->code, scope->pc) ? ir_enter : ir_enter_cold)(unit, edge);
    take_edge(scope, pc);
    ir_enter_cold(unit, from);
    return edge;
}

static LLVMValueRef pop_condition(struct scope *scope, uint8_t opcode)
{
    static const LLVMIntPredicate tests[] = {LLVMIntEQ,  LLVMIntNE,  LLVMIntSLT,
                                             LLVMIntSGE, LLVMIntSGT, LLVMIntSLE};
    struct unit *unit = scope->unit;
    const enum kind kind = opcode >= OP_IF_ACMPEQ ? KIND_REF : KIND_INT;
    const bool has_two = opcode >= OP_IF_ICMPEQ && opcode <= OP_IF_ACMPNE;
    LLVMValueRef right = has_two ? pop(scope, kind) : LLVMConstNull(unit->types[kind]);
    LLVMValueRef left = pop(scope, kind);
    const int test = opcode >= OP_IFNULL ? opcode - OP_IFNULL : (opcode - OP_IFEQ) % 6;
    return LLVMBuildICmp(unit->builder, tests[test], left, right, "");
}

void translate_branch(struct scope *scope, uint8_t opcode)
{
    const struct outline *outline = scope->outline;
    const uint32_t target = cf_branch_target(outline->code->bytes, scope->pc);
    const uint32_t next = next_pc(outline->code, scope->pc);
    LLVMValueRef condition = pop_condition(scope, opcode);
    LLVMBasicBlockRef taken = edge_to(scope, target);
    LLVMBasicBlockRef not_taken = edge_to(scope, next);
    LLVMValueRef branch = LLVMBuildCondBr(scope->unit->builder, condition, taken, not_taken);
    const uint64_t counts[] = {outline->edge_counts[key_of(scope, target)],
                               outline->edge_counts[key_of(scope, next)]};
    if (outline->has_profile)
        ir_weigh(scope->unit, branch, counts, 2);
    scope->has_ended = true;
}

void translate_switch(struct scope *scope)
{
    struct unit *unit = scope->unit;
    const struct outline *outline = scope->outline;
    const struct cf_block *block = &outline->graph.blocks[scope->block];
    const struct cf_switch table = cf_switch_at(outline->code->bytes, scope->pc);
    LLVMValueRef selector = pop(scope, KIND_INT);
    /* Cases with one target share an edge, and its count. The default comes first. */
    LLVMBasicBlockRef *edges = TAKE(&unit->scratch, LLVMBasicBlockRef, block->edge_count);
    uint32_t *sharers = TAKE(&unit->scratch, uint32_t, block->edge_count);
    uint32_t *edge_of_case = TAKE(&unit->scratch, uint32_t, table.count + 1);
    uint64_t *counts = TAKE(&unit->scratch, uint64_t, table.count + 1);
    for (uint32_t i = 0; i <= table.count; i++) {
        const uint32_t target = i == 0 ? table.default_target : cf_switch_target(&table, i - 1);
        edge_of_case[i] = key_of(scope, target) - block->first_edge;
        if (sharers[edge_of_case[i]]++ == 0)
            edges[edge_of_case[i]] = edge_to(scope, target);
    }
    LLVMValueRef branch =
        LLVMBuildSwitch(unit->builder, selector, edges[edge_of_case[0]], table.count);
    for (uint32_t i = 0; i <= table.count; i++) {
        counts[i] =
            outline->edge_counts[block->first_edge + edge_of_case[i]] / sharers[edge_of_case[i]];
        if (i > 0)
            LLVMAddCase(branch, ir_int(unit, cf_switch_value(&table, i - 1)),
                        edges[edge_of_case[i]]);
    }
    if (outline->has_profile)
        ir_weigh(unit, branch, counts, table.count + 1);
    scope->has_ended = true;
}

/* A return address is the index of the block that has the jsr, in the guise of a reference. */
void translate_jsr(struct scope *scope)
{
    push(scope, ir_address(scope->unit, scope->block));
    go_to(scope, cf_branch_target(scope->outline->code->bytes, scope->pc));
}

void translate_ret(struct scope *scope, uint32_t slot)
{
    struct unit *unit = scope->unit;
    const struct outline *outline = scope->outline;
    LLVMValueRef caller = ir_to_bits(unit, get_local(scope, slot, KIND_REF).value);
    LLVMValueRef branch = LLVMBuildSwitch(unit->builder, caller, unit->function.exit, 0);
    for (uint32_t i = 0; i + 1 < outline->graph.block_count; i++) {
        if (cf_flow_at(outline->code->bytes, outline->graph.blocks[i].last) != CF_FLOW_SUBROUTINE)
            continue;
        LLVMBasicBlockRef edge = ir_block(unit);
        LLVMAddCase(branch, ir_long(unit, i), edge);
        ir_enter_cold(unit, edge);
        probe_edge(scope, cf_edge_to(&outline->graph, i, outline->graph.blocks[i + 1].offset));
        LLVMBuildBr(unit->builder, reach_block(scope, i + 1));
    }
    scope->has_ended = true;
}

/* Whoever sees the object after its constructor must see these fields set. */
static bool sets_final_fields(const struct method *method)
{
    const struct class *class = method->class;
    for (uint32_t i = 0; *method->name == '<' && i < class->field_count; i++) {
        if ((class->fields[i].flags & (ACC_FINAL | ACC_STATIC)) == ACC_FINAL)
            return true;
    }
    return false;
}

void translate_return(struct scope *scope, uint8_t opcode)
{
    const char type = scope->method->result;
    const enum kind kind = kind_of_letter(type);
    struct operand result = pop_operand(scope, kind);
    if (kind == KIND_INT)
        result.value = ir_widen(scope->unit, ir_narrow(scope->unit, result.value, type), type);
    scope->unit->is_malformed |= kind != kind_of_letter("IJFDLV"[opcode - OP_IRETURN]);
    if (sets_final_fields(scope->method))
        order_stores(scope->unit);
    if (scope->lock)
        unlock_object(scope, scope->lock, scope->caller ? unwinder(scope->caller) : NULL);
    if (!scope->returned.block)
        scope->result = result;
    scope->result.is_not_null &= result.is_not_null;
    if (scope->result.exact != result.exact)
        scope->result.exact = NULL;
    ir_arrive(scope->unit, &scope->returned, result.value);
    scope->has_ended = true;
}
