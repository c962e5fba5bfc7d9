/* One compile, and the means to write its LLVM instructions. The address of everything in the VM
 * is a constant in the code, so a module refers to no symbol of ours. */
#ifndef EMVM_OPTIMIZER_IR_H
#define EMVM_OPTIMIZER_IR_H

#include "hosts/emvm/tiers/code.h"
#include "hosts/emvm/tiers/optimizer/outline.h"

#include <llvm-c/Core.h>

/* The function being written. */
struct function {
    LLVMValueRef value;
    LLVMValueRef thread;
    LLVMValueRef frame;  /* its struct frame */
    LLVMValueRef result; /* a variable: the bits to return */
    LLVMBasicBlockRef exit;
    LLVMBasicBlockRef last_hot;
    uint32_t inlined_bytes;
    double top_weight; /* how often its hottest block ran */
};

struct unit {
    em_job *job;
    struct code *code;
    struct pool scratch;
    struct outline *outlines;
    struct probes *probes;
    bool optimizes;
    bool inlines;
    bool can_exit; /* to the interpreter */
    bool guesses;  /* it may leave out what has never happened */
    bool is_malformed;
    double most_turns; /* how often the hottest block, inlined ones included, runs for a call */
    bool is_early;     /* something hot is not linked yet, or has no known receivers */

    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMBuilderRef variable_builder;
    LLVMTypeRef types[KINDS];
    struct function function;
};

/* In bytes of bytecode. */
static inline uint32_t size_to_compile(const struct unit *unit, const struct outline *outline)
{
    return unit->guesses ? outline->warm_size : outline->code->length;
}

/* Accesses to different regions never overlap. Each field is a region too: see field_region. */
typedef uint64_t region_id;

enum {
    REGION_ANY,
    REGION_THREAD, /* and the frame */
    REGION_HEADER,
    REGION_LENGTH,
    REGION_CLASS, /* classes and methods */
    REGION_COUNTER,
    REGION_ELEMENTS = 0x100, /* plus the type's letter */
    REGION_FIELDS = 0x200
};

static inline region_id field_region(const struct field *field)
{
    return field->flags & ACC_STATIC ? (uintptr_t)field->address
                                     : REGION_FIELDS + (field->offset << 8 | (uint8_t)field->type);
}

#define VALUES(...)                                                                                \
    (LLVMValueRef[]){__VA_ARGS__}, sizeof((LLVMValueRef[]){__VA_ARGS__}) / sizeof(LLVMValueRef)

/* Calls a C function whose result is of this kind. */
#define CALL(unit, kind, function, ...)                                                            \
    ir_call(unit, kind, ir_address(unit, (uintptr_t)(function)), VALUES(__VA_ARGS__))

/* The address of a member of a struct, and its value. */
#define MEMBER(unit, base, type, member) ir_offset(unit, base, offsetof(struct type, member))
#define POINTER_IN(unit, base, type, member, region)                                               \
    ir_load(unit, (unit)->types[KIND_REF], MEMBER(unit, base, type, member), region)

LLVMValueRef ir_int(struct unit *unit, int64_t number);
LLVMValueRef ir_long(struct unit *unit, int64_t number);
LLVMValueRef ir_address(struct unit *unit, uintptr_t address);
LLVMValueRef ir_pointer(struct unit *unit, const void *pointer);
enum kind ir_kind(const struct unit *unit, LLVMValueRef item);

/* How a value of the type with this letter is kept in a field or an array. */
LLVMTypeRef ir_stored_type(struct unit *unit, char letter);
LLVMValueRef ir_widen(struct unit *unit, LLVMValueRef stored, char letter);
LLVMValueRef ir_narrow(struct unit *unit, LLVMValueRef item, char letter);

/* To and from the 64 bits of a `value`. */
LLVMValueRef ir_to_bits(struct unit *unit, LLVMValueRef item);
LLVMValueRef ir_from_bits(struct unit *unit, LLVMValueRef bits, enum kind kind);

LLVMValueRef ir_variable(struct unit *unit, LLVMTypeRef type);
LLVMValueRef ir_offset(struct unit *unit, LLVMValueRef base, size_t offset);
LLVMValueRef ir_element(struct unit *unit, LLVMTypeRef type, LLVMValueRef base, LLVMValueRef index);
LLVMValueRef ir_load(struct unit *unit, LLVMTypeRef type, LLVMValueRef address, region_id region);
LLVMValueRef ir_store(struct unit *unit, LLVMValueRef item, LLVMValueRef address, region_id region);

/* Says that a load, store or call touches no other region, and returns it. */
LLVMValueRef ir_confine(struct unit *unit, LLVMValueRef instruction, region_id region);
void ir_annotate(struct unit *unit, LLVMValueRef instruction, const char *name, LLVMValueRef *items,
                 size_t count);

/* Compares and swaps, and gives whether it swapped. */
LLVMValueRef ir_swap(struct unit *unit, LLVMValueRef address, LLVMValueRef expected,
                     LLVMValueRef wanted);

/* A load that sees other threads' stores, however long the loop that it is in. */
LLVMValueRef ir_load_fresh(struct unit *unit, LLVMTypeRef type, LLVMValueRef address);

/* A load from a part of a class that never changes. */
LLVMValueRef ir_load_fixed(struct unit *unit, LLVMTypeRef type, LLVMValueRef address);

/* Keeps a class, and so its loader, from the collector until the function returns. */
void ir_keep_alive(struct unit *unit, const struct class *class);

LLVMValueRef ir_equal(struct unit *unit, LLVMValueRef left, LLVMValueRef right);
LLVMValueRef ir_call(struct unit *unit, enum kind result, LLVMValueRef callee,
                     LLVMValueRef *arguments, size_t count);
LLVMValueRef ir_intrinsic(struct unit *unit, const char *name, LLVMTypeRef *types,
                          size_t type_count, LLVMValueRef *arguments, size_t count);

/* Blocks that are entered with ir_enter are laid out in that order, before all the others. */
LLVMBasicBlockRef ir_block(struct unit *unit);
LLVMBasicBlockRef ir_here(struct unit *unit);
void ir_enter(struct unit *unit, LLVMBasicBlockRef block);
void ir_enter_cold(struct unit *unit, LLVMBasicBlockRef block);

/* `counts` has one count for each successor of the branch or switch. */
void ir_weigh(struct unit *unit, LLVMValueRef branch, const uint64_t *counts, size_t count);

/* Goes on in a new block if the condition holds, as it nearly always does. */
void ir_expect(struct unit *unit, LLVMValueRef condition, LLVMBasicBlockRef otherwise);

/* Paths that meet again, each with a value or each with none. */
struct junction {
    LLVMBasicBlockRef block; /* NULL until a path arrives */
    LLVMValueRef phi;
};

/* Ends the current block. */
void ir_arrive(struct unit *unit, struct junction *junction, LLVMValueRef item);

/* Goes on where the paths meet, and returns their value. */
LLVMValueRef ir_join(struct unit *unit, const struct junction *junction);

#endif
