/* Two profiles, with their methods paired by name, and the ways to show that.
 *
 * The overlap is the sum of each method's smaller share of the work: 100% for the same
 * distribution, and 0% for runs with no method in common. */
#ifndef EMPROF_COMPARE_H
#define EMPROF_COMPARE_H

#include "tools/emprof/base/options.h"
#include "tools/emprof/calls/graph.h"

/* In percent: differences below this come from rounding. */
#define NOISE 1e-9

enum side {
    OLD,
    NEW,
    SIDES
};

struct pair {
    const char *name;
    uint64_t work[MEASURES][SIDES]; /* calls stand for opcodes, if the comparison is by calls */
    uint64_t charged[SIDES];
    uint64_t calls[SIDES];
    bool lacks_bytes; /* on either side, so they are 0 on both */
    double share[SIDES];
    em_counts counts;  /* the worst of both sides; with none, the work is unknown */
    bool is_rewritten; /* both have it, with different checksums */
    bool is_past_limit;
};

enum {
    MOST_BREACHES = MEASURES + 2
};

/* The method of the program that most likely led to the growth. */
struct cause {
    const struct pair *pair; /* or NULL */
    enum measure measure;
    uint64_t growth; /* its own, and an estimate of that in what it called */
};

struct comparison {
    struct profile profiles[SIDES];
    bool by_calls;        /* a profile has no opcodes, so calls stand for the work */
    bool has_bytes;       /* both profiles do */
    size_t without_bytes; /* pairs */
    uint64_t totals[MEASURES][SIDES];
    struct pair *pairs; /* by name */
    size_t pair_count;
    double overlap;
    char *breaches[MOST_BREACHES]; /* a sentence for each limit that was passed */
    size_t breach_count;
    struct cause cause;              /* of the first, if that is of growth */
    struct call_graph graphs[SIDES]; /* once something has needed them */
};

/* In percent; infinite for work that is new. */
double growth_of(const uint64_t work[SIDES]);

/* Rounded down, so that only equal distributions show 100.00. */
double shown_overlap(const struct comparison *comparison);

const char *work_unit(const struct comparison *comparison, enum measure measure);

/* How many measures there are to compare, from the first. */
static inline enum measure measure_count(const struct comparison *comparison)
{
    return comparison->has_bytes ? MEASURES : ALLOCATED;
}

/* New less old. */
static inline long double change_of(const uint64_t work[SIDES])
{
    return (long double)work[NEW] - (long double)work[OLD];
}

struct pair *pair_named(const struct comparison *comparison, const char *name);

/* Such as "old.emprof: 9,900 opcodes, counts complete". The caller frees it. */
char *side_story(const struct comparison *comparison, enum side side);

/* fitness.c: ends the tool unless a limit on growth can be applied. */
void require_complete(const struct comparison *comparison, const struct options *options);

/* gate.c: fills in the breaches and the cause. */
bool has_growth_limit(const struct options *options);
void apply_limits(struct comparison *comparison, const struct options *options);

/* changes.c: what the changes to the code explain. `most` is the method that has grown most. */
struct cause find_cause(struct comparison *comparison, enum measure measure,
                        const struct pair *most);

/* Of the changed methods that calls join with one, itself included: the opcodes that some of them
 * have lost, and by how many all have grown, beyond the cost of calling the new ones. */
struct move {
    long double lost;
    long double growth;
};

/* By pair. The caller frees them. */
struct move *find_moves(struct comparison *comparison);

/* shares.c: the rows that follow the heading. It sorts the pairs anew. */
void print_shares(struct comparison *comparison, size_t limit);

/* growth.c: likewise by absolute change, and whole reports in the other formats. */
void print_growth(const struct comparison *comparison, size_t limit);
void print_growth_markdown(const struct comparison *comparison, const struct options *options);
void print_growth_json(const struct comparison *comparison, const struct options *options);

#endif
