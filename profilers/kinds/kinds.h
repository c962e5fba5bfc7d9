/* The kinds of collector that there are. */
#ifndef PROFILERS_KINDS_KINDS_H
#define PROFILERS_KINDS_KINDS_H

#include "profilers/kind.h"

extern const struct kind emi_edge_kind;
extern const struct kind emi_entry_backedge_kind;
extern const struct kind emi_value_kind;
extern const struct kind emi_block_kind;
extern const struct kind emi_trace_kind;

/* By em_collector_kind. */
extern const struct kind *const emi_kinds[];

#endif
