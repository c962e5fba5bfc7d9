/* Control-flow graphs in Graphviz's language: a cluster for each method, coloured by heat. */
#include "tools/emprof/base/text.h"
#include "tools/emprof/export/formats.h"
#include "tools/emprof/profile/flow.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    MOST_METHODS = 10,
    LONGEST_NAME = 2000 /* bytes; Graphviz refuses strings past 16 KiB */
};

/* Within quotes, Graphviz reads both backslash escapes and HTML entities. */
static void put_name(const char *name, FILE *out)
{
    char *text = printable(name);
    for (const char *at = text; *at; at++) {
        if (at - text >= LONGEST_NAME && (*at & 0xC0) != 0x80) {
            fputs("...", out);
            break;
        }
        if (*at == '"' || *at == '\\')
            fputc('\\', out);
        fputc(*at, out);
        if (*at == '&')
            fputs("amp;", out);
    }
    free(text);
}

/* From 0 to 1. The root keeps a block visible that runs a hundredth as often as the hottest. */
static double heat(uint64_t runs, uint64_t most)
{
    return sqrt(fmin(percent(runs, most) / 100, 1));
}

static void put_block(method_ref method, size_t place, uint32_t index, uint64_t most, FILE *out)
{
    const em_block *block = &method->graph.blocks[index];
    const uint64_t runs = block_runs(method, index);
    const uint32_t line = line_at(&method->graph, block->offset);
    fprintf(out, "    m%zub%" PRIu32 " [label=\"block %" PRIu32 ", offset %" PRIu32, place, index,
            index, block->offset);
    if (line)
        fprintf(out, ", line %" PRIu32, line);
    fprintf(out, "\\n%s x %" PRIu32 " opcode%s\", ", grouped(runs).text, block->instructions,
            plural(block->instructions));
    if (runs)
        fprintf(out, "fillcolor=\"%.3f %.3f 1\"];\n", 0.13 - 0.1 * heat(runs, most),
                0.1 + 0.6 * heat(runs, most));
    else
        fputs("fillcolor=white, color=gray60, fontcolor=gray40];\n", out);
}

static void put_edge(method_ref method, size_t place, uint32_t index, uint64_t most, FILE *out)
{
    const em_edge *edge = &method->graph.edges[index];
    const uint64_t runs = edge_runs(method, index);
    if (edge->from == EM_NO_BLOCK)
        fprintf(out,
                "    m%zux%" PRIu32 " [label=\"exception\", shape=plaintext, style=\"\"];\n"
                "    m%zux%" PRIu32,
                place, index, place, index);
    else
        fprintf(out, "    m%zub%" PRIu32, place, edge->from);
    fprintf(out, " -> m%zub%" PRIu32, place, edge->to);
    if (has_edge_counts(method))
        fprintf(out, " [label=\" %s\", penwidth=%.1f%s]", grouped(runs).text,
                1 + 2 * heat(runs, most), runs ? "" : ", style=dashed, color=gray60");
    fputs(";\n", out);
}

static void put_method(method_ref method, size_t place, FILE *out)
{
    uint64_t most = 0;
    for (uint32_t i = 0; i < method->block_count; i++)
        most = method->blocks[i].count > most ? method->blocks[i].count : most;
    fprintf(out, "  subgraph cluster_%zu {\n    label=\"", place);
    put_name(method->name, out);
    fprintf(out, "\\n%s call%s, %s opcodes, counts %s\";\n", grouped(method->calls).text,
            plural(method->calls), estimated(method->opcodes, method->charged > 0).text,
            em_counts_name(method->counts));
    for (uint32_t i = 0; i < method->graph.block_count; i++)
        put_block(method, place, i, most, out);
    for (uint32_t i = 0; i < method->graph.edge_count; i++)
        put_edge(method, place, i, most, out);
    fputs("  }\n", out);
}

void export_dot(const struct export_job *job)
{
    const struct profile *profile = job->profile;
    fputs("digraph profile {\n"
          "  graph [fontname=Helvetica, fontsize=12, color=gray80];\n"
          "  node [fontname=Helvetica, fontsize=10, shape=box, style=\"filled,rounded\"];\n"
          "  edge [fontname=Helvetica, fontsize=10];\n",
          job->out);
    size_t drawn = 0;
    for (size_t i = 0; i < profile->method_count && drawn < MOST_METHODS; i++) {
        if (has_block_counts(profile->methods[i]))
            put_method(profile->methods[i], drawn++, job->out);
    }
    if (drawn == 0)
        fail("%s has no control-flow graph with counts: that takes an edge or block collector",
             profile->only ? profile->only : profile->path);
    fputs("}\n", job->out);
}
