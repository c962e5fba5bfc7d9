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

bool checkpoints_add(const struct cf_class *cls, const struct cf_member *method, struct plan *plan)
{
    uint32_t line_count = 0;
    struct cf_line *lines = cf_lines(cls, &method->code, &line_count);
    struct site *sites =
        lines ? realloc(plan->sites, (plan->site_count + line_count) * sizeof *sites) : NULL;
    bool is_done = sites != NULL;
    if (sites) {
        plan->sites = sites;
        struct site *found = sites + plan->site_count;
        const uint32_t count = find_sites(cls, method, &plan->graph, lines, line_count, found);
        is_done = monitors_mark_exposed(&method->code, &plan->graph, found, count);
        for (uint32_t i = 0; i < count; i++) {
            if (!found[i].is_exposed)
                found[plan->checkpoint_count++] = found[i];
        }
        plan->site_count += plan->checkpoint_count;
    }
    free(lines);
    return is_done;
}
