/* What a step's compile takes: a line against bytecode size, and more for the one that loads the
 * compiler. */
#ifndef EM_POLICY_COSTS_H
#define EM_POLICY_COSTS_H

#include "em/policy/estimates.h"

/* Of the next compile, with what is still to be paid of a load. `own` is what this method's compile
 * has taken before, or 0. */
double emi_estimate_cost(const struct estimates *estimates, const struct step_config *step,
                         uint32_t bytecode_size, double own);

/* The rest of the load: that which the program's time has gone towards. */
double emi_load_paid(const struct estimates *estimates, const struct step_config *step);

/* The part of a compile's time that is due to its method; 0 if that is unknown. Call it before
 * emi_costs_add_compile. */
double emi_costs_own_part(const struct estimates *estimates, const struct step_config *step,
                          struct compile_cost cost);

void emi_costs_add_compile(struct estimates *estimates, const struct step_config *step,
                           struct compile_cost cost);

/* For sums that come from a saved profile. */
void emi_costs_inherit(struct step_estimate *known);

/* Sets LOADS and LOAD_NS in a copy of the step's sums, if this run has shown them. */
void emi_costs_find_load(const struct estimates *estimates, const struct step_config *step,
                         double *sums);

#endif
