/* Compiled code, and which of it each method runs. A frame may still be in code that has been
 * replaced or reverted, so installed code is freed only when its method's loader is released. */
#ifndef EMVM_JIT_CODE_H
#define EMVM_JIT_CODE_H

#include "hosts/emvm/jit/backend.h"
#include "hosts/emvm/jit/pool.h"

#include <em/trace.h>
#include <sys/queue.h>

/* The result of one job. */
struct code {
    struct method *method;
    uint32_t level;
    struct machine_code machine;
    struct pool data;      /* this struct, and what the machine code points to */
    struct osr_entry loop; /* of PIECE_LOOP */
    em_trace *trace;       /* of PIECE_COUNTING */
    _Atomic bool is_valid; /* from its install to its revert */
    _Atomic uint32_t wrong_guesses;
    struct code *older; /* the method's valid code before this, of no higher level */
    struct code *next_in_loader;
    LIST_ENTRY(code) in_traced;
};

/* What the compilers remember of one offset in a method's bytecode. */
struct mark {
    _Atomic bool was_guessed_wrong;
    _Atomic uint8_t loop_level; /* of the best valid code that a loop with this head can enter */
};

extern const struct compiler_hooks code_hooks;

struct code *code_create(struct method *method, uint32_t level);
void code_install(struct code *code, const char *step);
void code_free(struct code *code);

/* By offset. They last as long as the method. */
struct mark *code_marks(struct method *method);

/* A word that is 1 while the collector counts, and otherwise 0. */
const _Atomic uint64_t *code_gate(em_collector *collector);

/* From now on, names installed code in the file that perf reads. */
void code_open_perf_map(void);

#endif
