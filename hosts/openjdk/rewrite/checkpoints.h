/* Probes for what a block's count cannot tell: whether the block was left half-way.
 *
 * A checkpoint tells whether a line in the middle of a block has ever run. One stands at the start
 * of each line that follows, in its block, an instruction that may throw or never return.
 *
 * An exit counts how often a block that ends the method got to its last instruction; other blocks'
 * edges count that. It stands where one call may keep another from being made. */
#ifndef HOSTS_OPENJDK_REWRITE_CHECKPOINTS_H
#define HOSTS_OPENJDK_REWRITE_CHECKPOINTS_H

#include "hosts/openjdk/rewrite/plan.h"

/* These append their sites to the plan's, in no order. False if memory runs out. */
bool checkpoints_add(const struct cf_class *cls, const struct cf_member *method, struct plan *plan);
bool exits_add(const struct cf_code *code, struct plan *plan);

#endif
