/* The limits of `diff`. */
#include "tools/emprof/base/text.h"
#include "tools/emprof/diff/compare.h"

#include <math.h>
#include <stdlib.h>

/* A loop that copies an array takes more than one opcode for each word of it. */
enum {
    BYTES_PER_OPCODE = 8
};

bool has_growth_limit(const struct options *options)
{
    return options->max_growth >= 0 || options->max_method_growth >= 0;
}

static bool is_past(long double growth, long double base, double limit,
                    const struct options *options)
{
    return limit >= 0 && growth > 0 && growth >= (long double)options->minimum &&
           100 * growth > (limit + (limit > 0 ? NOISE : 0)) * base;
}

/* Bytes are taken against one for each opcode at least, or a program that copies next to nothing
 * would fail for a few. Those that have saved opcodes are no growth, as when a loop has become a
 * call of System.arraycopy. */
static bool is_total_past(const struct comparison *comparison, enum measure measure,
                          const struct options *options)
{
    const uint64_t *opcodes = comparison->totals[OPCODES];
    const uint64_t *work = comparison->totals[measure];
    const long double saved = measure == OPCODES ? 0 : fmaxl(0, -change_of(opcodes));
    return is_past(change_of(work) - BYTES_PER_OPCODE * saved,
                   fmaxl((long double)work[OLD], (long double)opcodes[OLD]), options->max_growth,
                   options);
}

/* Takes over `what`, and adds the method to look at, before the one where the work is. */
static void add_breach(struct comparison *comparison, char *what, struct cause cause,
                       const struct pair *most)
{
    const enum measure measure = cause.measure;
    char *blame = cause.pair && cause.pair != most
                      ? formatted("; the likely cause is %s%s", cause.pair->name,
                                  cause.pair->is_rewritten ? ", whose code has changed" : "")
                      : NULL;
    if (comparison->breach_count == 0)
        comparison->cause = cause;
    comparison->breaches[comparison->breach_count++] =
        formatted("%s%s; most of all in %s, from %s to %s %s", what, blame ? blame : "", most->name,
                  grouped(most->work[measure][OLD]).text, grouped(most->work[measure][NEW]).text,
                  work_unit(comparison, measure));
    free(blame);
    free(what);
}

static bool grew_more(const struct pair *pair, const struct pair *other, enum measure measure)
{
    return !other || change_of(pair->work[measure]) > change_of(other->work[measure]);
}

static void limit_total(struct comparison *comparison, enum measure measure,
                        const struct options *options)
{
    const struct pair *most = NULL;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        const struct pair *pair = &comparison->pairs[i];
        most = pair->counts != EM_COUNTS_NONE && grew_more(pair, most, measure) ? pair : most;
    }
    const uint64_t *total = comparison->totals[measure];
    if (!most || !is_total_past(comparison, measure, options))
        return;
    char *growth =
        total[OLD] ? formatted("by %.2f%%", growth_of(total)) : formatted("from nothing");
    add_breach(comparison,
               formatted("the total grew %s (%s %s), more than the limit of %g%%", growth,
                         grouped(total[NEW] - total[OLD]).text, work_unit(comparison, measure),
                         options->max_growth),
               find_cause(comparison, measure, most), most);
    free(growth);
}

/* What a method is charged rests on the mean cost of a call, which other callers change too. */
static bool has_grown_itself(const struct pair *pair)
{
    return pair->is_rewritten || change_of(pair->work[OPCODES]) > change_of(pair->charged);
}

static void limit_methods(struct comparison *comparison, const struct options *options)
{
    const double limit = options->max_method_growth;
    struct move *moves = find_moves(comparison);
    const struct pair *worst = NULL;
    size_t count = 0;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        struct pair *pair = &comparison->pairs[i];
        const long double old = (long double)pair->work[OPCODES][OLD];
        pair->is_past_limit = pair->counts != EM_COUNTS_NONE && has_grown_itself(pair) &&
                              is_past(change_of(pair->work[OPCODES]), old, limit, options) &&
                              is_past(moves[i].growth, old + moves[i].lost, limit, options);
        count += pair->is_past_limit;
        worst = pair->is_past_limit && grew_more(pair, worst, OPCODES) ? pair : worst;
    }
    free(moves);
    if (worst)
        add_breach(comparison,
                   formatted("%s method%s grew by more than the limit of %g%%", grouped(count).text,
                             plural(count), limit),
                   worst->is_rewritten ? (struct cause){NULL, OPCODES}
                                       : find_cause(comparison, OPCODES, worst),
                   worst);
}

void apply_limits(struct comparison *comparison, const struct options *options)
{
    for (size_t side = 0; side < SIDES; side++) {
        if (comparison->profiles[side].is_outdated &&
            (has_growth_limit(options) || options->min_overlap > 0))
            fail("cannot apply a limit to %s: record it again, or remove the unfinished run's file",
                 comparison->profiles[side].path);
    }
    if (has_growth_limit(options))
        require_complete(comparison, options);
    for (enum measure measure = 0; measure < measure_count(comparison); measure++)
        limit_total(comparison, measure, options);
    if (options->max_method_growth >= 0)
        limit_methods(comparison, options);
    if (comparison->overlap + NOISE < options->min_overlap)
        comparison->breaches[comparison->breach_count++] =
            formatted("the overlap, %.2f%%, is below the limit of %g%%", shown_overlap(comparison),
                      options->min_overlap);
}
