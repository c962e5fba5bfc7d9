/* Which blocks are sure to run to their end. In doubt, a block may throw. */
#ifndef HOSTS_OPENJDK_REWRITE_THROWS_H
#define HOSTS_OPENJDK_REWRITE_THROWS_H

#include "hosts/classfile/graph.h"

/* Whether local 0 always holds `this`. The method's graph has been built. */
bool method_keeps_this(const struct cf_member *method);

/* Of the instructions from `start` up to `end`. A call counts as a throw, since it may never
 * return. */
bool range_may_throw(const struct cf_class *cls, const struct cf_code *code, uint32_t start,
                     uint32_t end, bool keeps_this);

/* Where the probe of a handler stands: the offset of an instruction in its block, or the block's
 * end.
 *
 * The handlers of `synchronized` and `finally` cover their own first instructions. A call there
 * would make HotSpot's C1 give up, and would loop for ever on a full stack. And as the stack may be
 * full, a `finally` gets to update its variables and fields before the probe's call. */
uint32_t handler_body(const struct cf_code *code, const struct cf_block *block);

#endif
