/* Works out block counts, and the counts of edges that have no counter, from a method's graph. */
#ifndef PROFILERS_KINDS_FLOW_H
#define PROFILERS_KINDS_FLOW_H

#include "port/arena.h"

#include <em/snapshot.h>

/* edges[i] and known[i] are for graph->edges[i]. An unknown count is filled in wherever what enters
 * a block must equal what leaves it. That settles them all if the unknown edges form a forest with
 * at most one returning block in each tree. Exceptions, racing threads and running frames break the
 * balance, so such counts are estimates, and are kept from going below zero.
 *
 * Returns a count for each block, from `scratch`, or NULL if memory runs out. */
em_key_count *emi_flow_solve(const em_graph *graph, uint64_t entries, em_key_count *edges,
                             bool *known, struct arena *scratch);

#endif
