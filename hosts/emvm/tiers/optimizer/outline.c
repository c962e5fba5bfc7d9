#include "hosts/emvm/tiers/optimizer/outline.h"

#include "hosts/emvm/tiers/code.h"

#include <string.h>

enum {
    OVERWRITTEN = KINDS /* in a list of live kinds: set before it is read */
};

enum kind kind_of_letter(char letter)
{
    static const char letters[KINDS] = "VIJFDL";
    const char *found = memchr(letters, letter == '[' ? 'L' : letter, KINDS);
    return found ? (enum kind)(found - letters) : KIND_INT;
}

struct local_use local_use_at(const uint8_t *instruction)
{
    const bool is_widened = *instruction == OP_WIDE;
    const uint32_t opcode = instruction[is_widened];
    if (opcode >= OP_ILOAD_0 && opcode <= OP_ALOAD_3)
        return (struct local_use){KIND_INT + (opcode - OP_ILOAD_0) / 4, (opcode - OP_ILOAD_0) % 4,
                                  true, false};
    if (opcode >= OP_ISTORE_0 && opcode <= OP_ASTORE_3)
        return (struct local_use){KIND_INT + (opcode - OP_ISTORE_0) / 4, (opcode - OP_ISTORE_0) % 4,
                                  false, true};
    struct local_use use = {0};
    if (opcode >= OP_ILOAD && opcode <= OP_ALOAD)
        use = (struct local_use){KIND_INT + opcode - OP_ILOAD, .reads = true};
    else if (opcode >= OP_ISTORE && opcode <= OP_ASTORE)
        use = (struct local_use){KIND_INT + opcode - OP_ISTORE, .writes = true};
    else if (opcode == OP_IINC)
        use = (struct local_use){KIND_INT, .reads = true, .writes = true};
    else if (opcode == OP_RET)
        use = (struct local_use){KIND_REF, .reads = true};
    if (use.kind)
        use.slot = is_widened ? cf_u2(instruction + 2) : instruction[1];
    return use;
}

static bool count_writes(struct outline *outline)
{
    const struct cf_code *code = outline->code;
    for (uint32_t pc = 0; pc < code->length; pc = next_pc(code, pc)) {
        const struct local_use use = local_use_at(code->bytes + pc);
        if (use.kind && use.slot >= code->max_locals)
            return false;
        if (use.writes && outline->writes[use.slot] < 2)
            outline->writes[use.slot]++;
    }
    return outline->method->argument_slots <= code->max_locals;
}

static uint8_t *live_into(const struct outline *outline, uint32_t block)
{
    return outline->live + (size_t)block * outline->code->max_locals;
}

/* Fills the undecided places of `kinds`. Returns whether there were any to fill. */
static bool add_live(const struct outline *outline, uint8_t *kinds, const uint8_t *added)
{
    bool has_grown = false;
    for (uint32_t slot = 0; slot < outline->code->max_locals; slot++) {
        if (!kinds[slot] && added[slot]) {
            kinds[slot] = added[slot];
            has_grown = true;
        }
    }
    return has_grown;
}

void outline_live_at(const struct outline *outline, uint32_t pc, uint8_t *kinds)
{
    const struct cf_code *code = outline->code;
    const struct cf_graph *graph = &outline->graph;
    const struct cf_block *block = &graph->blocks[cf_block_at(graph, pc)];
    memset(kinds, KIND_NONE, code->max_locals);
    for (; pc <= block->last; pc = next_pc(code, pc)) {
        for (uint32_t i = 0; i < code->handler_count; i++) {
            const struct cf_handler handler = cf_handler_at(code, i);
            if (pc >= handler.start && pc < handler.end)
                add_live(outline, kinds, live_into(outline, cf_block_at(graph, handler.target)));
        }
        const struct local_use use = local_use_at(code->bytes + pc);
        if (use.kind && !kinds[use.slot])
            kinds[use.slot] = (uint8_t)(use.reads ? use.kind : OVERWRITTEN);
    }
    for (uint32_t i = 0; i < block->edge_count; i++)
        add_live(outline, kinds, live_into(outline, graph->edges[block->first_edge + i].to));
    for (uint32_t slot = 0; slot < code->max_locals; slot++)
        kinds[slot] = kinds[slot] == OVERWRITTEN ? KIND_NONE : kinds[slot];
}

static void find_live(struct pool *pool, struct outline *outline)
{
    uint8_t *kinds = TAKE(pool, uint8_t, outline->code->max_locals);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t block = outline->graph.block_count; block-- > 0;) {
            outline_live_at(outline, outline->graph.blocks[block].offset, kinds);
            has_grown |= add_live(outline, live_into(outline, block), kinds);
        }
    }
}

/* A profile with another checksum is of other code, and the EM gives none of it. */
static void read_profile(struct pool *pool, em_job *job, struct outline *outline)
{
    const struct cf_graph *graph = &outline->graph;
    uint32_t *keys = TAKE(pool, uint32_t, graph->edge_count);
    for (uint32_t i = 0; i < graph->edge_count; i++)
        keys[i] = i;
    em_job_counts(job, outline->method, outline->method->checksum, keys, graph->edge_count,
                  outline->edge_counts, &outline->entries, NULL);
    outline->block_counts[0] = outline->entries;
    for (uint32_t i = 0; i < graph->edge_count; i++)
        outline->block_counts[graph->edges[i].to] += outline->edge_counts[i];
    for (uint32_t i = 0; i < graph->block_count; i++) {
        if (outline->block_counts[i] > outline->top_count)
            outline->top_count = outline->block_counts[i];
        if (outline->block_counts[i] > 0)
            outline->warm_size += graph->blocks[i].length;
    }
    outline->has_profile = outline->top_count > 0;
    if (!outline->has_profile)
        outline->warm_size = outline->code->length;
}

struct outline *outline_create(struct pool *pool, em_job *job, struct method *method)
{
    struct outline *outline = TAKE(pool, struct outline, 1);
    const struct cf_code *code = method->code;
    struct cf_error error;
    outline->method = method;
    outline->code = code;
    outline->writes = TAKE(pool, uint8_t, code->max_locals);
    if (!cf_graph_build(code, &outline->graph, &error))
        return NULL;
    if (!count_writes(outline)) {
        cf_graph_free(&outline->graph);
        return NULL;
    }
    outline->marks = code_marks(method);
    outline->live = TAKE(pool, uint8_t, (size_t)outline->graph.block_count * code->max_locals);
    outline->edge_counts = TAKE(pool, uint64_t, outline->graph.edge_count);
    outline->block_counts = TAKE(pool, uint64_t, outline->graph.block_count);
    find_live(pool, outline);
    read_profile(pool, job, outline);
    return outline;
}
