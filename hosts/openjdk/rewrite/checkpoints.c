#include "hosts/openjdk/rewrite/checkpoints.h"

#include "hosts/classfile/opcodes.h"
#include "hosts/openjdk/rewrite/monitors.h"
#include "hosts/openjdk/rewrite/throws.h"

#include <stdlib.h>

/* A line table may name any offset, so the walk goes by instructions. */
static uint32_t find_sites(const struct cf_class *cls, const struct cf_member *method,
                           const struct cf_graph *graph, const struct cf_line *lines,
                           uint32_t line_count, struct site *sites)
{
    const struct cf_code *code = &method->code;
    const bool keeps_this = method_keeps_this(method);
    uint32_t count = 0;
    uint32_t next = 0;
    for (const struct cf_block *block = graph->blocks; block < graph->blocks + graph->block_count;
         block++) {
        uint32_t from = block->handler_edge == CF_NONE ? block->offset : handler_body(code, block);
        for (uint32_t offset = from; offset <= block->last;
             offset += cf_instruction_length(code->bytes, code->length, offset)) {
            while (next < line_count && lines[next].offset < offset)
                next++;
            if (next == line_count || lines[next].offset != offset)
                continue;
            if (range_may_throw(cls, code, from, offset, keeps_this))
                sites[count++] = (struct site){offset, CF_NONE, SITE_CHECKPOINT};
            from = offset;
        }
    }
    return count;
}

/* The end of the plan's sites, with room for `count` more; or NULL. */
static struct site *make_room(struct plan *plan, uint32_t count)
{
    struct site *sites = realloc(plan->sites, (plan->site_count + count) * sizeof *sites);
    plan->sites = sites ? sites : plan->sites;
    return sites ? sites + plan->site_count : NULL;
}

/* Of `count` sites at the end of the plan's, keeps those where a probe may stand. */
static bool keep_safe(const struct cf_code *code, struct plan *plan, uint32_t count, uint32_t *kept)
{
    struct site *found = plan->sites + plan->site_count;
    const bool is_done = monitors_mark_exposed(code, &plan->graph, found, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!found[i].is_exposed)
            found[(*kept)++] = found[i];
    }
    plan->site_count += *kept;
    return is_done;
}

bool checkpoints_add(const struct cf_class *cls, const struct cf_member *method, struct plan *plan)
{
    uint32_t line_count = 0;
    struct cf_line *lines = cf_lines(cls, &method->code, &line_count);
    struct site *found = lines ? make_room(plan, line_count) : NULL;
    const bool is_done =
        found && keep_safe(&method->code, plan,
                           find_sites(cls, method, &plan->graph, lines, line_count, found),
                           &plan->checkpoint_count);
    free(lines);
    return is_done;
}

static uint32_t count_calls(const struct cf_code *code, const struct cf_block *block)
{
    uint32_t count = 0;
    for (uint32_t offset = block->offset; offset <= block->last;
         offset += cf_instruction_length(code->bytes, code->length, offset))
        count += code->bytes[offset] >= OP_INVOKEVIRTUAL && code->bytes[offset] <= OP_INVOKEDYNAMIC;
    return count;
}

bool exits_add(const struct cf_code *code, struct plan *plan)
{
    const struct cf_graph *graph = &plan->graph;
    struct site *found = make_room(plan, graph->block_count);
    uint32_t count = 0;
    for (uint32_t i = 0; found && i < graph->block_count; i++) {
        if (graph->blocks[i].edge_count == 0 && count_calls(code, &graph->blocks[i]) > 1)
            found[count++] = (struct site){graph->blocks[i].last, CF_NONE, SITE_EXIT};
    }
    return found && keep_safe(code, plan, count, &plan->exit_count);
}
