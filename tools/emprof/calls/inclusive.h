/* The work of a method together with all that it calls. It is an estimate, as gprof's is: every
 * call of a method is taken to cost the same, and a call that closes a cycle to cost nothing more.
 */
#ifndef EMPROF_INCLUSIVE_H
#define EMPROF_INCLUSIVE_H

#include "tools/emprof/calls/graph.h"

struct cost {
    uint64_t opcodes;
    uint64_t calls;
};

/* The cost of each arc, in the order of `by_caller`. The caller frees them. */
struct cost *inclusive_costs(const em_snapshot *snapshot, const struct call_graph *graph);

struct charge {
    uint64_t work[MEASURES];
};

/* Gives the work of every other method to the nearest of the paying methods that led to it, each
 * caller's part being that of the calls it made. Both arrays are in the order of the snapshot's
 * methods. One that does not pay is left with what none led to. The caller frees the result. */
struct charge *charge_payers(const em_snapshot *snapshot, const struct call_graph *graph,
                             const bool *pays);

#endif
