/* Calls that an exception may have kept from being made.
 *
 * A site is first given the count of its block, which is too high if the block was ever left before
 * it. The callee's own count then confirms that figure, or lowers it to an estimate. */
#ifndef EMPROF_UNFINISHED_H
#define EMPROF_UNFINISHED_H

#include "tools/emprof/calls/graph.h"

/* For all the arcs into one callee, or all whose callee is NULL. */
void correct_for_unfinished(struct arc *arcs, size_t count);

#endif
