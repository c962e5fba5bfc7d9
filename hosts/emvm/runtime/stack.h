/* Walking a thread's stack, and keeping what was on it. */
#ifndef EMVM_STACK_H
#define EMVM_STACK_H

#include "hosts/emvm/runtime/class.h"
#include "hosts/emvm/runtime/thread.h"

/* A walk down the stack, through inlined calls too. */
struct walk {
    const struct frame *frame; /* the next one */
    const struct site *site;   /* NULL at the end */
};

static inline void walk_step(struct walk *walk)
{
    walk->site = walk->site ? walk->site->inlined_into : NULL;
    for (; !walk->site && walk->frame; walk->frame = walk->frame->caller)
        walk->site = walk->frame->site;
}

static inline struct walk walk_start(const struct thread *thread)
{
    struct walk walk = {thread->top, NULL};
    walk_step(&walk);
    return walk;
}

/* Stack traces leave it out. */
static inline bool method_is_hidden(const struct method *method)
{
    return method->class->is_hidden || method->marks & MARK_HIDDEN;
}

/* Steps over the frames of reflection and of method handles, which only pass a call on. */
void walk_skip_plumbing(struct walk *walk);

enum {
    MAX_TRACE_DEPTH = 1024
};

struct stack_entry {
    struct class *class; /* keeps the method's loader alive */
    const struct method *method;
    uintptr_t pc;
};

/* Copies the frames that are not hidden, and returns their number. `entries` may be NULL. */
int32_t stack_record(struct walk walk, struct stack_entry *entries, int32_t most);

/* Fills a StackTraceElement. */
void stack_describe(struct thread *thread, struct object *element, const struct method *method,
                    uint32_t pc);

/* The StackTraceElement[] of any java.lang.Thread. NULL if that is not alive. */
struct object *stack_trace_of(struct thread *thread, struct object *other, int32_t most);

#endif
