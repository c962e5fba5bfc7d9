/* Who called whom, and how often.
 *
 * A call site ran as often as its block, but see unfinished.h. Where it has one possible target,
 * that is the target's count. Where it has several, its calls are shared out by estimate: in
 * proportion to the calls of each target that other sites do not explain, and never beyond them. */
#ifndef EMPROF_GRAPH_H
#define EMPROF_GRAPH_H

#include "tools/emprof/profile/profile.h"

enum arc_kind {
    ARC_EXACT,
    ARC_ESTIMATE,
    ARC_UNKNOWN, /* the caller has no block counts */
    ARC_CLOSURE  /* the caller made this many lambdas, whose body is the callee */
};

struct arc {
    method_ref caller;
    method_ref callee; /* NULL if the profile does not have it: `site` names it */
    const em_call *site;
    uint64_t count;
    enum arc_kind kind;
    uint64_t unfinished; /* runs of the site's block that did not end, or RUNS_UNKNOWN */
};

struct arcs {
    const struct arc *items;
    size_t count;
};

/* All the arcs twice: sorted by caller, and by callee. */
struct call_graph {
    struct arc *by_caller;
    struct arc *by_callee;
    size_t count;
    bool has_sites; /* the host gave any */
};

struct call_graph call_graph_build(const em_snapshot *snapshot);
void call_graph_free(struct call_graph *graph);

/* The most frequent first. */
struct arcs arcs_from(const struct call_graph *graph, method_ref caller);
struct arcs arcs_into(const struct call_graph *graph, method_ref callee);

/* A method's calls that no arc explains: those from the VM, reflection or uncounted code. */
uint64_t unexplained_calls(const struct call_graph *graph, method_ref method);

const char *arc_kind_name(enum arc_kind kind);

/* The line of the call, or 0. */
uint32_t arc_line(const struct arc *arc);

static inline const char *arc_callee_name(const struct arc *arc)
{
    return arc->callee ? arc->callee->name : arc->site->callee;
}

static inline bool arc_is_counted(const struct arc *arc)
{
    return arc->kind == ARC_EXACT || arc->kind == ARC_ESTIMATE;
}

/* It has a count, but that is of only part of the run. */
static inline bool arc_is_partial(const struct arc *arc)
{
    return arc->kind != ARC_UNKNOWN && arc->caller->counts != EM_COUNTS_COMPLETE;
}

#endif
