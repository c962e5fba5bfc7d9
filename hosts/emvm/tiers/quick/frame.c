/* Where each slot is, and the code that enters and leaves a frame. */
#include "hosts/classfile/opcodes.h"
#include "hosts/emvm/base/descriptor.h"
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/runtime/loader.h"
#include "hosts/emvm/runtime/throw.h"
#include "hosts/emvm/tiers/quick/writer.h"

enum {
    ARGUMENT_REGISTERS = 4, /* after those of the thread and the method */
    /* A variable that is used less often does not repay the saving of a register. */
    LEAST_USES = 3,
    /* A leaf does not check the stack's depth, so its frame must be small. */
    MOST_LEAF_SLOTS = 32
};

/* None of them passes a Java argument, so a call needs no shuffle. */
static const uint8_t stack_registers[STACK_REGISTERS] = {RSI, RDI, R10, R11};

struct place home_of(const struct body *body, uint32_t slot)
{
    return in_memory(RSP, body->slots_offset + slot * sizeof(value));
}

struct place place_of(const struct body *body, uint32_t slot)
{
    if (slot >= body->max_locals) {
        const uint32_t depth = slot - body->max_locals;
        return depth < STACK_REGISTERS ? in_register(stack_registers[depth]) : home_of(body, slot);
    }
    for (uint32_t i = 0; i < body->local_count; i++) {
        if (body->locals[i] == slot)
            return in_register(body->local_registers[i]);
    }
    return home_of(body, slot);
}

static bool must_be_saved(uint8_t reg)
{
    return reg == RBX || reg == RBP || reg >= R12;
}

static void choose_locals(struct body *body, const struct draft *draft)
{
    static const uint8_t registers[LOCAL_REGISTERS] = {R8, RBX, RBP, R12, R13, R14};
    for (const uint8_t *reg = registers + !body->is_leaf; reg < registers + LOCAL_REGISTERS;
         reg++) {
        uint32_t best = 0;
        uint32_t most = 0;
        for (uint32_t slot = 0; slot < body->max_locals; slot++) {
            if (draft->uses[slot] > most && !place_of(body, slot).is_register) {
                best = slot;
                most = draft->uses[slot];
            }
        }
        if (most < (must_be_saved(*reg) ? LEAST_USES : 1))
            return;
        body->locals[body->local_count] = (uint16_t)best;
        body->local_registers[body->local_count++] = *reg;
    }
}

/* Returns their number. */
static uint32_t list_saved(const struct body *body, uint8_t saved[LOCAL_REGISTERS + 1])
{
    uint32_t count = 0;
    if (must_be_saved(body->thread))
        saved[count++] = body->thread;
    for (uint32_t i = 0; i < body->local_count; i++) {
        if (must_be_saved(body->local_registers[i]))
            saved[count++] = body->local_registers[i];
    }
    return count;
}

static bool needs_memory(const struct body *body, const struct draft *draft)
{
    const struct cf_code *code = body->code->method->code;
    for (uint32_t slot = 0; slot < body->max_locals; slot++) {
        if (draft->uses[slot] && !place_of(body, slot).is_register)
            return true;
    }
    /* A swap uses one slot more than the stack has. */
    return !body->is_leaf || code->max_stack >= STACK_REGISTERS;
}

void plan_frame(struct body *body, const struct draft *draft)
{
    const struct method *method = body->code->method;
    const uint32_t slots = method->code->max_locals + method->code->max_stack + 1U;
    uint32_t most_arguments = ARGUMENT_REGISTERS;
    body->max_locals = method->code->max_locals;
    body->is_leaf = slots <= MOST_LEAF_SLOTS && !(method->flags & ACC_SYNCHRONIZED) &&
                    !method->class->loader->can_unload;
    for (const struct instruction *at = draft->code; at < draft->code + draft->count; at++) {
        const bool is_call = at->operation >= DO_CALL_STATIC && at->operation <= DO_CALL_ITABLE;
        if (is_call || at->operation == DO_RESOLVE) {
            body->is_leaf = false;
            most_arguments = at->c > most_arguments ? at->c : most_arguments;
        }
    }
    body->thread = body->is_leaf ? R9 : R15;
    choose_locals(body, draft);
    body->frame_offset = (most_arguments - ARGUMENT_REGISTERS) * (uint32_t)sizeof(value);
    body->slots_offset =
        body->is_leaf ? 0 : body->frame_offset + (uint32_t)sizeof(struct machine_frame);
    uint8_t saved[LOCAL_REGISTERS + 1];
    const size_t pushed = (list_saved(body, saved) + 1) * sizeof(value);
    if (needs_memory(body, draft))
        body->frame_size =
            (uint32_t)(round_up(body->slots_offset + slots * sizeof(value) + pushed, 16) - pushed);
}

/* Returns the distance from RSP to the return address. */
static uint32_t make_frame(struct writer *w)
{
    uint8_t saved[LOCAL_REGISTERS + 1];
    const uint32_t count = list_saved(w->body, saved);
    for (uint32_t i = 0; i < count; i++)
        x86_push(&w->a, saved[i]);
    if (w->body->frame_size)
        x86_alu_number(&w->a, ALU_SUB, X_64, in_register(RSP), (int32_t)w->body->frame_size);
    return w->body->frame_size + count * (uint32_t)sizeof(value);
}

