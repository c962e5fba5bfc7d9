/* Checkpoints tell whether a line in the middle of a block has ever run, which the block's count
 * cannot. One stands at the start of each line that follows, in its block, an instruction that may
 * throw or never return. */
#ifndef HOSTS_OPENJDK_REWRITE_CHECKPOINTS_H
#define HOSTS_OPENJDK_REWRITE_CHECKPOINTS_H

#include "hosts/openjdk/rewrite/plan.h"

/* Appends their sites to the plan's, in no order. False if memory runs out. */
bool checkpoints_add(const struct cf_class *cls, const struct cf_member *method, struct plan *plan);

#endif
