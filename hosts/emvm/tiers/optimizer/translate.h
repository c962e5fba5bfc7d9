/* From bytecode to LLVM's instructions: the one translation that both steps use. A translate_
 * function takes the instruction at scope->pc, and leaves the builder where the next one goes. */
#ifndef EMVM_OPTIMIZER_TRANSLATE_H
#define EMVM_OPTIMIZER_TRANSLATE_H

#include "hosts/emvm/tiers/optimizer/scope.h"

/* translate.c */

/* Translates from the block at `pc` on, with the local variables bound. */
void translate_body(struct scope *scope, uint32_t pc);

/* Binds the arguments, takes a synchronized method's lock, and translates the whole method. */
void translate_method(struct scope *scope, const struct operand *arguments);

/* functions.c: each adds a function to the module. */

LLVMValueRef write_method(struct unit *unit, const struct outline *outline);
LLVMValueRef write_loop(struct unit *unit, const struct outline *outline, uint32_t pc);
LLVMValueRef write_counting_entry(struct unit *unit, LLVMValueRef method, em_profile *profile);

/* arithmetic.c */

void translate_arithmetic(struct scope *scope, uint8_t opcode);
void translate_conversion(struct scope *scope, uint8_t opcode);
void translate_comparison(struct scope *scope, uint8_t opcode);

/* control.c */

void translate_branch(struct scope *scope, uint8_t opcode);
void translate_switch(struct scope *scope);
void translate_jsr(struct scope *scope);
void translate_ret(struct scope *scope, uint32_t slot);
void translate_return(struct scope *scope, uint8_t opcode);

/* Ends the block with a jump to the one at `pc`. */
void go_to(struct scope *scope, uint32_t pc);

/* exceptions.c */

/* Where to go, from this instruction, with thread->exception set. */
LLVMBasicBlockRef unwinder(struct scope *scope);

/* Goes on only if nothing has been thrown. */
void check_exception(struct scope *scope);

/* Goes on only if the condition holds. Otherwise it calls one of runtime.h's throwing functions,
 * with the thread, the site and up to two more arguments. */
void require(struct scope *scope, LLVMValueRef condition, uintptr_t thrower, LLVMValueRef first,
             LLVMValueRef second);
void require_not_null(struct scope *scope, struct operand *operand);
LLVMValueRef pop_not_null(struct scope *scope);

void translate_throw(struct scope *scope);

/* exits.c */

/* Whether code may be left out, on the guess that what has not happened at `pc` never will. */
bool may_guess(const struct scope *scope, uint32_t pc);

/* Ends the LLVM block by handing the rest of the function, from `pc`, to runtime_exit. */
void exit_at(struct scope *scope, uint32_t pc, const char *wrong_guess);

/* Exits so if the condition fails, and otherwise goes on. */
void exit_unless(struct scope *scope, LLVMValueRef condition, uint32_t pc, const char *wrong_guess);

/* What the instruction's constant has been resolved to, if code may use that as it is. Otherwise
 * NULL, and the block may have ended with an exit. Call it before popping. */
void *link_now(struct scope *scope);

/* A call of runtime_link. `receiver` may be NULL. */
LLVMValueRef link_at_run_time(struct scope *scope, LLVMValueRef receiver);

/* fields.c */

void translate_constant(struct scope *scope);
void translate_field(struct scope *scope, uint8_t opcode);
void translate_element(struct scope *scope, uint8_t opcode);
LLVMValueRef length_of(struct unit *unit, LLVMValueRef array);

/* objects.c */

void translate_new(struct scope *scope);
void translate_new_array(struct scope *scope, uint8_t opcode);
void translate_new_multi_array(struct scope *scope);
void translate_type_test(struct scope *scope, uint8_t opcode);
void require_storable(struct scope *scope, LLVMValueRef array, struct operand element);
LLVMValueRef class_of(struct unit *unit, LLVMValueRef object);

/* No earlier store may be seen after a later one: it comes before an object can be published. */
void order_stores(struct unit *unit);

/* monitors.c: on failure, the code goes to `thrown`; with NULL it goes on. */

void lock_object(struct scope *scope, LLVMValueRef object, LLVMBasicBlockRef thrown);
void unlock_object(struct scope *scope, LLVMValueRef object, LLVMBasicBlockRef thrown);

/* calls.c */

void translate_call(struct scope *scope, uint8_t opcode);

/* inline.c */

/* Inlines the call if that pays. `share` is how much of the site's calls go to this target.
 * If the callee never returns, the scope's block has ended. */
bool try_inlining(struct scope *scope, struct method *target, const struct operand *arguments,
                  double share, struct operand *result);

/* Tells the EM what became of the call at hand. With no `refusal` it is inlined. */
void name_callee(const struct scope *scope, struct method *callee, const char *refusal);

/* This run has not yet shown what the instruction does. That matters if it is hot. */
void note_ignorance(const struct scope *scope);

/* intrinsics.c */

/* Writes a library method as a few instructions, if it is one that the compiler knows. */
bool try_intrinsic(struct scope *scope, const struct method *target,
                   const struct operand *arguments, struct operand *result);

/* Unsafe's volatile loads and stores, and its swaps, at an object and an offset. */
bool is_atomic_access(const struct method *target);
LLVMValueRef write_atomic_access(struct unit *unit, const struct method *target,
                                 const struct operand *arguments);

#endif
