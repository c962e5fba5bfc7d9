/* LCOV's tracefile: a record for each source file, with function, branch and line counts.
 * The format has no place for the quality of counts, so that goes to standard error. */
#include "tools/emprof/base/text.h"
#include "tools/emprof/coverage/collect.h"
#include "tools/emprof/coverage/reports.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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

static void put_functions(const struct unit *file, FILE *out)
{
    const struct covered *end = file->methods + file->method_count;
    for (const struct covered *method = file->methods; method < end; method++) {
        if (method->is_inlined)
            continue;
        fprintf(out, "FN:%" PRIu32 ",", method->lines[0].number);
        put_name_line(method->name, out);
    }
    for (const struct covered *method = file->methods; method < end; method++) {
        if (method->is_inlined)
            continue;
        fprintf(out, "FNDA:%" PRIu64 ",", method->calls);
        put_name_line(method->name, out);
    }
    fprintf(out, "FNF:%zu\nFNH:%zu\n", file->counters[METHODS].found, file->counters[METHODS].hit);
}

struct named_branch {
    const struct branch *branch;
    const char *method;
};

/* An outer class comes first, since it may load without those within it. */
static int compare_branches(const void *left_place, const void *right_place)
{
    const struct named_branch *left = left_place;
    const struct named_branch *right = right_place;
    int order = COMPARE(left->branch->line, right->branch->line);
    order =
        order ? order
              : COMPARE(split_name(left->method).class_name, split_name(right->method).class_name);
    order = order ? order : strcmp(left->method, right->method);
    return order ? order : COMPARE((uintptr_t)left->branch, (uintptr_t)right->branch);
}

/* Forks are numbered within their line, so that runs that loaded other classes still add up. */
static void put_branches(const struct unit *file, FILE *out)
{
    const struct tally tally = file->counters[BRANCHES];
    struct named_branch *all = allocate(tally.found, sizeof *all);
    for (size_t i = 0, count = 0; i < file->method_count; i++) {
        const struct covered *method = &file->methods[i];
        for (size_t j = 0; j < method->branch_count; j++)
            all[count++] = (struct named_branch){&method->branches[j], method->name};
    }
    qsort(all, tally.found, sizeof *all, compare_branches);
    for (size_t i = 0, fork = 0; i < tally.found; i++) {
        const struct branch *branch = all[i].branch;
        fork = i > 0 && branch->line == all[i - 1].branch->line ? fork + (branch->way == 0) : 0;
        fprintf(out, "BRDA:%" PRIu32 ",%zu,%" PRIu32 ",", branch->line, fork, branch->way);
        if (branch->runs || branch->was_reached)
            fprintf(out, "%" PRIu64 "\n", branch->runs);
        else
            fputs("-\n", out);
    }
    fprintf(out, "BRF:%zu\nBRH:%zu\n", tally.found, tally.hit);
    free(all);
}

static void put_file(const struct unit *file, FILE *out)
{
    fputs("TN:\nSF:", out);
    put_printable(file->methods->path, out);
    fputc('\n', out);
    put_functions(file, out);
    put_branches(file, out);
    for (size_t i = 0; i < file->line_count; i++)
        fprintf(out, "DA:%" PRIu32 ",%" PRIu64 "\n", file->lines[i].number, file->lines[i].runs);
    fprintf(out, "LF:%zu\nLH:%zu\nend_of_record\n", file->line_count, file->counters[LINES].hit);
}

/* genhtml's consistency check expects C. It refuses a line that ran but took none of its branches,
 * or lies in a function that never ran; it takes a function to go on until the next one starts.
 * The format's later form for a function's last line is misread by lcov 1. */
static bool looks_inconsistent(const struct unit *file)
{
    bool is_in_unrun = false;
    const struct covered *method = file->methods;
    for (const struct covered_line *line = file->lines; line < file->lines + file->line_count;
         line++) {
        for (; method < file->methods + file->method_count && method->lines->number <= line->number;
             method++)
            is_in_unrun = method->is_inlined ? is_in_unrun : method->calls == 0;
        if (line->runs && (is_in_unrun || (line->branches.found && !line->branches.hit)))
            return true;
    }
    return false;
}

void export_lcov(const struct export_job *job)
{
    struct coverage coverage = coverage_collect(job, NEEDS_LINES);
    bool is_doubted = false;
    for (size_t i = 0; i < coverage.file_count; i++) {
        put_file(&coverage.files[i], job->out);
        is_doubted |= looks_inconsistent(&coverage.files[i]);
    }
    if (is_doubted)
        note("note: give genhtml and lcov 2.2 or later --rc check_data_consistency=0; they do not "
             "expect code that never ran, such as a lambda's, among lines that did");
    coverage_free(&coverage);
}
