/* The quick compiler: a template of x86-64 code for each of the interpreter's instructions.
 *
 *   bytecode ─▶ draft ─▶ a place for each slot ─▶ templates ─▶ code space
 *
 * A template does an instruction's usual case. Every other case, from a null pointer to an empty
 * free list, is done in C by slow.c. An instruction that has not been resolved is a jump to there
 * too; once it has run, its template is written elsewhere and the jump is turned to that. The code
 * makes no guesses, so it is never invalid. */
#ifndef EMVM_QUICK_QUICK_H
#define EMVM_QUICK_QUICK_H

#include <em/step.h>

extern const em_step quick_step;

#endif
