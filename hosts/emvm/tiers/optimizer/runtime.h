/* What compiled code calls for the things that are rare or long. The caller's frame is thread->top,
 * and a function that takes a site puts it there, for stack traces. */
#ifndef EMVM_OPTIMIZER_RUNTIME_H
#define EMVM_OPTIMIZER_RUNTIME_H

#include "hosts/emvm/runtime/thread.h"
#include "hosts/emvm/tiers/code.h"

/* One method's part of the state that compiled code hands to the interpreter. */
struct exit_frame {
    const struct site *site;
    const uint8_t *kinds; /* of the local variables and then the operand stack */
    uint32_t stack_depth;
    bool has_lock;
    const struct exit_frame *caller; /* into which it was inlined */
};

struct exit {
    struct code *code;
    const char *wrong_guess; /* NULL if it leaves only to reach better code */
    struct exit_frame frame;
};

/* Has the interpreter, or better code, finish the method, and returns its result. The arguments
 * are, for each frame from the innermost, the object that it has locked, if any, and a `value` for
 * each slot that has a kind. */
value runtime_exit(struct thread *thread, const struct exit *exit, ...);

/* Resolves the instruction's constant, initialises the class that it needs, and returns:
 *   for a field, its address; for a call, the method to run; for ldc, the object;
 *   for anewarray, the array's class; and otherwise the class.
 * `receiver` is that of a field or call that has one. On failure it throws, and returns NULL.
 * `code` is the caller, if it can be replaced. */
void *runtime_link(struct thread *thread, const struct site *site, struct object *receiver,
                   struct code *code);

#define LATE_LINK "an instruction that was not linked has become busy"

void runtime_throw_null(struct thread *thread, const struct site *site);
void runtime_throw_division(struct thread *thread, const struct site *site);
void runtime_throw_index(struct thread *thread, const struct site *site, int32_t index,
                         int32_t length);
void runtime_throw_cast(struct thread *thread, const struct site *site,
                        const struct object *object);
void runtime_throw_store(struct thread *thread, const struct site *site,
                         const struct object *object);

/* 1 or 0. */
int32_t runtime_is_subtype(struct class *class, const struct class *target);

/* For a collector in SYNC mode. */
void runtime_counted(em_profile *profile, uint64_t count, uint64_t threshold, uint32_t backedge);

#endif
