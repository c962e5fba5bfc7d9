#include "tools/emprof/calls/unfinished.h"

#include "tools/emprof/profile/flow.h"

#include <math.h>

/* Whose calls are taken away, if there are too many; the likeliest first. */
enum suspects {
    SUSPECTS_UNFINISHED,
    SUSPECTS_ESTIMATED,
    SUSPECTS_UNWATCHED,
    SUSPECTS
};

/* How many of the arc's calls may not have been made. */
static uint64_t doubtful_calls(const struct arc *arc, enum suspects suspects)
{
    if (!arc_is_counted(arc))
        return 0;
    if (suspects == SUSPECTS_ESTIMATED)
        return arc->kind == ARC_ESTIMATE ? arc->count : 0;
    if (arc->unfinished == RUNS_UNKNOWN)
        return suspects == SUSPECTS_UNWATCHED ? arc->count : 0;
    if (suspects == SUSPECTS_UNWATCHED)
        return 0;
    return arc->unfinished < arc->count ? arc->unfinished : arc->count;
}

/* Each suspect loses the same part of its doubtful calls. Returns how many were taken. */
static uint64_t take_away(struct arc *arcs, size_t count, enum suspects suspects, uint64_t excess)
{
    uint64_t doubtful = 0;
    for (size_t i = 0; i < count; i++)
        doubtful = add_counts(doubtful, doubtful_calls(&arcs[i], suspects));
    const long double part = excess < doubtful ? (long double)excess / (long double)doubtful : 1;
    uint64_t seen = 0;
    uint64_t taken = 0;
    for (struct arc *arc = arcs; arc < arcs + count; arc++) {
        const uint64_t own = doubtful_calls(arc, suspects);
        seen = add_counts(seen, own);
        const uint64_t due = (uint64_t)roundl(part * (long double)seen) - taken;
        arc->kind = own ? ARC_ESTIMATE : arc->kind;
        arc->count -= due < own ? due : own;
        taken += due < own ? due : own;
    }
    return taken;
}

void correct_for_unfinished(struct arc *arcs, size_t count)
{
    method_ref callee = arcs->callee;
    const bool is_known = callee && callee->counts == EM_COUNTS_COMPLETE;
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total = add_counts(total, arc_is_counted(&arcs[i]) ? arcs[i].count : 0);
    if (is_known && total == callee->calls)
        return;
    uint64_t excess = is_known && total > callee->calls ? total - callee->calls : 0;
    excess -= take_away(arcs, count, SUSPECTS_UNFINISHED, excess);
    for (enum suspects suspects = SUSPECTS_ESTIMATED; excess > 0 && suspects < SUSPECTS; suspects++)
        excess -= take_away(arcs, count, suspects, excess);
}