/* The thread is in RDI and the method in RSI. */
static void link_frame(struct writer *w)
{
    struct assembler *a = &w->a;
    const struct method *method = w->body->code->method;
    x86_load(a, X_64, w->body->thread, in_register(RDI));
    if (w->body->is_leaf)
        return;
    x86_store(a, IN_FRAME(w, site.method), RSI);
    x86_store_number(a, X_64, IN_FRAME(w, site.inlined_into), 0);
    x86_store_number(a, 0, IN_FRAME(w, site.pc), 0);
    x86(a, X_64 | X_LEA, RAX, IN_FRAME(w, site));
    x86_store(a, IN_FRAME(w, frame.site), RAX);
    x86_load(a, X_64, RAX, IN_THREAD(w, top));
    x86_store(a, IN_FRAME(w, frame.caller), RAX);
    x86(a, X_64 | X_LEA, RAX, IN_FRAME(w, frame));
    x86_store(a, IN_THREAD(w, top), RAX);
    if (method->class->loader->can_unload) {
        x86_load_address(a, RAX, method->class);
        x86_store(a, IN_FRAME(w, class), RAX);
    }
    if (method->flags & ACC_SYNCHRONIZED)
        x86_store_number(a, X_64, IN_FRAME(w, locked), 0);
}

static void set_local(struct writer *w, uint32_t slot, struct place from)
{
    const struct place to = slot_place(w, slot);
    if (!to.is_register && !w->body->frame_size)
        return; /* it is never read */
    const uint8_t reg = from.is_register ? from.base : to.is_register ? to.base : RAX;
    x86_load(&w->a, X_64, reg, from);
    x86_store(&w->a, to, reg);
}

static void take_arguments(struct writer *w, uint32_t return_address)
{
    static const uint8_t registers[ARGUMENT_REGISTERS] = {RDX, RCX, R8, R9};
    const struct method *method = w->body->code->method;
    /* R8 may be a variable's too, so what it brings is taken first. */
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0, slot = 0; i < method->argument_count; i++) {
            const struct place from =
                i < ARGUMENT_REGISTERS
                    ? in_register(registers[i])
                    : in_memory(RSP, return_address + (1 + i - ARGUMENT_REGISTERS) * sizeof(value));
            if (is_in(from, R8) == (round == 0))
                set_local(w, slot, from);
            slot += type_slots(method->arguments[i]);
        }
    }
}

void write_entry(struct writer *w, x86_label overflow)
{
    if (!w->body->is_leaf) {
        x86(&w->a, X_64 | X_LEA, RAX, in_memory(RSP, -(size_t)w->body->frame_size));
        x86_alu(&w->a, ALU_CMP, X_64, RAX, in_memory(RDI, offsetof(struct thread, stack_limit)));
        x86_jump(&w->a, IF_BELOW, overflow);
    }
    take_arguments(w, make_frame(w));
    link_frame(w);
}

void write_overflow(struct writer *w)
{
    x86_load_number(&w->a, RAX, (uintptr_t)throw_stack_overflow);
    x86(&w->a, X_INDIRECT, INDIRECT_JUMP, in_register(RAX));
}

/* As struct osr_entry has it: the variables are at RDX. */
void write_loop_entry(struct writer *w, const struct landing *loop)
{
    make_frame(w);
    for (uint32_t slot = 0; slot < w->body->max_locals; slot++)
        set_local(w, slot, in_memory(RDX, slot * sizeof(value)));
    link_frame(w);
    x86_jump(&w->a, ALWAYS, loop->instruction);
}

static void release_method_lock(struct writer *w)
{
    struct assembler *a = &w->a;
    x86_store(a, IN_FRAME(w, result), RAX);
    x86_load(a, X_64, RDX, IN_FRAME(w, locked));
    x86_test(a, X_64, in_register(RDX));
    const uint32_t if_none = x86_skip(a, IF_EQUAL);
    swap_lock(w, RDX, false);
    const uint32_t if_released = x86_skip(a, IF_EQUAL);
    x86_load_number(a, RAX, REQUEST_UNLOCK);
    x86_call(a, w->slow_door);
    x86_land(a, if_none);
    x86_land(a, if_released);
    x86_load(a, X_64, RAX, IN_FRAME(w, result));
}

void write_exit(struct writer *w)
{
    struct assembler *a = &w->a;
    if (w->body->code->method->flags & ACC_SYNCHRONIZED)
        release_method_lock(w);
    if (!w->body->is_leaf) {
        x86_load(a, X_64, RCX, IN_FRAME(w, frame.caller));
        x86_store(a, IN_THREAD(w, top), RCX);
    }
    if (w->body->frame_size)
        x86_alu_number(a, ALU_ADD, X_64, in_register(RSP), (int32_t)w->body->frame_size);
    uint8_t saved[LOCAL_REGISTERS + 1];
    for (uint32_t i = list_saved(w->body, saved); i-- > 0;)
        x86_pop(a, saved[i]);
    x86_byte(a, X_RET);
}
