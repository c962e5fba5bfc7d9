#include "hosts/emvm/tiers/optimizer/scope.h"

#include <string.h>

const struct outline *outline_of(struct unit *unit, struct method *method)
{
    struct outline *outline = unit->outlines;
    while (outline && outline->method != method)
        outline = outline->next;
    if (!outline && (outline = outline_create(&unit->scratch, unit->job, method))) {
        outline->next = unit->outlines;
        unit->outlines = outline;
    }
    return outline;
}

struct scope *scope_create(struct unit *unit, struct scope *caller, const struct outline *outline)
{
    const struct cf_code *code = outline->code;
    struct pool *pool = &unit->scratch;
    struct scope *scope = TAKE(pool, struct scope, 1);
    *scope = (struct scope){
        .unit = unit,
        .caller = caller,
        .method = outline->method,
        .outline = outline,
        .scale = 1,
        .blocks = TAKE(pool, struct block, outline->graph.block_count),
        .variables = TAKE(pool, LLVMValueRef, (size_t)(code->max_locals + code->max_stack) * KINDS),
        .lasting = TAKE(pool, struct operand, code->max_locals),
        .locals = TAKE(pool, struct operand, code->max_locals),
        .stack = TAKE(pool, struct operand, code->max_stack),
        .unwinders = TAKE(pool, LLVMBasicBlockRef, 2 * (size_t)code->handler_count + 1),
    };
    return scope;
}

const char *descriptor_at(const struct scope *scope)
{
    struct cf_reference reference;
    if (cf_reference_at(scope->method->class->file, constant_index(instruction_of(scope)),
                        &reference) &&
        *reference.descriptor)
        return reference.descriptor;
    scope->unit->is_malformed = true;
    return "I";
}

const struct site *site_of(struct scope *scope)
{
    if (!scope->site || scope->site->pc != scope->pc) {
        struct site *site = TAKE(&scope->unit->code->data, struct site, 1);
        *site =
            (struct site){scope->method, scope->caller ? site_of(scope->caller) : NULL, scope->pc};
        scope->site = site;
    }
    return scope->site;
}

LLVMValueRef publish_site(struct scope *scope)
{
    struct unit *unit = scope->unit;
    return ir_store(unit, ir_pointer(unit, site_of(scope)),
                    MEMBER(unit, unit->function.frame, frame, site), REGION_THREAD);
}

static void push_slot(struct scope *scope, struct operand operand)
{
    if (scope->depth < scope->outline->code->max_stack)
        scope->stack[scope->depth++] = operand;
    else
        scope->unit->is_malformed = true;
}

static struct operand pop_slot(struct scope *scope)
{
    if (scope->depth > 0)
        return scope->stack[--scope->depth];
    scope->unit->is_malformed = true;
    return unknown(NULL);
}

void push_operand(struct scope *scope, struct operand operand)
{
    if (operand.value)
        push_slot(scope, operand);
    if (is_wide(ir_kind(scope->unit, operand.value)))
        push_slot(scope, unknown(NULL));
}

void push(struct scope *scope, LLVMValueRef item)
{
    push_operand(scope, unknown(item));
}

struct operand pop_operand(struct scope *scope, enum kind kind)
{
    if (kind == KIND_NONE)
        return unknown(NULL);
    if (is_wide(kind))
        pop_slot(scope);
    const struct operand operand = pop_slot(scope);
    if (ir_kind(scope->unit, operand.value) == kind)
        return operand;
    scope->unit->is_malformed = true;
    return unknown(LLVMGetUndef(scope->unit->types[kind]));
}

LLVMValueRef pop(struct scope *scope, enum kind kind)
{
    return pop_operand(scope, kind).value;
}

void translate_shuffle(struct scope *scope, uint8_t opcode)
{
    /* How many slots each takes, and which it puts back, counted from the top. */
    static const struct {
        uint8_t taken;
        const char *put;
    } shuffles[] = {{1, ""},     {2, ""},      {1, "00"},     {2, "010"}, {3, "0210"},
                    {2, "1010"}, {3, "10210"}, {4, "103210"}, {2, "01"}};
    struct operand taken[4] = {0};
    for (uint32_t i = 0; i < shuffles[opcode - OP_POP].taken; i++)
        taken[i] = pop_slot(scope);
    for (const char *put = shuffles[opcode - OP_POP].put; *put; put++)
        push_slot(scope, taken[*put - '0']);
}

