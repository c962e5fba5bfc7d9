/* LCOV's tracefile: a record for each source file, with function, branch and line counts.
 * The format has no place for the quality of counts, so that goes to standard error. */
#include "tools/emprof/coverage/coverage.h"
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

/* The methods of one source file, by first line, and each line's count. */
struct file {
    const struct function *functions;
    size_t function_count;
    struct line_count *lines;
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

static bool ran_between(const struct file *file, uint32_t first, uint32_t end)
{
    const struct line_count key = {.line = first};
    const struct line_count *line =
        bsearch(&key, file->lines, file->line_count, sizeof key, compare_lines);
    for (; line && line < file->lines + file->line_count && line->line < end; line++) {
        if (line->runs)
            return true;
    }
    return false;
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

/* A block with several ways out. */
struct fork {
    uint32_t line;
    uint32_t block;
    method_ref method;
    const struct exits *exits;
};

/* An outer class comes first, since it may load without those within it. */
static int compare_forks(const void *left_place, const void *right_place)
{
    const struct fork *left = left_place;
    const struct fork *right = right_place;
    int order = COMPARE(left->line, right->line);
    order = order ? order
                  : COMPARE(strcspn(left->method->name, "."), strcspn(right->method->name, "."));
    order = order ? order : strcmp(left->method->name, right->method->name);
    order = order ? order : COMPARE(left->method->checksum, right->method->checksum);
    return order ? order : COMPARE(left->block, right->block);
}

static size_t list_forks(const struct function *function, const struct exits *exits,
                         struct fork *forks)
{
    method_ref method = function->method;
    /* A method that never ran has a graph, and no counts at all. */
    if (function->is_inlined || (has_block_counts(method) && !has_edge_counts(method)))
        return 0;
    size_t count = 0;
    for (uint32_t block = 0; block < method->graph.block_count; block++) {
        const uint32_t line = line_at(&method->graph, block_end(&method->graph.blocks[block]));
        if (exits->first[block + 1] - exits->first[block] >= 2 && line != 0)
            forks[count++] = (struct fork){line, block, method, exits};
    }
    return count;
}

static bool was_taken(const struct fork *fork)
{
    const uint32_t *first = &fork->exits->first[fork->block];
    for (uint32_t way = first[0]; way < first[1]; way++) {
        if (edge_runs(fork->method, fork->exits->edges[way]))
            return true;
    }
    return false;
}

static void put_fork(const struct fork *fork, size_t number, struct tally *tally, FILE *out)
{
    const uint32_t *first = &fork->exits->first[fork->block];
    const bool was_reached =
        offset_runs(fork->method, block_end(&fork->method->graph.blocks[fork->block])) > 0;
    for (uint32_t way = 0; way < first[1] - first[0]; way++) {
        const uint64_t runs = edge_runs(fork->method, fork->exits->edges[first[0] + way]);
        fprintf(out, "BRDA:%" PRIu32 ",%zu,%" PRIu32 ",", fork->line, number, way);
        if (runs || was_reached)
            fprintf(out, "%" PRIu64 "\n", runs);
        else
            fputs("-\n", out);
        count_in(tally, runs);
    }
}

static bool has_untaken_forks(const struct file *file, const struct fork *forks, size_t count)
{
    for (size_t i = 0; i < count;) {
        const uint32_t line = forks[i].line;
        bool is_taken = false;
        for (; i < count && forks[i].line == line; i++)
            is_taken |= was_taken(&forks[i]);
        if (!is_taken && ran_between(file, line, line + 1))
            return true;
    }
    return false;
}

/* Forks are numbered within their line, so that runs that loaded other classes still add up.
 * Returns whether a line ran without taking any of its branches. */
static bool put_branches(const struct file *file, FILE *out)
{
    const struct function *functions = file->functions;
    const size_t count = file->function_count;
    size_t blocks = 0;
    for (size_t i = 0; i < count; i++)
        blocks += functions[i].method->graph.block_count;
    struct exits *exits = allocate(count, sizeof *exits);
    struct fork *forks = allocate(blocks, sizeof *forks);
    size_t fork_count = 0;
    for (size_t i = 0; i < count; i++) {
        exits[i] = graph_exits(&functions[i].method->graph);
        fork_count += list_forks(&functions[i], &exits[i], forks + fork_count);
    }
    qsort(forks, fork_count, sizeof *forks, compare_forks);
    struct tally tally = {0};
    for (size_t i = 0, number = 0; i < fork_count; i++) {
        number = i > 0 && forks[i].line == forks[i - 1].line ? number + 1 : 0;
        put_fork(&forks[i], number, &tally, out);
    }
    fprintf(out, "BRF:%zu\nBRH:%zu\n", tally.found, tally.hit);
    const bool has_untaken = has_untaken_forks(file, forks, fork_count);
    for (size_t i = 0; i < count; i++)
        exits_free(&exits[i]);
    free(exits);
    free(forks);
    return has_untaken;
}

static struct file gather_file(const struct function *functions, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += functions[i].line_count;
    struct line_count *lines = allocate(total, sizeof *lines);
    for (size_t i = 0, used = 0; i < count; used += functions[i++].line_count)
        memcpy(lines + used, functions[i].lines, functions[i].line_count * sizeof *lines);
    qsort(lines, total, sizeof *lines, compare_lines);
    size_t kept = 0;
    for (size_t i = 0; i < total; i++) {
        if (kept == 0 || lines[kept - 1].line != lines[i].line)
            lines[kept++] = lines[i];
        else if (lines[i].runs > lines[kept - 1].runs)
            lines[kept - 1] = lines[i];
    }
    return (struct file){functions, count, lines, kept};
}

static void put_lines(const struct file *file, FILE *out)
{
    struct tally tally = {0};
    for (size_t i = 0; i < file->line_count; i++) {
        fprintf(out, "DA:%" PRIu32 ",%" PRIu64 "\n", file->lines[i].line, file->lines[i].runs);
        count_in(&tally, file->lines[i].runs);
    }
    fprintf(out, "LF:%zu\nLH:%zu\n", tally.found, tally.hit);
}

/* genhtml takes a function to go on until the next one starts. The format's later form for a
 * function's last line is misread by lcov 1. */
static bool has_run_lines_in_unrun_function(const struct file *file)
{
    uint32_t end = UINT32_MAX;
    for (size_t i = file->function_count; i-- > 0;) {
        const struct function *function = &file->functions[i];
        if (function->is_inlined)
            continue;
        const uint32_t first = function->lines[0].line;
        if (function->method->calls == 0 && ran_between(file, first, end))
            return true;
        end = first;
    }
    return false;
}

/* Returns whether genhtml's consistency check, which expects C, may refuse these true counts. */
static bool put_file(const struct function *functions, size_t count, FILE *out)
{
    const struct file file = gather_file(functions, count);
    fputs("TN:\nSF:", out);
    put_printable(functions[0].path, out);
    fputc('\n', out);
    put_functions(functions, count, out);
    const bool is_doubted = put_branches(&file, out) || has_run_lines_in_unrun_function(&file);
    put_lines(&file, out);
    fputs("end_of_record\n", out);
    free(file.lines);
    return is_doubted;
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
    bool is_doubted = false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool is_of_library = true; /* it is known only from code that was inlined */
        for (; end < count && strcmp(functions[end].path, functions[first].path) == 0; end++)
            is_of_library &= functions[end].is_inlined;
        if (!is_of_library)
            is_doubted |= put_file(functions + first, end - first, job->out);
    }
    if (is_doubted)
        note("note: give genhtml and lcov 2.2 or later --rc check_data_consistency=0; they do not "
             "expect code that never ran, such as a lambda's, among lines that did");
    for (size_t i = 0; i < count; i++)
        free(functions[i].lines);
    free(functions);
    coverage_free(&coverage);
}
