#include "hosts/openjdk/rewrite/align.h"

#include "hosts/classfile/opcodes.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHORT_FORMS = 4, /* aload_0 to aload_3, and their like */
    FLAG_INSTRUCTIONS = 4
};

/* An instruction, without the differences that a new variable and new offsets make. */
struct instruction {
    uint32_t opcode; /* OP_ALOAD for aload_1 too; CF_NONE at the end */
    uint32_t variable;
    uint32_t next;
};

static struct instruction read_at(const struct cf_code *code, uint32_t offset)
{
    const uint32_t size =
        offset < code->length ? cf_instruction_length(code->bytes, code->length, offset) : 0;
    if (size == 0)
        return (struct instruction){CF_NONE, 0, offset};
    const uint8_t *at = code->bytes + offset;
    const uint32_t next = offset + size;
    if (*at == OP_WIDE)
        return (struct instruction){at[1], cf_u2(at + 2), next};
    const bool loads = *at >= OP_ILOAD_0 && *at <= OP_ALOAD_3;
    if (loads || (*at >= OP_ISTORE_0 && *at <= OP_ASTORE_3)) {
        const uint32_t place = *at - (uint32_t)(loads ? OP_ILOAD_0 : OP_ISTORE_0);
        return (struct instruction){(loads ? OP_ILOAD : OP_ISTORE) + place / SHORT_FORMS,
                                    place % SHORT_FORMS, next};
    }
    const uint32_t opcode = *at == OP_LDC_W ? OP_LDC : *at == OP_GOTO_W ? OP_GOTO : *at;
    return (struct instruction){opcode, size > 1 ? at[1] : 0, next};
}

/* Conditions come in pairs of opposites. */
static uint32_t opposite(uint32_t opcode)
{
    if (opcode >= OP_IFEQ && opcode <= OP_IF_ACMPNE)
        return OP_IFEQ + ((opcode - OP_IFEQ) ^ 1);
    return opcode == OP_IFNULL ? OP_IFNONNULL : opcode == OP_IFNONNULL ? OP_IFNULL : CF_NONE;
}

struct walk {
    struct alignment *alignment;
    const struct cf_code *code; /* the rewritten */
    uint32_t flags;             /* their variable */
    uint32_t at;
    uint32_t original_at;
};

static uint32_t after_flags(const struct walk *walk, uint32_t offset)
{
    for (;;) {
        const struct instruction first = read_at(walk->code, offset);
        if (first.opcode != OP_ALOAD || first.variable != walk->flags)
            return offset;
        for (uint32_t i = 0; i < FLAG_INSTRUCTIONS; i++)
            offset = read_at(walk->code, offset).next;
    }
}

/* Gives the bytes up to `end` one original offset. */
static void move_on(struct walk *walk, uint32_t end, uint32_t original_offset)
{
    while (walk->at < end)
        walk->alignment->offsets[walk->at++] = original_offset;
}

/* Where an added `goto` leads is known only at the end, so its bytes get CF_NONE. */
static bool pass_added_goto(struct walk *walk)
{
    const struct instruction jump = read_at(walk->code, after_flags(walk, walk->at));
    move_on(walk, jump.next, CF_NONE);
    return jump.opcode == OP_GOTO;
}

/* A switch may be followed by `goto`s of the original's too. The added ones come first. */
static void pass_added_cases(struct walk *walk)
{
    uint32_t count = 0;
    for (struct instruction each = read_at(walk->code, after_flags(walk, walk->at));
         each.opcode == OP_GOTO; each = read_at(walk->code, after_flags(walk, each.next)))
        count++;
    for (struct instruction each = read_at(walk->alignment->code, walk->original_at);
         each.opcode == OP_GOTO && count > 0; each = read_at(walk->alignment->code, each.next))
        count--;
    while (count-- > 0)
        pass_added_goto(walk);
}

static bool pair_instructions(struct walk *walk)
{
    const struct instruction original = read_at(walk->alignment->code, walk->original_at);
    const uint32_t offset = after_flags(walk, walk->at);
    const struct instruction rewritten = read_at(walk->code, offset);
    if (rewritten.opcode == CF_NONE)
        return false;
    move_on(walk, rewritten.next, walk->original_at);
    walk->alignment->is_original[offset] = true;
    walk->original_at = original.next;
    if (original.opcode == OP_TABLESWITCH || original.opcode == OP_LOOKUPSWITCH)
        pass_added_cases(walk);
    return rewritten.opcode == original.opcode ||
           (rewritten.opcode == opposite(original.opcode) && pass_added_goto(walk));
}

static bool follow_added_gotos(struct walk *walk)
{
    uint32_t *offsets = walk->alignment->offsets;
    for (walk->at = 0; walk->at < walk->code->length;) {
        if (offsets[walk->at] != CF_NONE) {
            walk->at++;
            continue;
        }
        const uint32_t jump = after_flags(walk, walk->at);
        const uint32_t target = cf_branch_target(walk->code->bytes, jump);
        if (target >= walk->code->length || offsets[target] == CF_NONE)
            return false;
        move_on(walk, read_at(walk->code, jump).next, offsets[target]);
    }
    return true;
}

bool align(const struct cf_class *cls, const struct cf_code *original,
           const struct cf_code *rewritten, struct alignment *alignment)
{
    struct cf_error error;
    *alignment = (struct alignment){.cls = cls,
                                    .code = original,
                                    .offsets = calloc(rewritten->length, sizeof(uint32_t)),
                                    .is_original = calloc(rewritten->length, sizeof(bool))};
    if (!alignment->offsets || !alignment->is_original ||
        !cf_graph_build(original, &alignment->graph, &error))
        return false;
    struct instruction start = read_at(rewritten, 0);
    while (start.opcode != OP_ASTORE && start.opcode != CF_NONE)
        start = read_at(rewritten, start.next);
    struct walk walk = {alignment, rewritten, .flags = start.variable, .at = start.next};
    while (walk.original_at < original->length) {
        if (!pair_instructions(&walk))
            return false;
    }
    return walk.at == rewritten->length && follow_added_gotos(&walk);
}

void alignment_free(struct alignment *alignment)
{
    cf_graph_free(&alignment->graph);
    free(alignment->is_original);
    free(alignment->offsets);
}

/* What passes through a block that JaCoCo has added is counted on the way in. */
uint32_t aligned_edge(const struct alignment *alignment, const struct cf_graph *graph, uint32_t key)
{
    const struct cf_edge *edge = &graph->edges[key];
    const struct cf_graph *original = &alignment->graph;
    const uint32_t target = alignment->offsets[graph->blocks[edge->to].offset];
    if (edge->from == CF_NONE)
        return original->blocks[cf_block_at(original, target)].handler_edge;
    const struct cf_block *from = &graph->blocks[edge->from];
    if (!memchr(alignment->is_original + from->offset, true, from->length))
        return CF_NONE;
    return cf_edge_to(original, cf_block_at(original, alignment->offsets[from->offset]), target);
}
