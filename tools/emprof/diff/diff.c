/* `diff`: pairs the methods of two profiles, applies the limits, and picks the report. */
#include "tools/emprof/diff/diff.h"

#include "tools/emprof/base/terminal.h"
#include "tools/emprof/base/text.h"
#include "tools/emprof/diff/compare.h"
#include "tools/emprof/read/read.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double growth_of(const uint64_t work[SIDES])
{
    if (work[OLD] == 0)
        return work[NEW] ? INFINITY : 0;
    return work[NEW] >= work[OLD] ? percent(work[NEW] - work[OLD], work[OLD])
                                  : -percent(work[OLD] - work[NEW], work[OLD]);
}

double shown_overlap(const struct comparison *comparison)
{
    return floor((comparison->overlap + NOISE) * 100) / 100;
}

const char *work_unit(const struct comparison *comparison, enum measure measure)
{
    static const char *const units[MEASURES] = {"opcodes", "bytes allocated", "bytes copied"};
    return comparison->by_calls ? "calls" : units[measure];
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const struct pair *)left)->name, ((const struct pair *)right)->name);
}

struct pair *pair_named(const struct comparison *comparison, const char *name)
{
    return bsearch(&(struct pair){name}, comparison->pairs, comparison->pair_count,
                   sizeof(struct pair), compare_names);
}

static void add_pair(struct comparison *comparison, const char *name)
{
    struct pair *pair = &comparison->pairs[comparison->pair_count++];
    uint32_t checksums[SIDES] = {0};
    pair->name = name;
    for (size_t side = 0; side < SIDES; side++) {
        const em_snapshot *snapshot = comparison->profiles[side].snapshot;
        method_ref method = NULL;
        for (size_t i = 0; (method = em_snapshot_find(snapshot, name, i)); i++) {
            for (enum measure measure = 0; measure < measure_count(comparison); measure++)
                pair->work[measure][side] =
                    add_counts(pair->work[measure][side],
                               comparison->by_calls ? method->calls : method_work(method, measure));
            pair->charged[side] = add_counts(pair->charged[side], method->charged);
            pair->calls[side] = add_counts(pair->calls[side], method->calls);
            pair->lacks_bytes |= method_lacks_bytes(method);
            pair->counts = method->counts > pair->counts ? method->counts : pair->counts;
            checksums[side] ^= method->checksum;
        }
    }
    pair->is_rewritten =
        pair->work[OPCODES][OLD] && pair->work[OPCODES][NEW] && checksums[OLD] != checksums[NEW];
    comparison->without_bytes += pair->lacks_bytes;
    for (enum measure measure = ALLOCATED; pair->lacks_bytes && measure < MEASURES; measure++)
        pair->work[measure][OLD] = pair->work[measure][NEW] = 0;
}

/* A method that only one run counted would pass for a saving, or for growth. */
static void share_work(struct comparison *comparison)
{
    struct pair *end = comparison->pairs + comparison->pair_count;
    for (const struct pair *pair = comparison->pairs; pair < end; pair++) {
        for (size_t side = 0; pair->counts != EM_COUNTS_NONE && side < SIDES; side++) {
            for (enum measure measure = 0; measure < MEASURES; measure++)
                comparison->totals[measure][side] =
                    add_counts(comparison->totals[measure][side], pair->work[measure][side]);
        }
    }
    for (struct pair *pair = comparison->pairs; pair < end; pair++) {
        for (size_t side = 0; pair->counts != EM_COUNTS_NONE && side < SIDES; side++)
            pair->share[side] =
                percent(pair->work[OPCODES][side], comparison->totals[OPCODES][side]);
        comparison->overlap += fmin(pair->share[OLD], pair->share[NEW]);
    }
}

