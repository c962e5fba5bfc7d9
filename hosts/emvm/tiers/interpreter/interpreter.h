/* The interpreter, as other code sees it. */
#ifndef EMVM_INTERPRETER_H
#define EMVM_INTERPRETER_H

#include "hosts/emvm/runtime/class.h"

/* A running method that moves to another tier gets a second C frame, which may lie this far beyond
 * the stack's limit. If the move itself overflowed, the method's handlers would be skipped. */
enum {
    STACK_FOR_MOVING = 32 << 10
};

void interpreter_start(void);

/* The entry point of every method that has no machine code, from before its first run. */
value interpreter_entry(struct thread *thread, struct method *method, ...);

/* Calls any method, with its arguments laid out as in a frame. */
value invoke(struct thread *thread, struct method *method, const value *slots);

/* Runs the rest of a method from any instruction. `slots` has max_locals local variables and then
 * the operand stack. With thread->exception set, it starts by throwing that at `pc`. It neither
 * takes nor releases a synchronized method's lock. */
value interpreter_resume(struct thread *thread, struct method *method, uint32_t pc,
                         const value *slots, uint32_t stack_depth);

#endif
