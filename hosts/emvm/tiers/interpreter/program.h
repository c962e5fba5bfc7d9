/* The interpreter's own code, into which a method's bytecode is translated at its first run.
 *
 * An instruction names slots of the frame, where the operand stack follows the local variables, so
 * most loads, stores and constants need no instruction. Counting is done by instructions of its
 * own, and so costs nothing when it is off. An instruction that refers to the constant pool starts
 * as RESOLVE, and rewrites itself: first its operand, and then its label.
 *
 * A translation is first a draft, from which the quick compiler starts too. */
#ifndef EMVM_INTERPRETER_PROGRAM_H
#define EMVM_INTERPRETER_PROGRAM_H

#include "hosts/classfile/graph.h"
#include "hosts/emvm/runtime/class.h"
#include "hosts/emvm/tiers/interpreter/arithmetic.h"

/* clang-format off */
#define OTHER_OPERATIONS(X) \
    X(MOVE) X(CONSTANT) X(RESOLVE) X(GOTO) X(LOOP) X(IF_SAME) X(IF_NOT_SAME) X(IF_NULL) \
    X(IF_NOT_NULL) X(TABLE_SWITCH) X(LOOKUP_SWITCH) X(JSR) X(RET) X(RETURN) X(THROW) \
    X(CALL_STATIC) X(CALL_DIRECT) X(CALL_VTABLE) X(CALL_ITABLE) X(NEW) X(NEW_ARRAY) \
    X(NEW_MULTI_ARRAY) X(LENGTH) X(STORE_REFERENCE) X(PUT_VOLATILE) X(CHECK_CAST) X(INSTANCE_OF) \
    X(RESOLVE_CAST) X(RESOLVE_TEST) X(STORE_BYTE_OR_BOOLEAN) X(LOCK) X(UNLOCK) X(LOCK_METHOD) \
    X(COUNT) X(PROBE) X(RECORD_CLASS)

/* Applies OPERATION, which the user defines, to every operation's name. */
#define NAME_UNARY(name, ...) OPERATION(name)
#define NAME_BINARY(name, ...) OPERATION(name) OPERATION(name##_CONSTANT)
#define NAME_COMPARISON(name, ...) OPERATION(IF_##name) OPERATION(IF_##name##_CONSTANT)
#define NAME_ACCESS(name, ...) \
    OPERATION(LOAD_##name) OPERATION(STORE_##name) OPERATION(GET_##name) OPERATION(PUT_##name) \
    OPERATION(GET_STATIC_##name) OPERATION(PUT_STATIC_##name)
#define ALL_OPERATIONS \
    OTHER_OPERATIONS(OPERATION) UNARY_OPERATIONS(NAME_UNARY) BINARY_OPERATIONS(NAME_BINARY) \
    COMPARISONS(NAME_COMPARISON) WIDTHS(NAME_ACCESS)

enum operation {
#define OPERATION(name) DO_##name,
    ALL_OPERATIONS
#undef OPERATION
    OPERATION_COUNT
};
/* clang-format on */

struct call {
    struct method *method;
    uint16_t slots[]; /* where the caller has each slot of the arguments */
};

struct instruction {
    union {
        const void *label; /* in a program */
        struct {           /* in a draft */
            uint8_t operation;
            bool is_target; /* of a jump or a handler */
            /* A bit for each of the operand stack's first slots that is in use beneath the
             * operands. */
            uint8_t held;
        };
    };
    uint16_t a; /* the slot of the result, or of a value to store */
    uint16_t b; /* the slots of the operands */
    uint16_t c;
    uint16_t pc;
    union {
        value constant;
        void *pointer;
        struct class *class;
        struct field *field;
        struct call *call;
        size_t offset;
        struct {
            int32_t number;
            int32_t jump; /* in bytes, from this instruction */
        };
    };
};

struct landing {
    uint32_t pc;
    uint32_t instruction;
};

struct program {
    struct method *method;
    struct profiles *profiles;
    /* Copies of the method that start in the middle, for interpreter_resume. */
    struct program *next_resumption;
    uint32_t level; /* of the step that made it */
    uint32_t start_pc;
    uint32_t given_slots; /* that whoever starts it fills */
    uint32_t frame_slots;
    intptr_t stack_needed;    /* above thread->stack_limit, in bytes */
    struct landing *landings; /* one for each exception handler */
    uint32_t *links; /* the instructions that started as a RESOLVE of some kind, in order */
    struct instruction code[];
};

/* Where a translation starts, if not with a call. */
struct resumption {
    uint32_t pc;
    uint32_t stack_depth;
};

/* `profiles` and `resumption` may be NULL. Malformed code gives NULL. */
struct program *translate(struct method *method, const struct cf_graph *graph,
                          struct profiles *profiles, const struct resumption *resumption,
                          struct cf_error *error);

struct draft {
    struct instruction *code;
    uint32_t count;
    struct landing *landings; /* one for each exception handler */
    struct landing *loops;    /* the heads of loops, where the operand stack is empty */
    uint32_t loop_count;
    uint32_t *uses; /* of each local variable, with those in loops counted several times */
    bool changes_first_local;
};

/* Translates a method for a compiler. What its own program has resolved is resolved in the draft.
 * Malformed code gives false, and leaves nothing to free. */
bool draft_create(struct method *method, const struct cf_graph *graph, struct profiles *profiles,
                  struct draft *draft, struct cf_error *error);
void draft_free(struct draft *draft);

/* Runs a program, whose slot i starts as from[slots[i]]. */
value execute(struct thread *thread, struct program *program, const value *from,
              const uint16_t *slots);

/* Whether a machine address is one of `execute`. */
bool is_in_interpreter(const void *address);

/* The address at which `execute` does an operation. */
const void *operation_label(enum operation operation);
enum operation label_operation(const void *label);

/* Resolves a RESOLVE instruction, and returns the label to go on at, or NULL if that throws. */
const void *quicken(struct thread *thread, const struct method *method,
                    struct instruction *instruction);

/* Like quicken, but it sets only the operand, and returns the operation, or DO_RESOLVE if it
 * throws. `pending` is the class that it needs while that is being initialised, or else NULL. */
enum operation quicken_operand(struct thread *thread, const struct method *method,
                               struct instruction *instruction, struct class **pending);

static inline bool is_unresolved(enum operation operation)
{
    return operation == DO_RESOLVE || operation == DO_RESOLVE_CAST || operation == DO_RESOLVE_TEST;
}

/* Calls a method that has machine code, or has never run. The arguments are as for `execute`. */
value call_entry(struct thread *thread, struct method *method, const value *from,
                 const uint16_t *slots);

/* The operation of the same family as `byte_operation` for a type's letter. */
static inline enum operation for_type(enum operation byte_operation, char type)
{
    const int width = type == 'B' || type == 'Z'   ? 0
                      : type == 'C'                ? 1
                      : type == 'S'                ? 2
                      : type == 'I' || type == 'F' ? 3
                                                   : 4;
    return (enum operation)((int)byte_operation + width * (DO_LOAD_CHAR - DO_LOAD_BYTE));
}

#endif
