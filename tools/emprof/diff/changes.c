/* What the changes to a program's code explain: which method led to growth elsewhere, and which
 * growth is only work that has moved from one method to another. */
#include "tools/emprof/base/text.h"
#include "tools/emprof/calls/inclusive.h"
#include "tools/emprof/diff/compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Besides one for each argument: to load `this`, to call, to load the result and to return. */
    CALL_OPCODES = 4,
    /* A changed method is no cause if it led to less than this part of all growth. */
    LEAST_PERCENT = 1
};

static const struct call_graph *graph_of(struct comparison *comparison, enum side side)
{
    if (!comparison->graphs[side].by_caller)
        comparison->graphs[side] = call_graph_build(comparison->profiles[side].snapshot);
    return &comparison->graphs[side];
}

static bool is_of_jdk(const char *name)
{
    static const char *const packages[] = {"java/",    "javax/",       "jdk/",        "sun/",
                                           "com/sun/", "org/w3c/dom/", "org/xml/sax/"};
    bool is_found = false;
    for (size_t i = 0; i < sizeof packages / sizeof *packages; i++)
        is_found |= starts_with(name, packages[i]);
    return is_found;
}

/* Adds to `growth`, by pair, the work of each suspect with all that it led to in other methods. */
static void add_side(struct comparison *comparison, enum side side, enum measure measure,
                     bool only_changed, long double *growth)
{
    const struct profile *profile = &comparison->profiles[side];
    bool *pays = allocate(profile->method_count, sizeof *pays);
    for (size_t i = 0; i < profile->method_count; i++) {
        const char *name = em_snapshot_method(profile->snapshot, i)->name;
        pays[i] = !is_of_jdk(name) && (!only_changed || pair_named(comparison, name)->is_rewritten);
    }
    struct charge *charges = charge_payers(profile->snapshot, graph_of(comparison, side), pays);
    for (size_t i = 0; i < profile->method_count; i++) {
        method_ref method = em_snapshot_method(profile->snapshot, i);
        const long double work =
            (long double)add_counts(method_work(method, measure), charges[i].work[measure]);
        if (pays[i])
            growth[pair_named(comparison, method->name) - comparison->pairs] +=
                side == NEW ? work : -work;
    }
    free(charges);
    free(pays);
}

static struct cause find_among(struct comparison *comparison, enum measure measure,
                               bool only_changed)
{
    long double *growth = allocate(comparison->pair_count, sizeof *growth);
    add_side(comparison, OLD, measure, only_changed, growth);
    add_side(comparison, NEW, measure, only_changed, growth);
    long double all = 0;
    size_t most = 0;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        all += fmaxl(0, change_of(comparison->pairs[i].work[measure]));
        most = growth[i] > growth[most] ? i : most;
    }
    struct cause cause = {NULL, measure};
    if (growth[most] > 0 && 100 * growth[most] >= LEAST_PERCENT * all)
        cause = (struct cause){&comparison->pairs[most], measure, (uint64_t)growth[most]};
    free(growth);
    return cause;
}

/* Where data or a setting has changed, and no code, the program's own method still tells more than
 * the JDK's. */
struct cause find_cause(struct comparison *comparison, enum measure measure,
                        const struct pair *most)
{
    const struct cause changed = find_among(comparison, measure, true);
    return changed.pair || !is_of_jdk(most->name) ? changed
                                                  : find_among(comparison, measure, false);
}

static bool is_changed(const struct pair *pair)
{
    return pair->is_rewritten || !pair->work[OPCODES][OLD] != !pair->work[OPCODES][NEW];
}

/* `heads` is a forest, in which the methods of one group have one root. */
static size_t head_of(size_t *heads, size_t index)
{
    while (heads[index] != index)
        index = heads[index] = heads[heads[index]];
    return index;
}

static void join_changed(struct comparison *comparison, enum side side, size_t *heads)
{
    const struct call_graph *graph = graph_of(comparison, side);
    for (const struct arc *arc = graph->by_caller; arc < graph->by_caller + graph->count; arc++) {
        const struct pair *caller = pair_named(comparison, arc->caller->name);
        const struct pair *callee = arc->callee ? pair_named(comparison, arc->callee->name) : NULL;
        if (callee && is_changed(caller) && is_changed(callee))
            heads[head_of(heads, (size_t)(caller - comparison->pairs))] =
                head_of(heads, (size_t)(callee - comparison->pairs));
    }
}

static size_t count_arguments(const char *name)
{
    size_t count = 0;
    for (const char *at = strchr(name, '('); at && *++at && *at != ')'; count++) {
        at += strspn(at, "[");
        at = *at == 'L' ? strchr(at, ';') : *at ? at : NULL;
    }
    return count;
}

struct move *find_moves(struct comparison *comparison)
{
    const size_t count = comparison->pair_count;
    size_t *heads = allocate(count, sizeof *heads);
    bool *is_old = allocate(count, sizeof *is_old);
    struct move *moves = allocate(count, sizeof *moves);
    for (size_t i = 0; i < count; i++)
        heads[i] = i;
    join_changed(comparison, OLD, heads);
    join_changed(comparison, NEW, heads);
    for (size_t i = 0; i < count; i++)
        is_old[head_of(heads, i)] |= comparison->pairs[i].work[OPCODES][OLD] > 0;
    for (size_t i = 0; i < count; i++) {
        const struct pair *pair = &comparison->pairs[i];
        struct move *move = &moves[head_of(heads, i)];
        move->growth += change_of(pair->work[OPCODES]);
        move->lost += fmaxl(0, -change_of(pair->work[OPCODES]));
        if (pair->work[OPCODES][OLD] == 0 && is_old[head_of(heads, i)])
            move->growth -= (long double)pair->calls[NEW] *
                            (long double)(count_arguments(pair->name) + CALL_OPCODES);
    }
    for (size_t i = 0; i < count; i++)
        moves[i] = moves[head_of(heads, i)];
    free(is_old);
    free(heads);
    return moves;
}
