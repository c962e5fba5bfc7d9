/* A method as the agent keeps it; its address is the EM's handle. It outlives its class file, so it
 * has its own copy of all that a snapshot needs. */
#ifndef HOSTS_OPENJDK_COUNT_METHOD_H
#define HOSTS_OPENJDK_COUNT_METHOD_H

#include "hosts/classfile/calls.h"
#include "hosts/openjdk/rewrite/plan.h"

#include <em/em.h>

/* What a probe that is on no edge counts. */
enum other_key {
    KEY_ENTRY = INT32_MAX - 4,
    KEY_CHECKPOINT,
    KEY_EXIT,
    KEY_ALLOCATED,
    KEY_COPIED
};

struct method {
    struct method *next; /* in its loader */
    em_method_info info;
    struct draft *draft; /* only while its class is being loaded */

    /* These are set if it has probes. */
    _Atomic(em_graph *) graph;
    struct cf_calls *calls;
    em_checkpoint *checkpoints;
    uint32_t checkpoint_count;
    em_key_count *exits;
    uint32_t exit_count;
    bool has_bytes;
    uint64_t allocated;
    uint64_t copied;
    /* Of the code that has the probes, with the keys that they count for, or CF_NONE. They are the
     * graph's own, unless JaCoCo has rewritten the method. */
    const em_edge *edges;
    em_edge *aligned_edges;
    uint32_t block_count;
    em_profile *profile;
    bool has_switches;              /* or its probes count even when they are switched off */
    uint32_t *keys;                 /* by probe: its place in `edges`, or an enum other_key */
    struct derivation *derivations; /* those that the agent works out, and not the EM */
    uint32_t derivation_count;
    uint32_t probe_count;

    /* These belong to counters.c, and are under its lock. */
    uint32_t first_id;
    bool is_switched_off;

    char names[];
};

/* NULL if memory runs out. */
struct method *method_create(const struct cf_class *cls, const struct cf_member *member);
void method_free(struct method *method);

/* Copies what the method needs of its draft and a plan, and makes its profile. An exact profile has
 * every edge; a sparse one only those with probes, and the EM derives the others. */
em_status method_create_profile(struct method *method, em_collector *collector,
                                const struct plan *plan, enum plan_kind kind, em_error *error);

/* The host's `graph`. */
void method_put_graph(void *context, em_method handle, em_graph_sink *sink);

/* Brings the profile from one reading of the probes up to the next. Calls for one method must not
 * overlap. False, with nothing done, if memory runs out. */
bool method_add_counts(struct method *method, const uint64_t *before, const uint64_t *after);

#endif
