/* How much of a compile's time the program loses, and what may be spent on trust. */
#ifndef EM_POLICY_PRICE_H
#define EM_POLICY_PRICE_H

#include "em/policy/estimates.h"

/* From 0 to 1. */
double emi_estimate_price(const struct estimates *estimates, uint32_t queue_length);

/* Compiles will run on threads of their own, in a process that may use this many cores. */
void emi_price_expect_threads(struct estimates *estimates, uint32_t cores);

/* The host's own measure, from 0 to 1, of how much of a core is free. No other is used after it. */
void emi_price_set_spare_core(struct estimates *estimates, double share);

/* The program's time adds to the allowance, and compiles use it up. */
void emi_price_earn(struct estimates *estimates, double time);
void emi_price_add_compile(struct estimates *estimates, struct compile_cost cost);

/* From one window to the next, the compilers' part of a core grew by `busier`, and the program lost
 * the part `slowing` of its pace. Either may be negative. */
void emi_price_add_change(struct estimates *estimates, double busier, double slowing);

#endif
