/* `coverage`: lines and branches by package, and the threshold on lines. */
#include "tools/emprof/base/terminal.h"
#include "tools/emprof/base/text.h"
#include "tools/emprof/coverage/collect.h"
#include "tools/emprof/coverage/reports.h"
#include "tools/emprof/read/read.h"

#include <stdlib.h>
#include <string.h>

/* Rounded down, so that only all is 100%. */
static struct figure share(struct tally tally)
{
    struct figure figure = {"-"};
    if (tally.found > 0) {
        const uint32_t tenths = (uint32_t)((uint64_t)tally.hit * 1000 / tally.found);
        snprintf(figure.text, sizeof figure.text, "%u.%u%%", tenths / 10, tenths % 10);
    }
    return figure;
}

static void print_row(const struct tally *counters, int width, const char *name)
{
    const struct tally lines = counters[LINES];
    const struct tally branches = counters[BRANCHES];
    const int used =
        printf("%6s %*s %*s  %8s %*s %*s  ", share(lines).text, width, grouped(lines.hit).text,
               width, grouped(lines.found).text, share(branches).text, width,
               grouped(branches.hit).text, width, grouped(branches.found).text);
    print_name_line(name, (size_t)used);
}

static void print_packages(const struct coverage *coverage, const struct tally *total)
{
    const int width = column_width(
        total[LINES].found > total[BRANCHES].found ? total[LINES].found : total[BRANCHES].found,
        "taken");
    printf("%s%6s %*s %*s  %8s %*s %*s  package%s\n", colour(BOLD), "lines", width, "run", width,
           "of", "branches", width, "taken", width, "of", colour(PLAIN));
    for (size_t first = 0, end = 0; first < coverage->file_count; first = end) {
        const struct unit *file = &coverage->files[first];
        struct tally sums[COUNTERS] = {0};
        end = package_end(coverage, first);
        for (size_t i = first; i < end; i++)
            add_counters(sums, coverage->files[i].counters);
        char *name = formatted("%.*s", (int)package_length(file), file->methods->source);
        for (char *at = name; (at = strchr(at, '/'));)
            *at = '.';
        print_row(sums, width, *name ? name : "(default package)");
        free(name);
    }
    print_row(total, width, "(total)");
}

int run_coverage(const struct options *options)
{
    struct profile profile = profile_read_within(options->operands[0], &options->scope);
    struct sources sources = sources_open(options->sources);
    struct coverage coverage = coverage_collect(
        &(struct export_job){&profile, &sources, options->classes, stdout, options->allows_skipped},
        options->fail_under >= 0 ? NEEDS_ALL : NEEDS_CLASSES);
    struct tally total[COUNTERS] = {0};
    for (size_t i = 0; i < coverage.file_count; i++)
        add_counters(total, coverage.files[i].counters);
    print_packages(&coverage, total);
    print_notes(&profile);
    const struct tally lines = total[LINES];
    const bool falls_short = percent(lines.hit, lines.found) < options->fail_under;
    fflush(stdout);
    if (falls_short)
        note("%s of %s lines ran (%s), which is under %.10g%%", grouped(lines.hit).text,
             grouped(lines.found).text, share(lines).text, options->fail_under);
    coverage_free(&coverage);
    sources_close(&sources);
    profile_free(&profile);
    return falls_short ? EXIT_PAST_LIMIT : EXIT_SUCCESS;
}
