/* Callgrind's profile format. A position is a bytecode offset and a line, and the costs are opcodes
 * and calls. A profile does not know who called whom, so there are no call records. */
#include "tools/emprof/export/export.h"
#include "tools/emprof/export/flow.h"
#include "tools/emprof/export/source.h"
#include "tools/emprof/text.h"

#include <inttypes.h>
#include <stdlib.h>

static void put_position(const em_graph *graph, uint32_t offset, FILE *out)
{
    fprintf(out, "0x%" PRIx32 " %" PRIu32, offset, line_at(graph, offset));
}

static void put_costs(method_ref method, FILE *out)
{
    put_position(&method->graph, 0, out);
    fprintf(out, " 0 %" PRIu64 "\n", method->calls);
    size_t count = 0;
    struct piece *pieces = graph_pieces(&method->graph, &count);
    for (size_t i = 0; i < count; i++) {
        const uint64_t opcodes =
            multiply_counts(block_runs(method, pieces[i].block), pieces[i].instructions);
        if (opcodes == 0)
            continue;
        put_position(&method->graph, pieces[i].offset, out);
        fprintf(out, " %" PRIu64 "\n", opcodes);
    }
    free(pieces);
}

/* Valgrind writes, and KCachegrind reads, "jcnd=taken/executed"; the manual has another order. */
static void put_jumps(method_ref method, FILE *out)
{
    const em_graph *graph = &method->graph;
    struct exits exits = graph_exits(graph);
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        const em_edge *edge = &graph->edges[i];
        const uint64_t taken = edge_runs(method, i);
        if (edge->from == EM_NO_BLOCK || edge->to == edge->from + 1 || taken == 0)
            continue;
        const uint64_t executed = block_runs(method, edge->from);
        if (exits.first[edge->from + 1] - exits.first[edge->from] > 1)
            fprintf(out, "jcnd=%" PRIu64 "/%" PRIu64 " ", taken,
                    executed > taken ? executed : taken);
        else
            fprintf(out, "jump=%" PRIu64 " ", taken);
        put_position(graph, graph->blocks[edge->to].offset, out);
        fputc('\n', out);
        put_position(graph, block_end(&graph->blocks[edge->from]), out);
        fputc('\n', out);
    }
    exits_free(&exits);
}

/* Names always come after a number, or one that starts like "(1)" would be read as a reference.
 * Tools add up functions of one name, so versions get their checksum. */
static void put_names(const struct export_job *job, method_ref method, size_t number)
{
    char *path = source_path(job->source_root, method);
    fprintf(job->out, "\nfl=(%zu) ", number);
    put_printable(path ? path : "???", job->out);
    free(path);
    fprintf(job->out, "\nfn=(%zu) ", number);
    put_printable(method->name, job->out);
    if (em_snapshot_find(job->profile->snapshot, method->name, 1))
        fprintf(job->out, " #%08" PRIx32, method->checksum);
    if (method->counts != EM_COUNTS_COMPLETE)
        fprintf(job->out, " [%s]", em_counts_name(method->counts));
    fputc('\n', job->out);
}

void export_callgrind(const struct export_job *job)
{
    const struct profile *profile = job->profile;
    uint64_t opcodes = 0;
    uint64_t calls = 0;
    for (size_t i = 0; i < profile->method_count; i++) {
        opcodes = add_counts(opcodes, profile->methods[i]->opcodes);
        calls = add_counts(calls, profile->methods[i]->calls);
    }
    fprintf(job->out, "# callgrind format\nversion: 1\ncreator: emprof %s\ncmd: ", em_version());
    put_printable(profile->path, job->out);
    fprintf(job->out,
            "\npositions: instr line\nevents: Opcodes Calls\nsummary: %" PRIu64 " %" PRIu64 "\n",
            opcodes, calls);
    for (size_t i = 0; i < profile->method_count; i++) {
        method_ref method = profile->methods[i];
        if (method->calls == 0 && method->opcodes == 0)
            continue;
        put_names(job, method, i + 1);
        put_costs(method, job->out);
        if (has_edge_counts(method))
            put_jumps(method, job->out);
    }
}
