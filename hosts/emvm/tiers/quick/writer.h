/* Templates being written: those of a method, or that of one instruction that is linked late. */
#ifndef EMVM_QUICK_WRITER_H
#define EMVM_QUICK_WRITER_H

#include "hosts/emvm/tiers/probes.h"
#include "hosts/emvm/tiers/quick/body.h"

/* The way from a template to slow.c and back, which is written after all the templates. */
struct detour {
    x86_label start; /* and the label after it is where the template goes on */
    uint32_t request;
};

struct writer {
    struct assembler a;
    struct body *body;
    const struct profiles *profiles;
    const struct instruction *first; /* instruction i has label i */
    const struct instruction *at;
    x86_label exit;      /* leaves the method, with the result in RAX */
    x86_label slow_door; /* leads to stubs.slow */
    uint64_t not_null;   /* a bit for each of the first slots that is known to hold an object */
    struct slow_case *linking; /* NULL while a method is written */
    uint32_t case_capacity;
    struct detour *detours;
    uint32_t detour_count;
    uint32_t detour_capacity;
    bool has_detour;  /* the instruction at `at` */
    bool has_resumed; /* its detour comes back to a point before its end */
};

/* Writes the instruction at w->at, and leaves w->at at the last one that it has used. */
void write_instruction(struct writer *w);
void write_template(struct writer *w);
void write_detours(struct writer *w);
void writer_free(struct writer *w);

/* Where this instruction goes to have slow.c do all of it. Its operands must still be unchanged. */
x86_label slow_path(struct writer *w);
/* Has the slow path come back here, with its answer in RAX, and not to the next instruction. */
void resume_here(struct writer *w);

static inline struct place slot_place(const struct writer *w, uint32_t slot)
{
    return place_of(w->body, slot);
}

/* The register that holds a slot: its own, or else `spare`, which this loads. */
uint8_t read_slot(struct writer *w, uint32_t slot, uint8_t spare);
/* Likewise, and takes the slow path if it is null. */
uint8_t read_object(struct writer *w, uint32_t slot, uint8_t spare);
/* The register to compute slot `a` in: its own, or else RAX. */
uint8_t result_register(const struct writer *w);
void set_slot(struct writer *w, uint32_t slot, uint8_t from);

bool is_not_null(const struct writer *w, uint32_t slot);
void note_null_or_not(struct writer *w, uint32_t slot, bool is_known);

#define IN_THREAD(w, member) in_memory((w)->body->thread, offsetof(struct thread, member))
#define IN_FRAME(w, member)                                                                        \
    in_memory(RSP, (w)->body->frame_offset + offsetof(struct machine_frame, member))
#define IN_OBJECT(reg, member) in_memory(reg, offsetof(struct object, member))
#define IN_CLASS(reg, member) in_memory(reg, offsetof(struct class, member))

/* frame.c */
void plan_frame(struct body *body, const struct draft *draft);
void write_entry(struct writer *w, x86_label overflow);
void write_overflow(struct writer *w);
void write_loop_entry(struct writer *w, const struct landing *loop);
void write_exit(struct writer *w);

/* arithmetic.c */
void write_unary(struct writer *w);
void write_binary(struct writer *w);

/* control.c */
void write_jump(struct writer *w);
void write_branch(struct writer *w);
void write_switch(struct writer *w);

/* calls.c */
void write_call(struct writer *w);
/* Leaves the method or goes to a handler, if the condition holds. The exception is in the thread.
 */
void unwind_if(struct writer *w, enum condition condition);

/* trivial.c. Whether the call's method comes down to a GET or a CONSTANT in the caller's own slots,
 * or to nothing but its RETURN. */
bool reduce_call(const struct instruction *call, struct instruction *body);

/* objects.c */
void write_access(struct writer *w);
void write_volatile_store(struct writer *w);
void write_checked_store(struct writer *w);
void write_allocation(struct writer *w);
void write_type_test(struct writer *w);
/* Swaps the lock word of the object in a register other than RAX and RCX. It has done so if the
 * flags say "equal". */
void swap_lock(struct writer *w, uint8_t object, bool takes);
void write_lock(struct writer *w);

/* probes.c */
void write_count(struct writer *w, const em_counter *counter);
void write_probe(struct writer *w);
void write_receiver_probe(struct writer *w);
/* Adds to a counter of any layout. It comes before write_entry. */
void write_trace_count(struct writer *w, const em_counter *counter, em_counter_layout layout);

#endif
