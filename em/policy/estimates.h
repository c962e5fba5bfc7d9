/* What each step's compiles cost and gain: the configuration's guesses, corrected by measurement.
 *
 * All that is learned is kept as sums. They are saved among a profile's figures, and stay true when
 * profiles are merged. Where a function takes `steps`, they are a chain's, by level. */
#ifndef EM_POLICY_ESTIMATES_H
#define EM_POLICY_ESTIMATES_H

#include "config/model.h"

/* Starts from the figures of `saved`, which may be NULL. Returns NULL if memory runs out. */
struct estimates *emi_estimates_create(const em_config *config, const em_snapshot *saved,
                                       struct heap *heap);
void emi_estimates_free(struct estimates *estimates, struct heap *heap);
em_status emi_estimates_save(const struct estimates *estimates, em_snapshot *snapshot,
                             em_error *error);

/* Compiles will run on threads of their own, in a process that may use this many cores. */
void emi_estimates_expect_threads(struct estimates *estimates, uint32_t cores);

/* The host's own measure, from 0 to 1, of how much of a core is free. No other is used after it. */
void emi_estimates_set_spare_core(struct estimates *estimates, double share);

/* The program has run this much longer, which adds to the allowance that compiles use up. */
void emi_estimates_add_sample(struct estimates *estimates, uint64_t time);
double emi_estimate_unspent(const struct estimates *estimates);

struct compile_cost {
    uint32_t bytecode_size;
    uint64_t elapsed;
    uint64_t on_core; /* the part of that in which its thread ran */
    bool was_awaited; /* by the program */
};

void emi_estimates_add_compile(struct estimates *estimates, const struct step_config *step,
                               struct compile_cost cost);

/* What a method's code of one level has counted, and the time that samples found in it. */
struct run {
    uint32_t level;
    uint32_t bytecode_size;
    uint64_t counts;
    uint64_t sampled;
};

/* `first` is all that the same method has done in its first code, to compare with. */
void emi_estimates_add_run(struct estimates *estimates, const struct step_config *steps,
                           struct run run, struct run first);

double emi_estimate_cost(const struct estimates *estimates, const struct step_config *step,
                         uint32_t bytecode_size);

/* How many times as fast as the first level's its code is. */
double emi_estimate_speed(const struct estimates *estimates, const struct step_config *steps,
                          uint32_t level);

/* The time that passes in a level's code for each entry or backedge that it counts. */
double emi_estimate_count_time(const struct estimates *estimates, const struct step_config *steps,
                               uint32_t level, uint32_t bytecode_size);

/* How long a run took: by its counts at first, and more and more by its samples. */
double emi_estimate_time(const struct estimates *estimates, const struct step_config *steps,
                         struct run run);

/* The share of a compile's time that the program loses. */
double emi_estimate_price(const struct estimates *estimates, uint32_t queue_length);

/* Whether the saved profile has time samples. */
bool emi_estimates_saved_times(const struct estimates *estimates);

#endif