LLVMValueRef variable_of(struct scope *scope, uint32_t slot, enum kind kind)
{
    LLVMValueRef *variable = &scope->variables[slot * KINDS + kind];
    if (!*variable)
        *variable = ir_variable(scope->unit, scope->unit->types[kind]);
    return *variable;
}

static LLVMValueRef load_slot(struct scope *scope, uint32_t slot, enum kind kind)
{
    return ir_load(scope->unit, scope->unit->types[kind], variable_of(scope, slot, kind),
                   REGION_ANY);
}

static void store_slot(struct scope *scope, uint32_t slot, LLVMValueRef item)
{
    ir_store(scope->unit, item, variable_of(scope, slot, ir_kind(scope->unit, item)), REGION_ANY);
}

struct operand get_local(struct scope *scope, uint32_t slot, enum kind kind)
{
    struct operand *local = &scope->locals[slot];
    if (ir_kind(scope->unit, local->value) != kind)
        local->value = load_slot(scope, slot, kind);
    return *local;
}

void set_local(struct scope *scope, uint32_t slot, struct operand operand)
{
    store_slot(scope, slot, operand.value);
    scope->locals[slot] = operand;
    /* Whatever reads a variable that is set in one place has been through that place. */
    if (scope->outline->writes[slot] == 1 && slot >= scope->method->argument_slots &&
        !scope->starts_in_loop)
        scope->lasting[slot] = (struct operand){NULL, operand.is_not_null, operand.exact};
}

void bind_local(struct scope *scope, uint32_t slot, struct operand operand)
{
    if (scope->outline->writes[slot] == 0)
        scope->lasting[slot] = operand;
    else
        store_slot(scope, slot, operand.value);
}

void learn_not_null(struct scope *scope, LLVMValueRef item)
{
    for (uint32_t i = 0; i < scope->outline->code->max_locals; i++)
        scope->locals[i].is_not_null |= scope->locals[i].value == item;
    for (uint32_t i = 0; i < scope->depth; i++)
        scope->stack[i].is_not_null |= scope->stack[i].value == item;
}

LLVMBasicBlockRef reach_block(struct scope *scope, uint32_t block)
{
    struct unit *unit = scope->unit;
    struct block *target = &scope->blocks[block];
    if (!target->start) {
        target->start = ir_block(unit);
        target->depth = scope->depth;
        target->stack = TAKE(&unit->scratch, uint8_t, scope->depth);
        if (block < scope->first_pending)
            scope->first_pending = block;
    }
    unit->is_malformed |= target->depth != scope->depth;
    for (uint32_t i = 0; i < scope->depth && i < target->depth; i++) {
        target->stack[i] = (uint8_t)ir_kind(unit, scope->stack[i].value);
        if (target->stack[i])
            store_slot(scope, scope->outline->code->max_locals + i, scope->stack[i].value);
    }
    return target->start;
}

static void note_turns(const struct scope *scope)
{
    const struct scope *root = scope;
    while (root->caller)
        root = root->caller;
    const double turns = scope->scale * (double)scope->outline->block_counts[scope->block] /
                         (double)(root->outline->entries + 1);
    if (turns > scope->unit->most_turns)
        scope->unit->most_turns = turns;
}

bool enter_next_block(struct scope *scope)
{
    const struct outline *outline = scope->outline;
    const uint32_t max_locals = outline->code->max_locals;
    for (; scope->first_pending < outline->graph.block_count; scope->first_pending++) {
        struct block *block = &scope->blocks[scope->first_pending];
        if (!block->start || block->is_translated)
            continue;
        block->is_translated = true;
        ir_enter(scope->unit, block->start);
        scope->block = scope->first_pending;
        scope->pc = outline->graph.blocks[scope->block].offset;
        scope->has_ended = false;
        note_turns(scope);
        scope->depth = block->depth;
        memcpy(scope->locals, scope->lasting, max_locals * sizeof *scope->locals);
        for (uint32_t i = 0; i < block->depth; i++)
            scope->stack[i] =
                unknown(block->stack[i] ? load_slot(scope, max_locals + i, block->stack[i]) : NULL);
        return true;
    }
    return false;
}
