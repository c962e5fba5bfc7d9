/* LCOV's tracefile: a record for each source file, with function, branch and line counts.
 * The format has no place for the quality of counts, so that goes to standard error. */
#include "tools/emprof/export/export.h"
#include "tools/emprof/export/flow.h"
#include "tools/emprof/export/source.h"
#include "tools/emprof/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct function {
    method_ref method;
    char *path;
    struct line_count *lines; /* at least one */
    size_t line_count;
};

struct tally {
    size_t found;
    size_t hit;
};

static void count_in(struct tally *tally, uint64_t runs)
{
    tally->found++;
    tally->hit += runs > 0;
}

/* A comma would end the name. */
static void put_name_line(const char *name, FILE *out)
{
    char *text = printable(name);
    for (const char *at = text; *at; at++) {
        if (*at == ',')
            fputs("\\u002C", out);
        else
            fputc(*at, out);
    }
    fputc('\n', out);
    free(text);
}

static void put_functions(const struct function *functions, size_t count, FILE *out)
{
    struct tally tally = {0};
    for (size_t i = 0; i < count; i++) {
        fprintf(out, "FN:%" PRIu32 ",", functions[i].lines[0].line);
        put_name_line(functions[i].method->name, out);
    }
    for (size_t i = 0; i < count; i++) {
        fprintf(out, "FNDA:%" PRIu64 ",", functions[i].method->calls);
        put_name_line(functions[i].method->name, out);
        count_in(&tally, functions[i].method->calls);
    }
    fprintf(out, "FNF:%zu\nFNH:%zu\n", tally.found, tally.hit);
}

/* `forks` numbers the branching blocks of a file, since methods can share a line. */
static void put_branches(method_ref method, size_t *forks, struct tally *tally, FILE *out)
{
    const em_graph *graph = &method->graph;
    struct exits exits = graph_exits(graph);
    for (uint32_t block = 0; block < graph->block_count; block++) {
        const uint32_t ways = exits.first[block + 1] - exits.first[block];
        const uint32_t line = line_at(graph, block_end(&graph->blocks[block]));
        if (ways < 2 || line == 0)
            continue;
        for (uint32_t way = 0; way < ways; way++) {
            const uint64_t runs = edge_runs(method, exits.edges[exits.first[block] + way]);
            fprintf(out, "BRDA:%" PRIu32 ",%zu,%" PRIu32 ",", line, *forks, way);
            if (runs || block_runs(method, block))
                fprintf(out, "%" PRIu64 "\n", runs);
            else
                fputs("-\n", out);
            count_in(tally, runs);
        }
        ++*forks;
    }
    exits_free(&exits);
}

static void put_lines(const struct function *functions, size_t count, FILE *out)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += functions[i].line_count;
    struct line_count *lines = allocate(total, sizeof *lines);
    for (size_t i = 0, used = 0; i < count; used += functions[i++].line_count)
        memcpy(lines + used, functions[i].lines, functions[i].line_count * sizeof *lines);
    qsort(lines, total, sizeof *lines, compare_lines);
    struct tally tally = {0};
    for (size_t i = 0; i < total;) {
        const uint32_t line = lines[i].line;
        uint64_t runs = 0;
        for (; i < total && lines[i].line == line; i++)
            runs = add_counts(runs, lines[i].runs);
        fprintf(out, "DA:%" PRIu32 ",%" PRIu64 "\n", line, runs);
        count_in(&tally, runs);
    }
    fprintf(out, "LF:%zu\nLH:%zu\n", tally.found, tally.hit);
    free(lines);
}

static void put_file(const struct function *functions, size_t count, FILE *out)
{
    fputs("TN:\nSF:", out);
    put_printable(functions[0].path, out);
    fputc('\n', out);
    put_functions(functions, count, out);
    struct tally branches = {0};
    size_t forks = 0;
    for (size_t i = 0; i < count; i++) {
        if (has_edge_counts(functions[i].method))
            put_branches(functions[i].method, &forks, &branches, out);
    }
    fprintf(out, "BRF:%zu\nBRH:%zu\n", branches.found, branches.hit);
    put_lines(functions, count, out);
    fputs("end_of_record\n", out);
}

/* Of several versions of a method, only one can match the source: the hottest is taken. */
static bool is_main_version(const struct profile *profile, method_ref method)
{
    method_ref other = NULL;
    for (size_t i = 0; (other = em_snapshot_find(profile->snapshot, method->name, i)); i++) {
        if (other->opcodes > method->opcodes ||
            (other->opcodes == method->opcodes && other->checksum < method->checksum))
            return false;
    }
    return true;
}

static void function_free(struct function *function)
{
    free(function->path);
    free(function->lines);
}

static int compare_functions(const void *left_place, const void *right_place)
{
    const struct function *left = left_place;
    const struct function *right = right_place;
    int order = strcmp(left->path, right->path);
    order = order ? order : compare_lines(left->lines, right->lines);
    return order ? order : strcmp(left->method->name, right->method->name);
}

static size_t collect_functions(const struct export_job *job, struct function *functions)
{
    size_t count = 0;
    for (size_t i = 0; i < job->profile->method_count; i++) {
        method_ref method = job->profile->methods[i];
        if (!has_block_counts(method) || !is_main_version(job->profile, method))
            continue;
        struct function function = {method, source_path(job->source_root, method), NULL, 0};
        function.lines = method_lines(method, &function.line_count);
        if (function.path && function.line_count > 0)
            functions[count++] = function;
        else
            function_free(&function);
    }
    qsort(functions, count, sizeof *functions, compare_functions);
    return count;
}

/* genhtml stops at a file that it cannot read, and a profile has the methods of libraries too. */
static size_t keep_with_source(struct function *functions, size_t count, const char *root)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (access(functions[i].path, F_OK) == 0)
            functions[kept++] = functions[i];
        else
            function_free(&functions[i]);
    }
    if (kept == 0)
        fail("none of the profile's source files is in %s, which should hold the top package",
             root);
    if (kept < count)
        note("warning: left out %s method%s whose source is not in %s", grouped(count - kept).text,
             plural(count - kept), root);
    return kept;
}

void export_lcov(const struct export_job *job)
{
    const struct profile *profile = job->profile;
    struct function *functions = allocate(profile->method_count, sizeof *functions);
    size_t count = collect_functions(job, functions);
    const size_t left_out = profile->method_count - count;
    if (count == 0)
        fail("%s has no counts by source line: that takes an edge or block collector, and code "
             "compiled with its source file's name and line numbers (javac -g)",
             profile->only ? profile->only : profile->path);
    if (job->source_root)
        count = keep_with_source(functions, count, job->source_root);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(functions[end].path, functions[first].path) == 0)
            end++;
        put_file(functions + first, end - first, job->out);
    }
    size_t partial = 0;
    for (size_t i = 0; i < count; i++) {
        partial += functions[i].method->counts != EM_COUNTS_COMPLETE;
        function_free(&functions[i]);
    }
    free(functions);
    if (left_out)
        note("warning: left out %s method%s with no counts by source line, or with a hotter "
             "version of the same name",
             grouped(left_out).text, plural(left_out));
    if (partial)
        note("warning: counts are incomplete for %s method%s, so lines that ran may show none",
             grouped(partial).text, plural(partial));
}
