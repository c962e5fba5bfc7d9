/* The template for calls, by class.h's conventions. */
#include "hosts/classfile/class.h"
#include "hosts/classfile/opcodes.h"
#include "hosts/emvm/base/descriptor.h"
#include "hosts/emvm/tiers/quick/writer.h"

#include <string.h>

void unwind_if(struct writer *w, enum condition condition)
{
    const struct cf_code *code = w->body->code->method->code;
    bool is_covered = false;
    for (uint32_t i = 0; i < code->handler_count && !is_covered; i++) {
        const struct cf_handler handler = cf_handler_at(code, i);
        is_covered = w->at->pc >= handler.start && w->at->pc < handler.end;
    }
    x86_jump(&w->a, condition, is_covered ? slow_path(w) : w->exit);
}

/* From the class in RAX to the method in RAX. */
static void search_itable(struct writer *w, const struct method *declared)
{
    struct assembler *a = &w->a;
    const x86_label again = x86_labels(a, 1);
    x86_load(a, X_64, RAX,
             in_memory(RAX, offsetof(struct class, itable) + declared->index * sizeof(void *)));
    x86_load_address(a, RCX, declared);
    x86_bind(a, again);
    x86_alu(a, ALU_CMP, X_64, RCX, in_memory(RAX, offsetof(struct itable_entry, declared)));
    const uint32_t if_found = x86_skip(a, IF_EQUAL);
    x86_load(a, X_64, RAX, in_memory(RAX, offsetof(struct itable_entry, next)));
    x86_test(a, X_64, in_register(RAX));
    x86_jump(a, IF_NOT_EQUAL, again);
    x86_jump(a, ALWAYS, slow_path(w));
    x86_land(a, if_found);
    x86_load(a, X_64, RAX, in_memory(RAX, offsetof(struct itable_entry, target)));
    resume_here(w);
}

/* Checks the receiver. Returns whether the method to run is in RAX, and not the one declared. */
static bool dispatch(struct writer *w, const struct method *declared)
{
    const enum operation operation = w->at->operation;
    if (operation == DO_CALL_STATIC)
        return false;
    const uint8_t receiver = read_object(w, w->at->b, RAX);
    if (operation == DO_CALL_DIRECT)
        return false;
    x86_load(&w->a, X_64, RAX, IN_OBJECT(receiver, class));
    if (operation == DO_CALL_ITABLE)
        search_itable(w, declared);
    else
        x86_load(&w->a, X_64, RAX,
                 in_memory(RAX, offsetof(struct class, vtable) + declared->index * sizeof(void *)));
    return true;
}

static void pass_arguments(struct writer *w, const struct method *declared)
{
    static const uint8_t registers[] = {RDX, RCX, R8, R9};
    const uint16_t *slot = w->at->call->slots + declared->argument_slots;
    for (uint32_t i = declared->argument_count; i-- > 0;) {
        slot -= type_slots(declared->arguments[i]);
        if (i < sizeof registers)
            x86_load(&w->a, X_64, registers[i], slot_place(w, *slot));
        else
            x86_store(&w->a, in_memory(RSP, (i - sizeof registers) * sizeof(value)),
                      read_slot(w, *slot, RCX));
    }
}

/* Moves what waits on the operand stack out of the registers that a call clobbers, or back. */
static void move_held(struct writer *w, uint32_t opcode)
{
    for (uint32_t depth = 0; depth < STACK_REGISTERS; depth++) {
        const uint32_t slot = w->body->max_locals + depth;
        if (w->at->held >> depth & 1)
            x86(&w->a, X_64 | opcode, slot_place(w, slot).base, home_of(w->body, slot));
    }
}

/* By the instruction's descriptor: a method that takes any arguments may have another. */
static bool has_result(const struct writer *w)
{
    const struct method *method = w->body->code->method;
    struct cf_reference callee;
    cf_reference_at(method->class->file, cf_u2(method->code->bytes + w->at->pc + 1), &callee);
    return strcmp(callee.descriptor + strlen(callee.descriptor) - 2, ")V") != 0;
}

static void call_entry_point(struct writer *w, const struct method *declared, bool is_in_rax)
{
    struct assembler *a = &w->a;
    move_held(w, X_STORE);
    pass_arguments(w, declared);
    if (is_in_rax)
        x86_load(a, X_64, RSI, in_register(RAX));
    else
        x86_load_address(a, RSI, declared);
    x86_load(a, X_64, RDI, in_register(w->body->thread));
    x86_store_number(a, 0, IN_FRAME(w, site.pc), w->at->pc);
    x86(a, X_INDIRECT, INDIRECT_CALL, in_memory(RSI, offsetof(struct method, entry)));
    x86_test(a, X_64, IN_THREAD(w, exception));
    unwind_if(w, IF_NOT_EQUAL);
    move_held(w, X_LOAD);
    if (has_result(w))
        set_slot(w, w->at->a, RAX);
}

/* The receiver has been checked, so the template never takes its slow path. */
static void write_in_line(struct writer *w, const struct instruction *body)
{
    const struct instruction *call = w->at;
    w->at = body;
    if (body->operation != DO_RETURN)
        write_template(w);
    w->at = call;
}

void write_call(struct writer *w)
{
    struct assembler *a = &w->a;
    const struct method *declared = w->at->call->method;
    const bool is_in_rax = dispatch(w, declared);
    struct instruction body;
    if (!w->body->inlines || !reduce_call(w->at, &body)) {
        call_entry_point(w, declared, is_in_rax);
        return;
    }
    const x86_label done = x86_labels(a, 2);
    const x86_label not_overridden = done + 1;
    if (is_in_rax) {
        const uint64_t not_null = w->not_null;
        x86_load_address(a, RCX, declared);
        x86_alu(a, ALU_CMP, X_64, RCX, in_register(RAX));
        x86_jump(a, IF_EQUAL, not_overridden);
        call_entry_point(w, declared, true);
        x86_jump(a, ALWAYS, done);
        w->not_null = not_null;
    }
    x86_bind(a, not_overridden);
    write_in_line(w, &body);
    x86_bind(a, done);
}
