/* Where the probe of an edge would stand. Probes go before an instruction, in this order, and
 * within that instruction's exception ranges:
 *
 *   ENTRY  FALL  goto L  T1: TRAMPOLINE  goto L  T2: TRAMPOLINE  L: DIRECT  CHECKPOINT  EXIT instr.
 *
 * A branch leads to its edge's trampoline if it has one, and to L if not. */
#ifndef HOSTS_OPENJDK_REWRITE_SITES_H
#define HOSTS_OPENJDK_REWRITE_SITES_H

#include "hosts/classfile/graph.h"

enum site_kind {
    SITE_ENTRY,
    SITE_FALL, /* reached only from the instruction above */
    SITE_TRAMPOLINE,
    SITE_DIRECT,     /* reached whenever its instruction is */
    SITE_CHECKPOINT, /* these two likewise, but of no edge: see checkpoints.h */
    SITE_EXIT
};

struct site {
    uint32_t offset;
    uint32_t edge; /* or CF_NONE */
    enum site_kind kind;
    bool is_exposed; /* see monitors.h */
};

/* Fills sites[key] for every edge. False if memory runs out. */
bool sites_find(const struct cf_code *code, const struct cf_graph *graph, struct site *sites);

#endif
