/* Compiled code, and which of it each method runs. A frame may still be in code that has been
 * replaced or reverted, so installed code is freed only when its method's loader is released. */
#ifndef EMVM_CODE_H
#define EMVM_CODE_H

#include "hosts/emvm/base/pool.h"
#include "hosts/emvm/runtime/vm.h"

#include <em/step.h>
#include <em/trace.h>
#include <sys/queue.h>

/* The functions that one job can make. */
enum piece_kind {
    PIECE_METHOD,
    PIECE_COUNTING, /* adds to the trace counter, then runs PIECE_METHOD */
    PIECE_LOOP,     /* runs the method from the head of a loop */
    PIECE_KINDS
};

struct piece {
    void *start; /* NULL if the job made no such function */
    size_t length;
};

/* The result of one job. */
struct code {
    struct method *method;
    uint32_t level;
    uint64_t id; /* the EM's name for it */
    const char *step;
    struct piece pieces[PIECE_KINDS];
    void *memory; /* the compiler's own: what holds the machine code */
    void (*free_memory)(void *memory);
    struct pool data;        /* this struct, and what the machine code points to */
    struct osr_entry *loops; /* the ways into PIECE_LOOP */
    uint32_t loop_count;
    em_trace *trace;             /* of PIECE_COUNTING */
    _Atomic bool is_valid;       /* from its install to its revert */
    _Atomic uint32_t late_links; /* runs of instructions that were compiled unlinked */
    struct code *older;          /* the method's valid code before this, of no higher level */
    struct code *next_in_loader;
    LIST_ENTRY(code) in_traced;
};

/* What the compilers remember of one offset in a method's bytecode. */
struct mark {
    _Atomic bool was_guessed_wrong;
    _Atomic uint8_t loop_level; /* of the best valid code that a loop with this head can enter */
};

struct code *code_create(const em_job *job);
void code_free(struct code *code);

/* A compiler's `install` and `discard`. */
void code_install(void *context, const em_job *job, void *result);
void code_discard(void *context, const em_job *job, void *result);

/* The host's callbacks of these names. */
void code_revert(void *context, em_method method, uint32_t level);
void code_release_loader(struct loader *loader);
void code_counting_changed(void *context, em_collector *collector, bool counting);

/* By offset. They last as long as the method. */
struct mark *code_marks(struct method *method);

/* A word that is 1 while the collector counts, and otherwise 0. */
const _Atomic uint64_t *code_gate(em_collector *collector);

/* From now on, names installed code in the file that perf reads. */
void code_open_perf_map(void);

/* Tells the EM's code map and perf of a piece of machine code. */
void code_announce(struct code *code, struct piece piece, const char *suffix);

#endif
