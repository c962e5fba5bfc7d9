/* Finds the groups of 64 counters in which some have reached a threshold. */
#ifndef PROFILERS_SCAN_H
#define PROFILERS_SCAN_H

#include <em/profile.h>

enum {
    GROUP = 64
};

/* Adds to sums[g] those counters of group g that are at or above the threshold. So a sum that is
 * zero, or the same as last time, shows a group that needs no closer look. Counts and the threshold
 * are below 2^63, and the threshold is not 0. `counters` is aligned to a cache line. */
typedef void scan_function(const em_counter *counters, size_t groups, uint64_t threshold,
                           uint64_t *sums);

scan_function emi_scan_portable;

/* The fastest that this processor has. */
scan_function *emi_scan_choose(void);

#endif
