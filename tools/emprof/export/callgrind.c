/* Callgrind's profile format. A position is a bytecode offset and a line, and the costs are opcodes
 * and calls. A call record has the estimated cost of all that its calls led to. */
#include "tools/emprof/base/text.h"
#include "tools/emprof/calls/inclusive.h"
#include "tools/emprof/export/formats.h"
#include "tools/emprof/export/source.h"
#include "tools/emprof/profile/flow.h"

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

struct writer {
    const struct export_job *job;
    struct call_graph graph;
    struct cost *costs;
    json_t *numbers; /* of the names that have been written */
};

/* Names always come after a number, or one that starts like "(1)" would be read as a reference. */
static void put_name(const struct writer *writer, const char *field, bool is_file, const char *name)
{
    char *key = formatted("%d%s", is_file, name);
    const json_t *known = json_object_get(writer->numbers, key);
    const size_t number =
        known ? (size_t)json_integer_value(known) : json_object_size(writer->numbers) + 1;
    fprintf(writer->job->out, "%s=(%zu)", field, number);
    if (!known) {
        set_member(writer->numbers, key, json_count(number));
        fputc(' ', writer->job->out);
        put_printable(name, writer->job->out);
    }
    fputc('\n', writer->job->out);
    free(key);
}

/* Tools add up functions of one name, so versions get their checksum. */
static void put_names(const struct writer *writer, method_ref method, bool is_callee)
{
    char *source = method_source_name(method);
    const char *path = sources_find(writer->job->sources, source);
    put_name(writer, is_callee ? "cfi" : "fl", true, path ? path : source ? source : "???");
    free(source);
    char version[16] = "";
    char counts[16] = "";
    if (em_snapshot_find(writer->job->profile->snapshot, method->name, 1))
        snprintf(version, sizeof version, " #%08" PRIx32, method->checksum);
    if (method->counts != EM_COUNTS_COMPLETE)
        snprintf(counts, sizeof counts, " [%s]", em_counts_name(method->counts));
    char *name = formatted("%s%s%s", method->name, version, counts);
    put_name(writer, is_callee ? "cfn" : "fn", false, name);
    free(name);
}

static void put_calls(const struct writer *writer, method_ref method)
{
    FILE *out = writer->job->out;
    const struct arcs arcs = arcs_from(&writer->graph, method);
    for (const struct arc *arc = arcs.items; arc < arcs.items + arcs.count; arc++) {
        if (!arc->callee || !arc_is_counted(arc))
            continue;
        const struct cost *cost = &writer->costs[arc - writer->graph.by_caller];
        put_names(writer, arc->callee, true);
        fprintf(out, "calls=%" PRIu64 " ", arc->count);
        put_position(&arc->callee->graph, 0, out);
        fputc('\n', out);
        put_position(&method->graph, arc->site->offset, out);
        fprintf(out, " %" PRIu64 " %" PRIu64 "\n", cost->opcodes, cost->calls);
    }
}

/* It stands as a function of its own, which each method calls once. */
static void put_charge(const struct writer *writer, method_ref method)
{
    FILE *out = writer->job->out;
    for (int is_callee = 1; is_callee >= 0; is_callee--) {
        put_name(writer, is_callee ? "cfi" : "fl", true, "???");
        put_name(writer, is_callee ? "cfn" : "fn", false, "(code that is not listed) [estimate]");
        if (is_callee) {
            fputs("calls=1 0x0 0\n", out);
            put_position(&method->graph, 0, out);
        } else {
            fputs("0x0 0", out);
        }
        fprintf(out, " %" PRIu64 "\n", method->charged);
    }
}

static void put_heading(const struct export_job *job, bool has_calls)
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
    if (has_calls)
        fputs("\ndesc: Estimates: inclusive costs, and the targets of virtual calls", job->out);
    for (size_t i = 0; em_snapshot_note(profile->snapshot, i); i++) {
        fputs("\ndesc: Note: ", job->out);
        put_printable(em_snapshot_note(profile->snapshot, i)->text, job->out);
    }
    fprintf(job->out,
            "\npositions: instr line\nevents: Opcodes Calls\nsummary: %" PRIu64 " %" PRIu64 "\n",
            opcodes, calls);
}

void export_callgrind(const struct export_job *job)
{
    const struct profile *profile = job->profile;
    struct writer writer = {job, call_graph_build(profile->snapshot), NULL,
                            require_memory(json_object())};
    writer.costs = inclusive_costs(profile->snapshot, &writer.graph);
    put_heading(job, writer.graph.count > 0);
    for (size_t i = 0; i < profile->method_count; i++) {
        method_ref method = profile->methods[i];
        if (method->calls == 0 && method->opcodes == 0)
            continue;
        fputc('\n', job->out);
        put_names(&writer, method, false);
        put_costs(method, job->out);
        if (has_edge_counts(method))
            put_jumps(method, job->out);
        put_calls(&writer, method);
        if (method->charged > 0)
            put_charge(&writer, method);
    }
    json_decref(writer.numbers);
    free(writer.costs);
    call_graph_free(&writer.graph);
}
