/* The translation of one method's bytecode, as the function itself or inlined into it.
 *
 * Each slot of the frame has one LLVM variable for each kind that it holds. Within a block, the
 * operand stack is a list of LLVM values; between blocks it is in its slots' variables. Local
 * variables are stored as soon as they are set, so a handler finds them. Malformed bytecode sets
 * unit->is_malformed, and gets values of the right type that mean nothing. */
#ifndef EMVM_OPTIMIZER_SCOPE_H
#define EMVM_OPTIMIZER_SCOPE_H

#include "hosts/emvm/runtime/thread.h"
#include "hosts/emvm/tiers/optimizer/ir.h"

/* A value, and what is known of it. */
struct operand {
    LLVMValueRef value;
    bool is_not_null;
    struct class *exact; /* its class unless it is null, if that is known */
};

struct block {
    LLVMBasicBlockRef start;   /* NULL until something leads to it */
    LLVMBasicBlockRef landing; /* where exceptions enter it */
    uint8_t *stack;            /* the kinds that it starts with */
    uint32_t depth;
    bool is_translated;
};

struct scope {
    struct unit *unit;
    struct scope *caller; /* which it is inlined into; that stays at the call meanwhile */
    struct method *method;
    const struct outline *outline;
    bool starts_in_loop;
    double scale;      /* from its profile's counts to those of the function */
    LLVMValueRef lock; /* the object that a synchronized method has locked */

    struct block *blocks;
    uint32_t first_pending;  /* no block before this one waits to be translated */
    LLVMValueRef *variables; /* by slot and kind */
    struct operand *lasting; /* by local variable: what holds throughout the method */
    struct operand *locals;  /* and what holds at this point of the block */
    struct operand *stack;
    uint32_t depth;
    uint32_t block;
    uint32_t pc;
    bool has_ended;          /* nothing more of the block can be reached */
    const struct site *site; /* the last that was made */

    LLVMBasicBlockRef *unwinders; /* see exceptions.c */
    LLVMBasicBlockRef unwound;
    struct junction returned;
    struct operand result; /* what is known of every value that it returns */
};

/* NULL if the method is malformed. */
const struct outline *outline_of(struct unit *unit, struct method *method);
struct scope *scope_create(struct unit *unit, struct scope *caller, const struct outline *outline);

static inline const uint8_t *instruction_of(const struct scope *scope)
{
    return scope->outline->code->bytes + scope->pc;
}

static inline struct operand unknown(LLVMValueRef item)
{
    return (struct operand){item};
}

/* Of the instruction's field or method. */
const char *descriptor_at(const struct scope *scope);

/* Lasts as long as the code. */
const struct site *site_of(struct scope *scope);

/* Puts the site in the frame, for a call that can throw. Returns the store. */
LLVMValueRef publish_site(struct scope *scope);

/* A long or a double takes two slots. A NULL value, the result of a void method, takes none. */
void push(struct scope *scope, LLVMValueRef item);
void push_operand(struct scope *scope, struct operand operand);
LLVMValueRef pop(struct scope *scope, enum kind kind);
struct operand pop_operand(struct scope *scope, enum kind kind);

/* From pop to swap. */
void translate_shuffle(struct scope *scope, uint8_t opcode);

LLVMValueRef variable_of(struct scope *scope, uint32_t slot, enum kind kind);
struct operand get_local(struct scope *scope, uint32_t slot, enum kind kind);
void set_local(struct scope *scope, uint32_t slot, struct operand operand);

/* Gives a local variable the value that it has as the scope starts. */
void bind_local(struct scope *scope, uint32_t slot, struct operand operand);

/* From here to the end of the block, every copy of the value is known not to be null. */
void learn_not_null(struct scope *scope, LLVMValueRef item);

/* Saves the operand stack for a jump to a block, which is then due to be translated. */
LLVMBasicBlockRef reach_block(struct scope *scope, uint32_t block);

/* Starts on the first block that is due. False if there is none. */
bool enter_next_block(struct scope *scope);

#endif
