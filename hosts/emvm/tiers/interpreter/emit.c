/* Adds instructions, and tracks the operand stack. After a fault it goes on, harmlessly. */
#include "hosts/emvm/tiers/interpreter/emit.h"

#include "hosts/emvm/base/memory.h"

#include <limits.h>

_Static_assert(OPERATION_COUNT <= UINT8_MAX + 1, "a draft keeps an operation in a byte");

void emit_fault(struct emitter *out, const char *fault)
{
    if (!out->fault)
        out->fault = fault;
}

static uint16_t home(const struct emitter *out, uint32_t place)
{
    return (uint16_t)(out->method->code->max_locals + place);
}

static uint8_t held_slots(const struct emitter *out)
{
    uint32_t held = 0;
    for (uint32_t place = 0; place < out->depth && place < CHAR_BIT; place++) {
        if (!out->stack[place].is_constant && out->stack[place].slot == home(out, place))
            held |= 1U << place;
    }
    return (uint8_t)held;
}

struct instruction *emit(struct emitter *out, enum operation operation, uint16_t a, uint16_t b,
                         uint16_t c)
{
    out->code = grow(out->code, out->count, &out->capacity, sizeof *out->code);
    out->code[out->count] = (struct instruction){.operation = (uint8_t)operation,
                                                 .held = out->uses ? held_slots(out) : 0,
                                                 .a = a,
                                                 .b = b,
                                                 .c = c,
                                                 .pc = (uint16_t)out->pc};
    out->last_has_result = false;
    return &out->code[out->count++];
}

static struct operand at_home(const struct emitter *out, uint32_t place)
{
    return (struct operand){.slot = home(out, place)};
}

static void push(struct emitter *out, struct operand operand, uint32_t size)
{
    if (out->depth + size > out->method->code->max_stack) {
        emit_fault(out, "the operand stack overflows");
        return;
    }
    for (uint32_t i = 0; i < size; i++, out->depth++)
        out->stack[out->depth] = i == 0 ? operand : at_home(out, out->depth);
}

static bool has(struct emitter *out, uint32_t size)
{
    if (out->depth < size)
        emit_fault(out, "the operand stack is empty");
    return out->depth >= size;
}

static void copy(struct emitter *out, uint16_t slot, struct operand from)
{
    if (from.is_constant)
        emit(out, DO_CONSTANT, slot, 0, 0)->constant = from.constant;
    else if (from.slot != slot)
        emit(out, DO_MOVE, slot, from.slot, 0);
}

static void bring_home(struct emitter *out, uint32_t place)
{
    copy(out, home(out, place), out->stack[place]);
    out->stack[place] = at_home(out, place);
}

struct instruction *emit_result(struct emitter *out, enum operation operation, uint32_t size,
                                uint16_t b, uint16_t c)
{
    struct instruction *instruction = emit(out, operation, home(out, out->depth), b, c);
    push(out, at_home(out, out->depth), size);
    out->last_has_result = size > 0;
    return instruction;
}

void stack_reset(struct emitter *out, uint32_t depth)
{
    out->depth = 0;
    out->last_has_result = false;
    push(out, at_home(out, 0), depth);
}

void stack_flush(struct emitter *out)
{
    for (uint32_t place = 0; place < out->depth; place++)
        bring_home(out, place);
}

void stack_push_constant(struct emitter *out, value constant, uint32_t size)
{
    push(out, (struct operand){.is_constant = true, .constant = constant}, size);
}

uint16_t stack_pop(struct emitter *out, uint32_t size)
{
    if (!has(out, size))
        return 0;
    out->depth -= size;
    if (out->stack[out->depth].is_constant)
        bring_home(out, out->depth);
    return out->stack[out->depth].slot;
}

uint16_t stack_peek(struct emitter *out)
{
    const uint16_t slot = stack_pop(out, 1);
    push(out, (struct operand){.slot = slot}, 1);
    return slot;
}

bool stack_pop_constant(struct emitter *out, uint32_t size, value *constant)
{
    if (!has(out, size) || !out->stack[out->depth - size].is_constant)
        return false;
    out->depth -= size;
    *constant = out->stack[out->depth].constant;
    return true;
}

void stack_duplicate(struct emitter *out, uint32_t size, uint32_t skipped)
{
    if (!has(out, size + skipped))
        return;
    if (skipped)
        stack_flush(out);
    const uint32_t top = out->depth;
    for (uint32_t i = 0; i < size; i++)
        push(out, out->stack[top - size + i], 1);
    if (!skipped || out->fault)
        return;
    const uint32_t bottom = top - size - skipped;
    for (uint32_t place = top; place-- > bottom;)
        copy(out, home(out, place + size), at_home(out, place));
    for (uint32_t i = 0; i < size; i++)
        copy(out, home(out, bottom + i), at_home(out, top + i));
    stack_reset(out, top + size);
}

void stack_swap(struct emitter *out)
{
    if (!has(out, 2))
        return;
    stack_flush(out);
    /* A frame has one slot more than its stack needs. */
    const uint32_t spare = out->depth;
    copy(out, home(out, spare), at_home(out, spare - 1));
    copy(out, home(out, spare - 1), at_home(out, spare - 2));
    copy(out, home(out, spare - 2), at_home(out, spare));
}

static uint16_t local_slot(struct emitter *out, uint32_t local, uint32_t size)
{
    if (local + size > out->method->code->max_locals)
        emit_fault(out, "there is no such local variable");
    else if (out->uses)
        out->uses[local] += out->use_weight;
    return (uint16_t)local;
}

void local_load(struct emitter *out, uint32_t local, uint32_t size)
{
    push(out, (struct operand){.slot = local_slot(out, local, size)}, size);
}

uint16_t local_release(struct emitter *out, uint32_t local, uint32_t size)
{
    out->changes_first_local |= local == 0;
    for (uint32_t place = 0; place < out->depth; place++) {
        if (!out->stack[place].is_constant && out->stack[place].slot == local)
            bring_home(out, place);
    }
    return local_slot(out, local, size);
}

void local_store(struct emitter *out, uint32_t local, uint32_t size)
{
    if (!has(out, size))
        return;
    out->depth -= size;
    const struct operand stored = out->stack[out->depth];
    const uint16_t slot = local_release(out, local, size);
    const uint16_t from = home(out, out->depth);
    if (out->last_has_result && !stored.is_constant && stored.slot == from &&
        out->code[out->count - 1].a == from)
        out->code[out->count - 1].a = slot;
    else
        copy(out, slot, stored);
    out->last_has_result = false;
}
