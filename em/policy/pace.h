/* What the program's pace shows: the gain of a step whose code counts nothing, and what a compiler
 * on another core costs the program.
 *
 * Methods that still count are the witnesses. If many of them agree that one window of time
 * held 2.6 times the work of the window before, the program was doing the same thing in both, and
 * that is how far it came. If they do not agree, nothing is learned. */
#ifndef EM_POLICY_PACE_H
#define EM_POLICY_PACE_H

#include "em/policy/estimates.h"

/* A compiler has worked this long beside the program. */
static inline void pace_add_compiling(struct estimates *estimates, uint64_t time)
{
    estimates->cores.compiling += (double)time;
}

bool emi_pace_window_is_over(const struct estimates *estimates, enum series series);

/* Ends the window, and starts the next. Each of `ratios` is a witness's counts in it, over its
 * counts in the one before. They are sorted in place. */
void emi_pace_end_window(struct estimates *estimates, enum series series, uint64_t now,
                         float *ratios, uint32_t count);

#endif
