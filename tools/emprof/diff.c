/* `diff`: how the work moved between two profiles.
 *
 * Methods are paired by name and compared by their share of the work, so runs of different lengths
 * compare. The overlap is the sum of each method's smaller share: 100% for the same distribution,
 * and 0% for runs with no method in common. */
#include "tools/emprof/commands.h"
#include "tools/emprof/profile.h"
#include "tools/emprof/terminal.h"
#include "tools/emprof/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In percent: differences below this come from rounding. */
static const double noise = 1e-9;

enum side {
    OLD,
    NEW,
    SIDES
};

enum change {
    HOTTER,
    COLDER,
    APPEARED,
    GONE,
    SAME
};

struct pair {
    const char *name;
    uint64_t work[SIDES];
    double share[SIDES];
    enum change change;
    em_counts counts;  /* the worst of both sides */
    bool is_rewritten; /* both have it, with different checksums */
};

struct comparison {
    struct profile profiles[SIDES];
    bool by_calls; /* a profile has no opcodes, so calls stand for the work */
    uint64_t totals[SIDES];
    struct pair *pairs;
    size_t pair_count;
    double overlap;
};

static enum change change_of(const struct pair *pair)
{
    /* A method that had no counters may well have run. */
    if (pair->counts == EM_COUNTS_NONE)
        return SAME;
    if (!pair->work[OLD] != !pair->work[NEW])
        return pair->work[NEW] ? APPEARED : GONE;
    if (fabs(pair->share[NEW] - pair->share[OLD]) < noise)
        return SAME;
    return pair->share[NEW] > pair->share[OLD] ? HOTTER : COLDER;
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
        pair->share[side] = percent(pair->work[side], comparison->totals[side]);
    }
    pair->change = change_of(pair);
    pair->is_rewritten = pair->work[OLD] && pair->work[NEW] && checksums[OLD] != checksums[NEW];
    comparison->overlap += fmin(pair->share[OLD], pair->share[NEW]);
}

static int compare_moves(const void *left_place, const void *right_place)
{
    const struct pair *left = left_place;
    const struct pair *right = right_place;
    const int order = COMPARE(fabs(right->share[NEW] - right->share[OLD]),
                              fabs(left->share[NEW] - left->share[OLD]));
    return order ? order : strcmp(left->name, right->name);
}

static void pair_methods(struct comparison *comparison)
{
    const struct profile *profiles = comparison->profiles;
    comparison->by_calls = (!profiles[OLD].opcodes && profiles[OLD].calls) ||
                           (!profiles[NEW].opcodes && profiles[NEW].calls);
    for (size_t side = 0; side < SIDES; side++) {
        comparison->totals[side] =
            comparison->by_calls ? profiles[side].calls : profiles[side].opcodes;
        if (comparison->totals[side] == 0)
            fail("%s has no counts to compare", profiles[side].path);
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
    qsort(comparison->pairs, comparison->pair_count, sizeof(struct pair), compare_moves);
}

static void print_pair(const struct pair *pair, int count_width)
{
    const double move = pair->share[NEW] - pair->share[OLD];
    printf("%s%+7.2f%s", colour(move > 0 ? RED : BLUE), move, colour(PLAIN));
    const int used = printf(" %6.2f%% %*s %-8s %c ", pair->share[NEW], count_width,
                            grouped(pair->work[pair->change == GONE ? OLD : NEW]).text,
                            em_counts_name(pair->counts), pair->is_rewritten ? '*' : ' ');
    print_name_line(pair->name, (size_t)used + strlen("+100.00"));
}

/* Returns whether a row had the mark of changed code. */
static bool print_section(const struct comparison *comparison, enum change change, size_t limit)
{
    static const char *const titles[] = {"Hotter", "Colder", "Appeared", "Gone"};
    const uint64_t *totals = comparison->totals;
    const int digits = (int)strlen(grouped(totals[totals[NEW] > totals[OLD]]).text);
    const int count_width = digits > 7 ? digits : 7;
    bool has_mark = false;
    size_t count = 0;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        const struct pair *pair = &comparison->pairs[i];
        if (pair->change != change || count++ >= limit)
            continue;
        if (count == 1)
            printf("\n%s%s%s\n%7s %7s %*s counts     method\n", colour(BOLD), titles[change],
                   colour(PLAIN), "change", "share", count_width,
                   comparison->by_calls ? "calls" : "opcodes");
        print_pair(pair, count_width);
        has_mark |= pair->is_rewritten;
    }
    if (count > limit)
        printf("%7s %s more\n", "...", grouped(count - limit).text);
    return has_mark;
}

static void print_side(const struct comparison *comparison, enum side side)
{
    const struct profile *profile = &comparison->profiles[side];
    size_t partial = 0;
    for (size_t i = 0; i < profile->method_count; i++)
        partial += profile->methods[i]->counts != EM_COUNTS_COMPLETE;
    char *counts = partial ? formatted("counts incomplete for %s method%s", grouped(partial).text,
                                       plural(partial))
                           : formatted("counts complete");
    char *line = formatted("%s: %s %s, %s", profile->path, grouped(comparison->totals[side]).text,
                           comparison->by_calls ? "calls" : "opcodes", counts);
    print_wrapped(line, (size_t)printf("%-9s", side == OLD ? "Old" : "New"));
    free(line);
    free(counts);
}

int run_diff(const struct options *options)
{
    struct comparison comparison = {
        .profiles = {profile_read(options->operands[OLD]), profile_read(options->operands[NEW])}};
    pair_methods(&comparison);
    /* Rounded down, so that only equal distributions show 100.00. */
    const double overlap = floor((comparison.overlap + noise) * 100) / 100;
    print_side(&comparison, OLD);
    print_side(&comparison, NEW);
    printf("Overlap  %s%.2f%%%s\n", colour(BOLD), overlap, colour(PLAIN));
    bool has_mark = false;
    for (enum change change = HOTTER; change < SAME; change++)
        has_mark |= print_section(&comparison, change, options->limit);
    if (has_mark)
        puts("\n* The method's code has changed.");
    free(comparison.pairs);
    profile_free(&comparison.profiles[OLD]);
    profile_free(&comparison.profiles[NEW]);
    if (comparison.overlap + noise >= options->min_overlap)
        return EXIT_SUCCESS;
    fflush(stdout);
    note("the overlap, %.2f%%, is below the limit of %g%%", overlap, options->min_overlap);
    return EXIT_PAST_LIMIT;
}
