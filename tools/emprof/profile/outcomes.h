/* What the policy expected of its promotions and what came of them, one by one and for each step.
 */
#ifndef EMPROF_OUTCOMES_H
#define EMPROF_OUTCOMES_H

#include "tools/emprof/profile/profile.h"

/* For each event, by its index: if it is a compile that was installed, the promotion with
 * estimates that asked for it, or else NULL. The caller frees the array. */
const em_event **find_promotions(const em_snapshot *snapshot);

/* "expected opt to cost 31.0 ms and save ...". The caller frees it. */
char *forecast_story(const em_snapshot *snapshot, const em_event *promotion,
                     const em_event *compile);

struct step_total {
    const char *name;
    uint64_t time;     /* in its code */
    uint64_t compiles; /* in the log, installed or not */
    uint64_t compile_time;
    /* Of the compiles that have a promotion with estimates: */
    uint64_t forecasts;
    uint64_t expected_cost;
    uint64_t expected_saving;
    uint64_t cost;
};

struct step_totals {
    struct step_total *items; /* the caller frees them */
    size_t count;
};

/* The steps that have time or compiles, by falling time. */
struct step_totals add_up_steps(const em_snapshot *snapshot);

/* Like `forecast_story`, or NULL if the step has no forecasts. */
char *step_story(const struct profile *profile, const struct step_total *step);

#endif
