/* A method's quick code, and what is kept of its compile.
 *
 * Each slot of the interpreter's frame has one place for the whole method. The operand stack's
 * first slots are in registers that a call clobbers, and the most used local variables in registers
 * that it does not. RAX, RCX and RDX hold nothing from one instruction to the next.
 *
 *   RSP ─▶ arguments for calls │ struct machine_frame │ slots │ saved registers │ return address */
#ifndef EMVM_QUICK_BODY_H
#define EMVM_QUICK_BODY_H

#include "hosts/emvm/runtime/thread.h"
#include "hosts/emvm/tiers/code.h"
#include "hosts/emvm/tiers/interpreter/program.h"
#include "hosts/emvm/tiers/quick/x86.h"

enum {
    STACK_REGISTERS = 4,
    LOCAL_REGISTERS = 6
};

struct machine_frame {
    struct frame frame;
    struct site site;
    struct class *class;   /* keeps a loader that can be unloaded alive */
    struct object *locked; /* by a synchronized method; NULL if a lower tier's frame has the lock */
    value result;          /* while that lock is released */
};

/* An instruction whose template can go to slow.c. */
struct slow_case {
    struct instruction instruction;
    /* For one that was unresolved: where its jump ends, and its template once there is one. */
    uint32_t jump_end;
    uint32_t linked_size;
    uint8_t *linked;
    _Atomic(const struct class *) pending; /* whose initialisation keeps the jump unpatched */
};

/* What code asks of slow.c: one of these, plus REQUESTS times the index of a slow case. */
enum request {
    REQUEST_RUN,
    REQUEST_LINK,
    REQUEST_UNLOCK, /* the method's own lock; it has no case */
    REQUESTS
};

struct body {
    struct code *code;
    uint8_t *start;
    uint32_t size;
    /* Offsets in the code. */
    uint32_t exit;
    uint32_t slow_door;
    struct landing *landings; /* with such an offset for `instruction` */
    struct slow_case *cases;
    uint32_t case_count;

    bool inlines;   /* trivial methods, which then do not count the call */
    bool is_leaf;   /* it calls no method, and so does not link its frame */
    uint8_t thread; /* the register */
    uint8_t local_count;
    uint8_t local_registers[LOCAL_REGISTERS];
    uint16_t locals[LOCAL_REGISTERS]; /* which they hold */
    uint16_t max_locals;
    uint32_t frame_offset; /* of the machine_frame, from RSP */
    uint32_t slots_offset;
    uint32_t frame_size; /* up to the saved registers */
};

/* Where a slot is, and where it waits during a call if that is a register. */
struct place place_of(const struct body *body, uint32_t slot);
struct place home_of(const struct body *body, uint32_t slot);

/* What the stub of slow.c has pushed. It loads the registers again from here. */
struct machine_state {
    value registers[REGISTERS];
    const uint8_t *resume_at;
    /* The code's own frame follows. */
};

/* Returns what the code gets in RAX. */
value slow_run(struct machine_state *state, struct body *body, uint32_t request);

/* Writes the template of a slow case that has just been resolved. False if the space is full. */
bool link_case(struct body *body, struct slow_case *slow);

#endif
