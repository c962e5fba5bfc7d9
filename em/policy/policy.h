/* A policy answers two questions about a method: which step, and how urgently?
 *
 * It sees plain figures, and never the EM. The state machine decides what may follow from its
 * answer. Every function is called under the lock. */
#ifndef EM_POLICY_POLICY_H
#define EM_POLICY_POLICY_H

#include "config/model.h"
#include "em/machine/machine.h"
#include "em/policy/discards.h"
#include "em/policy/history.h"
#include "port/text.h"
#include "profilers/slab.h"

#include <em/snapshot.h>

/* A method, as a policy sees it. */
struct candidate {
    const struct step_config *steps; /* of its chain, by level */
    uint32_t level;                  /* whose code it runs */
    uint32_t last_level;
    uint64_t open_levels; /* a bit for each that it may go to */
    uint32_t bytecode_size;
    uint32_t back_off; /* how often the bar has been doubled, for failures and invalidations */
    bool is_eager;     /* hot in the saved profile, but it was too early to compile */
    bool was_hot;      /* and not merely forced to where it is, or put there by its VM */
    uint32_t queue_length;
    const struct history *history; /* or NULL */
};

/* What one of its profiles has seen: in all, or since it last led to a request. */
struct evidence {
    const struct collector_config *collector;
    uint32_t level;      /* whose code fills it */
    uint32_t loop_level; /* if that code has been replaced: the level for a frame still in it */
    bool is_repeat;      /* the counts are those since a request or a setback */
    uint64_t entries;
    uint64_t top_backedge;
    uint32_t backedge; /* the key of the top one */
    uint64_t counts;   /* the entries and all backedges */
    uint64_t sampled;  /* the time that samples found in that code */
    /* The rest are only for a policy that has estimates. */
    double count_time;       /* in that code, if the host has timed it; else 0 */
    uint64_t earlier_counts; /* in the code of lower levels */
    uint64_t to_horizon;     /* the counts that are left until it, or that have come since */
    uint32_t sureness;       /* of the horizon, in per cent; 0 if there is none */
};

struct verdict {
    bool is_hot;
    bool has_hot_loop;
    uint32_t level;       /* NO_LEVEL for the next */
    uint64_t more_counts; /* if it is not hot: how many to wait for before the next look */
    uint64_t cost;        /* if it is hot, and the policy has estimates: of the compile */
    uint64_t saving;
};

/* The lowest rank goes first, and within a rank the highest score. */
struct priority {
    uint32_t rank;
    double score;
};

enum {
    RANK_FORCED,
    RANK_SHORT, /* so short a compile that the timeout thread may do it */
    RANK_FIRST  /* of the ordinary ones */
};

/* What a method's record in the saved profile earns it. */
struct head_start {
    uint32_t level; /* NO_LEVEL for nothing */
    double rate;    /* for `rank` */
};

struct policy {
    const struct policy_ops *ops;
    const em_config *config;
    struct estimates *estimates; /* NULL for a policy that learns nothing */
    bool has_eager_methods;
    uint32_t most_sureness; /* of any horizon so far */
    uint64_t time_left;     /* for a compile, as the host last said */
    struct flushes flushes;
};

struct policy_ops {
    /* The least counts at which any profile of the collector could be hot, for the scan. */
    struct thresholds (*filter)(const struct policy *policy,
                                const struct collector_config *collector);

    struct verdict (*judge)(const struct policy *policy, const struct candidate *method,
                            const struct evidence *evidence);

    /* The reason for that verdict, in words. */
    void (*explain)(const struct policy *policy, const struct candidate *method,
                    const struct evidence *evidence, struct text *text);

    /* Likewise for a hot one, as the detail of its promotion. */
    void (*justify)(const struct policy *policy, const struct candidate *method,
                    const struct evidence *evidence, struct text *text);

    /* A request's place in the queue. `rate` is in counts a second. */
    struct priority (*rank)(const struct policy *policy, const struct candidate *method,
                            const struct request *request, double rate);

    /* NULL for a policy that gains nothing by a saved profile's methods. */
    struct head_start (*preload)(const struct policy *policy, const struct candidate *method,
                                 const em_method_record *saved);
};

extern const struct policy_ops emi_threshold_policy;
extern const struct policy_ops emi_cost_benefit_policy;

/* Even the surest horizon leaves some doubt, which bounds what it can lose. */
static inline double horizon_doubt(uint32_t sureness)
{
    return (double)larger(100 - sureness, 1) / 100;
}

static inline bool is_replaced(const struct candidate *method, const struct evidence *evidence)
{
    return evidence->level < method->level && evidence->is_repeat;
}

#endif