static void pair_methods(struct comparison *comparison)
{
    const struct profile *profiles = comparison->profiles;
    comparison->by_calls = (!profiles[OLD].opcodes && profiles[OLD].calls) ||
                           (!profiles[NEW].opcodes && profiles[NEW].calls);
    comparison->has_bytes =
        profiles[OLD].has_bytes && profiles[NEW].has_bytes && !comparison->by_calls;
    for (size_t side = 0; side < SIDES; side++) {
        if ((comparison->by_calls ? profiles[side].calls : profiles[side].opcodes) == 0)
            fail("%s has no counts to compare. %s", profiles[side].path,
                 profile_gap(&profiles[side]) ? profile_gap(&profiles[side]) : "");
    }
    comparison->pairs =
        allocate(profiles[OLD].method_count + profiles[NEW].method_count, sizeof(struct pair));
    for (size_t side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < profiles[side].method_count; i++) {
            method_ref method = profiles[side].methods[i];
            method_ref first = em_snapshot_find(profiles[OLD].snapshot, method->name, 0);
            if (method ==
                (first ? first : em_snapshot_find(profiles[NEW].snapshot, method->name, 0)))
                add_pair(comparison, method->name);
        }
    }
    share_work(comparison);
    if (comparison->totals[OPCODES][OLD] == 0 && comparison->totals[OPCODES][NEW] == 0)
        fail("no method that ran has counts in both profiles");
    qsort(comparison->pairs, comparison->pair_count, sizeof(struct pair), compare_names);
}

char *side_story(const struct comparison *comparison, enum side side)
{
    const struct profile *profile = &comparison->profiles[side];
    size_t partial = 0;
    for (size_t i = 0; i < profile->method_count; i++)
        partial += profile->methods[i]->counts != EM_COUNTS_COMPLETE &&
                   !method_is_empty(profile->methods[i]);
    char *counts =
        partial
            ? formatted("counts incomplete for %s method%s", grouped(partial).text, plural(partial))
            : formatted("counts %s", profile_gap(profile) ? "incomplete" : "complete");
    char *line = formatted("%s: %s %s, %s", profile->path,
                           estimated(comparison->totals[OPCODES][side], profile->charged > 0).text,
                           work_unit(comparison, OPCODES), counts);
    free(counts);
    return line;
}

static void print_heading(const struct comparison *comparison)
{
    for (enum side side = OLD; side < SIDES; side++) {
        char *line = side_story(comparison, side);
        const size_t used = (size_t)printf("%-9s", side == OLD ? "Old" : "New");
        print_wrapped(line, used);
        free(line);
        const em_note *each = NULL;
        for (size_t i = 0; (each = em_snapshot_note(comparison->profiles[side].snapshot, i)); i++)
            print_wrapped(each->text, (size_t)printf("%*s", (int)used, ""));
    }
    printf("Overlap  %s%.2f%%%s\n", colour(BOLD), shown_overlap(comparison), colour(PLAIN));
}

int run_diff(const struct options *options)
{
    enum {
        TEXT,
        JSON,
        MARKDOWN
    };
    const size_t format = choose("diff", "format", options->format,
                                 (const char *const[]){"text", "json", "markdown", NULL});
    struct comparison comparison = {
        .profiles = {profile_read_within(options->operands[OLD], &options->scope),
                     profile_read_within(options->operands[NEW], &options->scope)}};
    pair_methods(&comparison);
    apply_limits(&comparison, options);
    if (format == JSON) {
        print_growth_json(&comparison, options);
    } else if (format == MARKDOWN) {
        print_growth_markdown(&comparison, options);
    } else {
        print_heading(&comparison);
        if (options->is_absolute || has_growth_limit(options))
            print_growth(&comparison, options->limit);
        else
            print_shares(&comparison, options->limit);
    }
    fflush(stdout);
    for (size_t i = 0; i < comparison.breach_count; i++) {
        note("%s", comparison.breaches[i]);
        free(comparison.breaches[i]);
    }
    free(comparison.pairs);
    for (size_t side = 0; side < SIDES; side++) {
        call_graph_free(&comparison.graphs[side]);
        profile_free(&comparison.profiles[side]);
    }
    return comparison.breach_count ? EXIT_PAST_LIMIT : EXIT_SUCCESS;
}
