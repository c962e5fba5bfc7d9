/* The functions of a module: how each is entered and left. They follow class.h's conventions. */
#include "hosts/emvm/runtime/loader.h"
#include "hosts/emvm/runtime/throw.h"
#include "hosts/emvm/tiers/interpreter/interpreter.h"
#include "hosts/emvm/tiers/optimizer/probes.h"
#include "hosts/emvm/tiers/optimizer/translate.h"

#include <string.h>

/* Every function takes the thread and the method first. */
enum {
    FIRST_ARGUMENT = 2
};

static void add_attribute(struct unit *unit, const char *name)
{
    const unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(unit->function.value, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(unit->context, kind, 0));
}

static void begin_function(struct unit *unit, uint32_t argument_count)
{
    const uint32_t count = FIRST_ARGUMENT + argument_count;
    LLVMTypeRef parameters[count];
    for (uint32_t i = 0; i < count; i++)
        parameters[i] = unit->types[i < FIRST_ARGUMENT ? KIND_REF : KIND_LONG];
    LLVMValueRef item = LLVMAddFunction(
        unit->module, "", LLVMFunctionType(unit->types[KIND_LONG], parameters, count, false));
    unit->function = (struct function){.value = item, .thread = LLVMGetParam(item, 0)};
    add_attribute(unit, "nounwind");
    ir_enter(unit, ir_block(unit));
}

/* `allowance` is how far beyond the limit the frame may lie. */
static void require_stack(struct unit *unit, size_t allowance)
{
    const struct function *function = &unit->function;
    LLVMBasicBlockRef overflow = ir_block(unit);
    LLVMValueRef limit = POINTER_IN(unit, function->thread, thread, stack_limit, REGION_THREAD);
    LLVMValueRef depth = ir_offset(unit, function->frame, allowance);
    ir_expect(unit, LLVMBuildICmp(unit->builder, LLVMIntUGE, depth, limit, ""), overflow);
    ir_enter_cold(unit, overflow);
    CALL(unit, KIND_NONE, throw_stack_overflow, function->thread);
    LLVMBuildRet(unit->builder, ir_long(unit, 0));
    ir_enter_cold(unit, function->last_hot);
}

/* The thread can be stopped anywhere and its frames read, so these stores keep their order. */
static void link_frame(struct scope *scope)
{
    struct unit *unit = scope->unit;
    LLVMValueRef frame = unit->function.frame;
    LLVMValueRef top = MEMBER(unit, unit->function.thread, thread, top);
    LLVMValueRef caller = ir_load(unit, unit->types[KIND_REF], top, REGION_THREAD);
    LLVMSetVolatile(ir_store(unit, caller, MEMBER(unit, frame, frame, caller), REGION_THREAD),
                    true);
    LLVMSetVolatile(publish_site(scope), true);
    LLVMSetVolatile(ir_store(unit, frame, top, REGION_THREAD), true);
}

/* Starts a function that runs Java code, with its frame linked. */
static struct scope *open_frame(struct unit *unit, const struct outline *outline,
                                bool starts_in_loop, uint32_t pc)
{
    struct function *function = &unit->function;
    struct scope *scope = scope_create(unit, NULL, outline);
    scope->starts_in_loop = starts_in_loop;
    scope->pc = pc;
    begin_function(unit, starts_in_loop ? 1 : outline->method->argument_count);
    function->frame = ir_variable(
        unit, LLVMArrayType(unit->types[KIND_REF], sizeof(struct frame) / sizeof(void *)));
    function->result = ir_variable(unit, unit->types[KIND_LONG]);
    function->exit = ir_block(unit);
    function->top_weight = outline->has_profile ? (double)outline->top_count : 1;
    require_stack(unit, starts_in_loop ? STACK_FOR_MOVING : 0);
    link_frame(scope);
    if (outline->method->class->loader->can_unload)
        ir_keep_alive(unit, outline->method->class);
    return scope;
}

static LLVMValueRef close_frame(struct scope *scope)
{
    struct unit *unit = scope->unit;
    const struct function *function = &unit->function;
    if (scope->returned.block) {
        LLVMValueRef result = ir_join(unit, &scope->returned);
        if (result)
            ir_store(unit, ir_to_bits(unit, result), function->result, REGION_ANY);
        LLVMBuildBr(unit->builder, function->exit);
    }
    ir_enter(unit, function->exit);
    LLVMValueRef caller = POINTER_IN(unit, function->frame, frame, caller, REGION_THREAD);
    ir_store(unit, caller, MEMBER(unit, function->thread, thread, top), REGION_THREAD);
    LLVMBuildRet(unit->builder,
                 ir_load(unit, unit->types[KIND_LONG], function->result, REGION_ANY));
    return function->value;
}

static LLVMValueRef parameter(struct unit *unit, uint32_t index, enum kind kind)
{
    return ir_from_bits(unit, LLVMGetParam(unit->function.value, FIRST_ARGUMENT + index), kind);
}

LLVMValueRef write_method(struct unit *unit, const struct outline *outline)
{
    const struct method *method = outline->method;
    struct scope *scope = open_frame(unit, outline, false, 0);
    struct operand *arguments = TAKE(&unit->scratch, struct operand, method->argument_count + 1U);
    for (uint32_t i = 0; i < method->argument_count; i++)
        arguments[i] = unknown(parameter(unit, i, kind_of_letter(method->arguments[i])));
    arguments[0].is_not_null = !(method->flags & ACC_STATIC);
    probe_entry(scope);
    translate_method(scope, arguments);
    return close_frame(scope);
}

LLVMValueRef write_loop(struct unit *unit, const struct outline *outline, uint32_t pc)
{
    struct scope *scope = open_frame(unit, outline, true, pc);
    uint8_t *kinds = TAKE(&unit->scratch, uint8_t, outline->code->max_locals);
    LLVMValueRef slots = parameter(unit, 0, KIND_REF);
    outline_live_at(outline, pc, kinds);
    for (uint32_t slot = 0; slot < outline->code->max_locals; slot++) {
        if (!kinds[slot])
            continue;
        LLVMValueRef address = ir_offset(unit, slots, slot * sizeof(value));
        LLVMValueRef bits = ir_load(unit, unit->types[KIND_LONG], address, REGION_ANY);
        const bool is_this = slot == 0 && !(outline->method->flags & ACC_STATIC);
        bind_local(scope, slot, (struct operand){ir_from_bits(unit, bits, kinds[slot]), is_this});
    }
    translate_body(scope, pc);
    return close_frame(scope);
}

LLVMValueRef write_counting_entry(struct unit *unit, LLVMValueRef method, em_profile *profile)
{
    const uint32_t count = LLVMCountParams(method);
    LLVMValueRef arguments[count];
    begin_function(unit, count - FIRST_ARGUMENT);
    LLVMGetParams(unit->function.value, arguments);
    add_to_counter(unit, profile, em_trace_counter(unit->code->trace), ir_long(unit, 1));
    LLVMValueRef result = ir_call(unit, KIND_LONG, method, arguments, count);
    LLVMSetTailCall(result, true);
    LLVMBuildRet(unit->builder, result);
    return unit->function.value;
}
