/* What a compile knows of a method before it translates it: its blocks, how it uses its local
 * variables, and how often each edge was taken. */
#ifndef EMVM_OPTIMIZER_OUTLINE_H
#define EMVM_OPTIMIZER_OUTLINE_H

#include "hosts/classfile/graph.h"
#include "hosts/classfile/opcodes.h"
#include "hosts/emvm/base/pool.h"
#include "hosts/emvm/runtime/vm.h"

#include <em/step.h>

/* The types of the operand stack, in the order in which families of opcodes list them. */
enum kind {
    KIND_NONE, /* void, a dead variable, or the second slot of a long or double */
    KIND_INT,
    KIND_LONG,
    KIND_FLOAT,
    KIND_DOUBLE,
    KIND_REF,
    KINDS
};

struct outline {
    struct outline *next;
    struct method *method;
    const struct cf_code *code;
    struct cf_graph graph;
    struct mark *marks;
    uint8_t *writes; /* by local variable: how many instructions set it, up to 2 */
    uint8_t *live;   /* by block and local variable: the kind that may still be read from it */
    /* With no profile, these are all zero. */
    bool has_profile;
    uint64_t entries;
    uint64_t *edge_counts;
    uint64_t *block_counts;
    uint64_t top_count;
    uint32_t warm_size; /* bytes of bytecode, less the blocks that the profile never saw run */
};

/* A load, store, iinc or ret. `kind` is KIND_NONE for any other instruction. */
struct local_use {
    enum kind kind;
    uint32_t slot;
    bool reads;
    bool writes;
};

static inline uint32_t next_pc(const struct cf_code *code, uint32_t pc)
{
    return pc + cf_instruction_length(code->bytes, code->length, pc);
}

static inline uint32_t constant_index(const uint8_t *instruction)
{
    return *instruction == OP_LDC ? instruction[1] : cf_u2(instruction + 1);
}

static inline bool is_wide(enum kind kind)
{
    return kind == KIND_LONG || kind == KIND_DOUBLE;
}

/* Of a descriptor's first letter. */
enum kind kind_of_letter(char letter);

struct local_use local_use_at(const uint8_t *instruction);

/* NULL if the bytecode is malformed. The caller frees the graph. */
struct outline *outline_create(struct pool *pool, em_job *job, struct method *method);

/* Fills in the kind of each local variable that may be read from `pc` on. */
void outline_live_at(const struct outline *outline, uint32_t pc, uint8_t *kinds);

#endif
