/* How fast each step's code is, and so how long a method has run. Where a function takes `steps`,
 * they are a chain's, by level. */
#ifndef EM_POLICY_SPEEDS_H
#define EM_POLICY_SPEEDS_H

#include "em/policy/estimates.h"

/* What is known of a method's code of one level. */
struct run {
    uint32_t level;
    uint32_t bytecode_size;
    uint64_t counts;
    uint64_t sampled;  /* the time that samples found in it */
    double count_time; /* as the host has timed it; 0 if it has not */
};

/* What one method has put into a step's sums, so that a later comparison can take its place. */
struct comparison {
    float before;
    float after;
    bool is_with_first;
};

/* The level that a step is compared with. How slow a step is that only profiles says nothing of the
 * next, so that one is passed over. */
uint32_t emi_level_below(const struct step_config *steps, uint32_t level);

/* How many times as fast as the first level's its code is. */
double emi_estimate_speed(const struct estimates *estimates, const struct step_config *steps,
                          uint32_t level);

/* The time that passes in a level's code for each entry or backedge that it counts. */
double emi_estimate_count_time(const struct estimates *estimates, const struct step_config *steps,
                               uint32_t level, uint32_t bytecode_size);

/* How long a run took: by its counts at first, and more and more by what was measured. */
double emi_estimate_time(const struct estimates *estimates, const struct step_config *steps,
                         struct run run);

/* Learns the time of a count: from what is new in a run, or from a run's first timing. */
void emi_speeds_add_run(struct estimates *estimates, const struct step_config *steps,
                        struct run run);

/* Learns a step's speed from two whole runs of one method. `later_counts` are all that it has made
 * since the earlier, in any code. */
void emi_speeds_compare(struct estimates *estimates, const struct step_config *steps,
                        struct run earlier, struct run later, uint64_t later_counts,
                        struct comparison *told);

/* Likewise from the times of the same work in the step below and in this one. Their unit is what a
 * guess weighs. */
void emi_speeds_add_gain(struct estimates *estimates, const struct step_config *step, double before,
                         double after);

/* Sets GAINS and GAIN_THOUSANDTHS in a copy of the step's sums, if it has been measured. */
void emi_speeds_find_gain(const struct estimates *estimates, const struct step_config *step,
                          double *sums);

/* For sums that come from a saved profile. */
void emi_speeds_inherit(const struct estimates *estimates, struct step_estimate *known);

#endif
