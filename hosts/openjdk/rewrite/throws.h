/* Which blocks are sure to run to their end. In doubt, a block may throw. */
#ifndef HOSTS_OPENJDK_REWRITE_THROWS_H
#define HOSTS_OPENJDK_REWRITE_THROWS_H

#include "hosts/classfile/graph.h"

/* Whether local 0 always holds `this`. The method's graph has been built. */
bool method_keeps_this(const struct cf_member *method);

/* A call counts as a throw, since it may never return. */
bool block_may_throw(const struct cf_class *cls, const struct cf_code *code,
                     const struct cf_block *block, bool keeps_this);

#endif
