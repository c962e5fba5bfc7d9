/* `diff`: pairs the methods of two profiles, applies the limits, and picks the report. */
#include "tools/emprof/commands.h"
#include "tools/emprof/diff/compare.h"
#include "tools/emprof/terminal.h"
#include "tools/emprof/text.h"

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

const char *work_unit(const struct comparison *comparison)
{
    return comparison->by_calls ? "calls" : "opcodes";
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
            const uint64_t work = comparison->by_calls ? method->calls : method->opcodes;
            pair->work[side] = add_counts(pair->work[side], work);
            pair->counts = method->counts > pair->counts ? method->counts : pair->counts;
            checksums[side] ^= method->checksum;
        }
    }
    pair->is_rewritten = pair->work[OLD] && pair->work[NEW] && checksums[OLD] != checksums[NEW];
}

/* A method that only one run counted would pass for a saving, or for growth. */
static void share_work(struct comparison *comparison)
{
    struct pair *end = comparison->pairs + comparison->pair_count;
    for (const struct pair *pair = comparison->pairs; pair < end; pair++) {
        for (size_t side = 0; pair->counts != EM_COUNTS_NONE && side < SIDES; side++)
            comparison->totals[side] = add_counts(comparison->totals[side], pair->work[side]);
    }
    for (struct pair *pair = comparison->pairs; pair < end; pair++) {
        for (size_t side = 0; pair->counts != EM_COUNTS_NONE && side < SIDES; side++)
            pair->share[side] = percent(pair->work[side], comparison->totals[side]);
        comparison->overlap += fmin(pair->share[OLD], pair->share[NEW]);
    }
}

static int compare_growth(const void *left_place, const void *right_place)
{
    const struct pair *left = left_place;
    const struct pair *right = right_place;
    const int order = COMPARE((long double)right->work[NEW] - (long double)right->work[OLD],
                              (long double)left->work[NEW] - (long double)left->work[OLD]);
    return order ? order : strcmp(left->name, right->name);
}

static void pair_methods(struct comparison *comparison)
{
    const struct profile *profiles = comparison->profiles;
    comparison->by_calls = (!profiles[OLD].opcodes && profiles[OLD].calls) ||
                           (!profiles[NEW].opcodes && profiles[NEW].calls);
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
    if (comparison->totals[OLD] == 0 && comparison->totals[NEW] == 0)
        fail("no method that ran has counts in both profiles");
    qsort(comparison->pairs, comparison->pair_count, sizeof(struct pair), compare_growth);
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
    char *line = formatted("%s: %s %s, %s", profile->path, grouped(comparison->totals[side]).text,
                           work_unit(comparison), counts);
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
        .profiles = {profile_read(options->operands[OLD]), profile_read(options->operands[NEW])}};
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
    profile_free(&comparison.profiles[OLD]);
    profile_free(&comparison.profiles[NEW]);
    return comparison.breach_count ? EXIT_PAST_LIMIT : EXIT_SUCCESS;
}
