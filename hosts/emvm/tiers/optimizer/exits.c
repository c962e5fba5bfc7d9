/* What has not happened yet. The optimiser leaves it out, and exits to the interpreter if it does
 * happen. Where it may not guess, the code links such an instruction each time that it runs it, and
 * is replaced if that is often. */
#include "hosts/emvm/classes/resolve.h"
#include "hosts/emvm/tiers/optimizer/runtime.h"
#include "hosts/emvm/tiers/optimizer/translate.h"

bool may_guess(const struct scope *scope, uint32_t pc)
{
    return scope->unit->guesses && !scope->outline->marks[pc].was_guessed_wrong;
}

static uint32_t slot_count(const struct scope *scope)
{
    return scope->outline->code->max_locals + scope->depth;
}

static LLVMValueRef slot_value(struct scope *scope, uint32_t slot, enum kind kind)
{
    const uint32_t max_locals = scope->outline->code->max_locals;
    if (slot >= max_locals)
        return scope->stack[slot - max_locals].value;
    if (scope->lasting[slot].value)
        return scope->lasting[slot].value;
    return ir_load(scope->unit, scope->unit->types[kind], variable_of(scope, slot, kind),
                   REGION_ANY);
}

/* Describes the scope's frame, and appends its values. Returns their new end. */
static LLVMValueRef *save_frame(struct scope *scope, struct exit_frame *frame, LLVMValueRef *values)
{
    struct unit *unit = scope->unit;
    uint8_t *kinds = TAKE(&unit->code->data, uint8_t, slot_count(scope));
    *frame = (struct exit_frame){site_of(scope), kinds, scope->depth, scope->lock != NULL};
    outline_live_at(scope->outline, scope->pc, kinds);
    for (uint32_t i = 0; i < scope->depth; i++)
        kinds[scope->outline->code->max_locals + i] = (uint8_t)ir_kind(unit, scope->stack[i].value);
    if (scope->lock)
        *values++ = ir_to_bits(unit, scope->lock);
    for (uint32_t slot = 0; slot < slot_count(scope); slot++) {
        if (kinds[slot])
            *values++ = ir_to_bits(unit, slot_value(scope, slot, kinds[slot]));
    }
    if (!scope->caller)
        return values;
    struct exit_frame *caller = TAKE(&unit->code->data, struct exit_frame, 1);
    frame->caller = caller;
    return save_frame(scope->caller, caller, values);
}

void exit_at(struct scope *scope, uint32_t pc, const char *wrong_guess)
{
    struct unit *unit = scope->unit;
    struct exit *exit = TAKE(&unit->code->data, struct exit, 1);
    *exit = (struct exit){unit->code, wrong_guess};
    size_t most = 2;
    for (const struct scope *at = scope; at; at = at->caller)
        most += 1 + slot_count(at);
    LLVMValueRef *arguments = TAKE(&unit->scratch, LLVMValueRef, most);
    arguments[0] = unit->function.thread;
    arguments[1] = ir_pointer(unit, exit);
    const uint32_t translating = scope->pc;
    scope->pc = pc;
    const LLVMValueRef *end = save_frame(scope, &exit->frame, arguments + 2);
    scope->pc = translating;
    LLVMTypeRef fixed[] = {unit->types[KIND_REF], unit->types[KIND_REF]};
    LLVMValueRef result = LLVMBuildCall2(
        unit->builder, LLVMFunctionType(unit->types[KIND_LONG], fixed, 2, true),
        ir_address(unit, (uintptr_t)runtime_exit), arguments, (unsigned)(end - arguments), "");
    ir_store(unit, result, unit->function.result, REGION_ANY);
    LLVMBuildBr(unit->builder, unit->function.exit);
}

void exit_unless(struct scope *scope, LLVMValueRef condition, uint32_t pc, const char *wrong_guess)
{
    LLVMBasicBlockRef failed = ir_block(scope->unit);
    ir_expect(scope->unit, condition, failed);
    LLVMBasicBlockRef next = ir_here(scope->unit);
    ir_enter_cold(scope->unit, failed);
    exit_at(scope, pc, wrong_guess);
    ir_enter_cold(scope->unit, next);
}

/* The thread that initialises a class may use it meanwhile. */
static bool may_use(struct scope *scope, const struct class *class)
{
    struct unit *unit = scope->unit;
    const enum class_state state = class ? class->state : CLASS_READY;
    if (state != CLASS_INITIALIZING || !may_guess(scope, scope->pc))
        return state == CLASS_READY;
    LLVMValueRef initializer =
        POINTER_IN(unit, ir_pointer(unit, class), class, initializer, REGION_CLASS);
    exit_unless(scope, ir_equal(unit, initializer, unit->function.thread), scope->pc,
                "a class that was being initialised is no longer");
    return true;
}

void *link_now(struct scope *scope)
{
    struct unit *unit = scope->unit;
    const uint8_t opcode = *instruction_of(scope);
    const struct class *pool = scope->method->class;
    const uint32_t index = constant_index(instruction_of(scope));
    void *entry = index < pool->file->constant_count ? pool->resolved[index] : NULL;
    if (entry && may_use(scope, class_to_initialize(opcode, entry)))
        return entry;
    /* A test of null resolves nothing, so such an instruction may have run. */
    const bool is_new = !entry && opcode != OP_CHECKCAST && opcode != OP_INSTANCEOF;
    if (is_new && scope->outline->block_counts[scope->block] > 0) {
        note_ignorance(scope);
    } else if (is_new && may_guess(scope, scope->pc)) {
        exit_at(scope, scope->pc, "an instruction that had never run was reached");
        scope->has_ended = true;
        return NULL;
    }
    if (unit->can_exit) {
        LLVMValueRef is_valid =
            ir_load_fresh(unit, ir_stored_type(unit, 'Z'), ir_pointer(unit, &unit->code->is_valid));
        exit_unless(scope, LLVMBuildIsNotNull(unit->builder, is_valid, ""), scope->pc, LATE_LINK);
    }
    return NULL;
}

LLVMValueRef link_at_run_time(struct scope *scope, LLVMValueRef receiver)
{
    struct unit *unit = scope->unit;
    LLVMValueRef linked =
        CALL(unit, KIND_REF, runtime_link, unit->function.thread, ir_pointer(unit, site_of(scope)),
             receiver ? receiver : ir_pointer(unit, NULL),
             ir_pointer(unit, unit->job->level > 0 ? unit->code : NULL));
    ir_expect(unit, LLVMBuildIsNotNull(unit->builder, linked, ""), unwinder(scope));
    return linked;
}
