/* Finds the counters that have reached a threshold, 64 at a time. */
#ifndef PROFILERS_SCAN_H
#define PROFILERS_SCAN_H

#include <em/profile.h>

enum {
    GROUP = 64
};

/* Sets bit i of reached[g] if counters[g * GROUP + i] is at or above the threshold. Counts and the
 * threshold go up to 2^63, and the threshold is not 0. `counters` is aligned to a cache line. */
typedef void scan_function(const em_counter *counters, size_t groups, uint64_t threshold,
                           uint64_t *reached);

scan_function emi_scan_portable;

/* The fastest that this processor has. */
scan_function *emi_scan_choose(void);

#endif
