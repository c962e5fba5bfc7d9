/* LCOV's tracefile: a record for each source file, with function, branch and line counts.
 * The format has no place for the quality of counts, so that goes to standard error. */
#include "tools/emprof/export/coverage.h"
#include "tools/emprof/flow.h"
#include "tools/emprof/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct function {
    method_ref method;
    const char *path;
    bool is_inlined;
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
        if (functions[i].is_inlined)
            continue;
        fprintf(out, "FN:%" PRIu32 ",", functions[i].lines[0].line);
        put_name_line(functions[i].method->name, out);
    }
    for (size_t i = 0; i < count; i++) {
        if (functions[i].is_inlined)
            continue;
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
            if (runs || offset_runs(method, block_end(&graph->blocks[block])))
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
            runs = lines[i].runs > runs ? lines[i].runs : runs;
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
        /* A method that never ran has a graph, and no counts at all. */
        if (!functions[i].is_inlined &&
            (has_edge_counts(functions[i].method) || !has_block_counts(functions[i].method)))
            put_branches(functions[i].method, &forks, &branches, out);
    }
    fprintf(out, "BRF:%zu\nBRH:%zu\n", branches.found, branches.hit);
    put_lines(functions, count, out);
    fputs("end_of_record\n", out);
}

static int compare_functions(const void *left_place, const void *right_place)
{
    const struct function *left = left_place;
    const struct function *right = right_place;
    int order = strcmp(left->path, right->path);
    order = order ? order : compare_lines(left->lines, right->lines);
    return order ? order : strcmp(left->method->name, right->method->name);
}

/* genhtml stops at a file that it cannot read, and a profile has the methods of libraries too. */
static size_t list_functions(const struct export_job *job, const struct coverage *coverage,
                             struct function *functions)
{
    size_t count = 0;
    size_t homeless = 0;
    const char *example = NULL;
    for (size_t i = 0; i < coverage->count; i++) {
        const struct covered *item = &coverage->items[i];
        struct function function = {&item->method, item->source, item->is_inlined};
        if (job->sources->roots.count > 0)
            function.path = sources_find(job->sources, item->source);
        function.lines = method_lines(&item->method, &function.line_count);
        if (function.path && function.line_count > 0)
            functions[count++] = function;
        else
            free(function.lines);
        if (!function.path && !item->is_inlined && homeless++ == 0)
            example = item->source;
    }
    if (homeless && count == 0)
        fail("none of the profile's source files, such as %s, is in the folders of --source",
             example);
    if (homeless)
        note("warning: left out %s method%s whose source, such as %s, is not in the folders of "
             "--source",
             grouped(homeless).text, plural(homeless), example);
    qsort(functions, count, sizeof *functions, compare_functions);
    return count;
}

void export_lcov(const struct export_job *job)
{
    struct coverage coverage = coverage_collect(job);
    struct function *functions = allocate(coverage.count, sizeof *functions);
    const size_t count = list_functions(job, &coverage, functions);
    if (count == 0)
        fail("%s has no counts by source line: that takes an edge or block collector, and code "
             "compiled with its source file's name and line numbers (javac -g)",
             job->profile->only ? job->profile->only : job->profile->path);
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool is_of_library = true; /* it is known only from code that was inlined */
        for (; end < count && strcmp(functions[end].path, functions[first].path) == 0; end++)
            is_of_library &= functions[end].is_inlined;
        if (!is_of_library)
            put_file(functions + first, end - first, job->out);
    }
    for (size_t i = 0; i < count; i++)
        free(functions[i].lines);
    free(functions);
    coverage_free(&coverage);
}
