/* A translation under way: the instructions so far, and what is known of the operand stack.
 *
 * Each place on the stack has a home slot, but its value may still be in a local variable, in the
 * home of a deeper place, or a constant. At the end of a block every value is at home. */
#ifndef EMVM_INTERPRETER_EMIT_H
#define EMVM_INTERPRETER_EMIT_H

#include "hosts/emvm/tiers/interpreter/program.h"

struct operand {
    bool is_constant;
    uint16_t slot;
    value constant;
};

struct emitter {
    struct method *method;
    struct profiles *profiles;
    struct instruction *code;
    uint32_t count;
    uint32_t capacity;
    struct operand *stack;
    uint32_t depth;
    uint32_t pc;
    bool last_has_result; /* the last instruction's only effect on the frame is to set slot `a` */
    uint32_t *uses;       /* as in a draft, or NULL if no compiler will want them */
    uint32_t use_weight;
    bool changes_first_local;
    const char *fault; /* the first thing found wrong with the bytecode */
};

/* The result is valid until the next instruction is added. */
struct instruction *emit(struct emitter *out, enum operation operation, uint16_t a, uint16_t b,
                         uint16_t c);
/* Likewise, and pushes its result of `size` slots. */
struct instruction *emit_result(struct emitter *out, enum operation operation, uint32_t size,
                                uint16_t b, uint16_t c);
void emit_fault(struct emitter *out, const char *fault);

/* Starts a block, with this many values at home. */
void stack_reset(struct emitter *out, uint32_t depth);
/* Brings every value home. */
void stack_flush(struct emitter *out);
void stack_push_constant(struct emitter *out, value constant, uint32_t size);
/* Pops a value, and returns a slot that holds it. */
uint16_t stack_pop(struct emitter *out, uint32_t size);
uint16_t stack_peek(struct emitter *out);
/* Pops a value only if it is a constant. */
bool stack_pop_constant(struct emitter *out, uint32_t size, value *constant);
/* Copies the top `size` slots to under the `skipped` slots below them. */
void stack_duplicate(struct emitter *out, uint32_t size, uint32_t skipped);
void stack_swap(struct emitter *out);

void local_load(struct emitter *out, uint32_t local, uint32_t size);
void local_store(struct emitter *out, uint32_t local, uint32_t size);
/* Call it before a local variable changes. Returns its slot. */
uint16_t local_release(struct emitter *out, uint32_t local, uint32_t size);

/* Translates the bytecode at out->pc, which does not branch or jump. */
void emit_bytecode(struct emitter *out);

#endif
