/* Two profiles, with their methods paired by name, and the ways to show that.
 *
 * The overlap is the sum of each method's smaller share of the work: 100% for the same
 * distribution, and 0% for runs with no method in common. */
#ifndef EMPROF_COMPARE_H
#define EMPROF_COMPARE_H

#include "tools/emprof/options.h"
#include "tools/emprof/profile.h"

/* In percent: differences below this come from rounding. */
#define NOISE 1e-9

enum side {
    OLD,
    NEW,
    SIDES
};

struct pair {
    const char *name;
    uint64_t work[SIDES];
    double share[SIDES];
    em_counts counts;  /* the worst of both sides; with none, the work is unknown */
    bool is_rewritten; /* both have it, with different checksums */
    bool is_past_limit;
};

enum {
    MOST_BREACHES = 3
};

struct comparison {
    struct profile profiles[SIDES];
    bool by_calls; /* a profile has no opcodes, so calls stand for the work */
    uint64_t totals[SIDES];
    struct pair *pairs; /* by falling growth */
    size_t pair_count;
    double overlap;
    char *breaches[MOST_BREACHES]; /* a sentence for each limit that was passed */
    size_t breach_count;
};

/* In percent; infinite for work that is new. */
double growth_of(const uint64_t work[SIDES]);

/* Rounded down, so that only equal distributions show 100.00. */
double shown_overlap(const struct comparison *comparison);

const char *work_unit(const struct comparison *comparison);

/* Such as "old.emprof: 9,900 opcodes, counts complete". The caller frees it. */
char *side_story(const struct comparison *comparison, enum side side);

/* gate.c: fills in the breaches. It ends the tool if growth is limited and counts are incomplete.
 */
bool has_growth_limit(const struct options *options);
void apply_limits(struct comparison *comparison, const struct options *options);

/* shares.c: the rows that follow the heading. It sorts the pairs anew. */
void print_shares(struct comparison *comparison, size_t limit);

/* growth.c: likewise by absolute change, and whole reports in the other formats. */
void print_growth(const struct comparison *comparison, size_t limit);
void print_growth_markdown(const struct comparison *comparison, const struct options *options);
void print_growth_json(const struct comparison *comparison, const struct options *options);

#endif
