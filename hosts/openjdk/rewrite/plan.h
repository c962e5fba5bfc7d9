/* Chooses the edges of a method that get a probe.
 *
 * A block is "balanced" if what enters it must leave it by its edges. Each balanced block gives one
 * equation, and so spares one probe. The spared edges are the busiest that form a forest, where all
 * other blocks count as one node. The entry and the handlers always get a probe. */
#ifndef HOSTS_OPENJDK_REWRITE_PLAN_H
#define HOSTS_OPENJDK_REWRITE_PLAN_H

#include "hosts/openjdk/rewrite/meters.h"
#include "hosts/openjdk/rewrite/sites.h"

enum plan_kind {
    /* Only blocks that can neither throw nor call are balanced, so every count is exact. */
    PLAN_EXACT,
    /* Every block with a successor is taken as balanced, and every backedge gets a probe. */
    PLAN_SPARSE,
    /* As PLAN_EXACT, with checkpoints and exits too. */
    PLAN_CHECKED,
    /* Nothing is counted: the sites are the entry and the returns. */
    PLAN_MUTED
};

/* An edge with no probe, and the block whose balance gives its count. */
struct derivation {
    uint32_t edge;
    uint32_t block;
};

struct plan {
    struct cf_graph graph;
    struct site *sites; /* in the order of the code, so the entry's is first */
    uint32_t site_count;
    uint32_t checkpoint_count; /* these two among the sites */
    uint32_t exit_count;
    struct derivation *derivations; /* each needs only probes and earlier derivations */
    uint32_t derivation_count;
    struct meters meters; /* with no `items`, unless the caller has had them found */
};

/* How many counters its probes need. */
static inline uint32_t plan_counters(const struct plan *plan)
{
    return plan->site_count + (plan->meters.count ? METER_COUNTERS : 0);
}

/* Says why if the method cannot have probes. Either way the caller frees the plan. */
bool plan_make(const struct cf_class *cls, const struct cf_member *method, enum plan_kind kind,
               struct plan *plan, struct cf_error *error);
void plan_free(struct plan *plan);

#endif
