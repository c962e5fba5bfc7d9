/* Throwing and catching. A thrown exception is in thread->exception, and the code branches to an
 * unwinder, which leads to a handler, to the unwinder of the call that was inlined, or out. */
#include "hosts/emvm/classes/resolve.h"
#include "hosts/emvm/tiers/optimizer/probes.h"
#include "hosts/emvm/tiers/optimizer/runtime.h"
#include "hosts/emvm/tiers/optimizer/translate.h"

static LLVMValueRef exception_address(struct unit *unit)
{
    return MEMBER(unit, unit->function.thread, thread, exception);
}

/* Where an exception goes that the method does not catch. */
static LLVMBasicBlockRef way_out(struct scope *scope)
{
    struct unit *unit = scope->unit;
    if (scope->unwound)
        return scope->unwound;
    LLVMBasicBlockRef outer = scope->caller ? unwinder(scope->caller) : unit->function.exit;
    scope->unwound = scope->lock ? ir_block(unit) : outer;
    if (scope->lock) {
        ir_enter_cold(unit, scope->unwound);
        unlock_object(scope, scope->lock, NULL);
        LLVMBuildBr(unit->builder, outer);
    }
    return scope->unwound;
}

static void enter_handler(struct scope *scope, uint32_t block)
{
    const struct outline *outline = scope->outline;
    const uint32_t pc = outline->graph.blocks[block].offset;
    if (outline->has_profile && outline->block_counts[block] == 0 && may_guess(scope, pc)) {
        exit_at(scope, pc, "a handler that the profile never saw caught an exception");
        return;
    }
    probe_edge(scope, outline->graph.blocks[block].handler_edge);
    LLVMBuildBr(scope->unit->builder, reach_block(scope, block));
}

static LLVMBasicBlockRef landing(struct scope *scope, uint32_t pc)
{
    struct unit *unit = scope->unit;
    const uint32_t index = cf_block_at(&scope->outline->graph, pc);
    struct block *block = &scope->blocks[index];
    if (block->landing)
        return block->landing;
    block->landing = ir_block(unit);
    ir_enter_cold(unit, block->landing);
    struct operand exception =
        unknown(ir_load(unit, unit->types[KIND_REF], exception_address(unit), REGION_THREAD));
    ir_store(unit, ir_pointer(unit, NULL), exception_address(unit), REGION_THREAD);
    /* The instruction that may throw is still being translated, with its own stack. */
    struct operand *stack = scope->stack;
    const uint32_t depth = scope->depth;
    scope->stack = &exception;
    scope->depth = scope->outline->code->max_stack > 0;
    enter_handler(scope, index);
    scope->stack = stack;
    scope->depth = depth;
    return block->landing;
}

static bool covers(struct cf_handler handler, uint32_t pc)
{
    return pc >= handler.start && pc < handler.end;
}

static bool is_first_with_its_target(const struct cf_code *code, uint32_t index, uint32_t pc)
{
    for (uint32_t i = 0; i < index; i++) {
        const struct cf_handler earlier = cf_handler_at(code, i);
        if (covers(earlier, pc) && earlier.target == cf_handler_at(code, index).target)
            return false;
    }
    return true;
}

static LLVMBasicBlockRef write_unwinder(struct scope *scope)
{
    struct unit *unit = scope->unit;
    const struct cf_code *code = scope->outline->code;
    LLVMBasicBlockRef start = way_out(scope);
    LLVMValueRef choice = NULL;
    for (uint32_t i = 0; i < code->handler_count; i++) {
        const struct cf_handler handler = cf_handler_at(code, i);
        if (!covers(handler, scope->pc) || !is_first_with_its_target(code, i, scope->pc))
            continue;
        if (!choice && handler.catch_type == 0)
            return landing(scope, handler.target);
        if (!choice) {
            start = ir_block(unit);
            ir_enter_cold(unit, start);
            LLVMValueRef target = CALL(unit, KIND_INT, resolve_handler, unit->function.thread,
                                       ir_pointer(unit, scope->method), ir_int(unit, scope->pc));
            choice = LLVMBuildSwitch(unit->builder, target, scope->unwound, 1);
        }
        LLVMAddCase(choice, ir_int(unit, handler.target), landing(scope, handler.target));
    }
    return start;
}

/* The handlers' bounds cut the bytecode into stretches, and each stretch has one unwinder. */
LLVMBasicBlockRef unwinder(struct scope *scope)
{
    const struct cf_code *code = scope->outline->code;
    uint32_t stretch = 0;
    for (uint32_t i = 0; i < code->handler_count; i++) {
        const struct cf_handler handler = cf_handler_at(code, i);
        stretch += (uint32_t)(handler.start <= scope->pc) + (uint32_t)(handler.end <= scope->pc);
    }
    if (!scope->unwinders[stretch]) {
        LLVMBasicBlockRef here = ir_here(scope->unit);
        scope->unwinders[stretch] = write_unwinder(scope);
        ir_enter_cold(scope->unit, here);
    }
    return scope->unwinders[stretch];
}

void check_exception(struct scope *scope)
{
    struct unit *unit = scope->unit;
    LLVMValueRef exception =
        ir_load(unit, unit->types[KIND_REF], exception_address(unit), REGION_THREAD);
    ir_expect(unit, LLVMBuildIsNull(unit->builder, exception, ""), unwinder(scope));
}

void require(struct scope *scope, LLVMValueRef condition, uintptr_t thrower, LLVMValueRef first,
             LLVMValueRef second)
{
    struct unit *unit = scope->unit;
    if (LLVMIsAConstantInt(condition) && !LLVMIsNull(condition))
        return;
    LLVMBasicBlockRef failed = ir_block(unit);
    ir_expect(unit, condition, failed);
    LLVMBasicBlockRef next = ir_here(unit);
    ir_enter_cold(unit, failed);
    LLVMValueRef arguments[] = {unit->function.thread, ir_pointer(unit, site_of(scope)), first,
                                second};
    ir_call(unit, KIND_NONE, ir_address(unit, thrower), arguments, second ? 4 : first ? 3 : 2);
    LLVMBuildBr(unit->builder, unwinder(scope));
    ir_enter_cold(unit, next);
}

void require_not_null(struct scope *scope, struct operand *operand)
{
    if (operand->is_not_null)
        return;
    require(scope, LLVMBuildIsNotNull(scope->unit->builder, operand->value, ""),
            (uintptr_t)runtime_throw_null, NULL, NULL);
    operand->is_not_null = true;
    learn_not_null(scope, operand->value);
}

LLVMValueRef pop_not_null(struct scope *scope)
{
    struct operand operand = pop_operand(scope, KIND_REF);
    require_not_null(scope, &operand);
    return operand.value;
}

void translate_throw(struct scope *scope)
{
    struct unit *unit = scope->unit;
    LLVMValueRef exception = pop_not_null(scope);
    publish_site(scope);
    ir_store(unit, exception, exception_address(unit), REGION_THREAD);
    LLVMBuildBr(unit->builder, unwinder(scope));
    scope->has_ended = true;
}
