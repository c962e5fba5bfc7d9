/* Time samples on their way from a signal handler to the EM.
 *
 * A handler claims a slot, fills it and marks it as full, each with one atomic operation, so it
 * never waits. The EM empties the full slots, under its lock. */
#ifndef PROFILERS_SAMPLES_H
#define PROFILERS_SAMPLES_H

#include "port/heap.h"

enum {
    SAMPLE_WORDS = 64,
    SAMPLE_SLOTS = 64 * SAMPLE_WORDS
};

struct sample {
    em_method method;
    uint64_t time;
    uint32_t level;
};

/* Starts zeroed. */
struct samples {
    _Atomic uint32_t next;
    atomic_bool has_news;
    _Atomic uint64_t lost; /* for want of a slot */
    _Atomic uint64_t claimed[SAMPLE_WORDS];
    _Atomic uint64_t full[SAMPLE_WORDS];
    struct sample slots[SAMPLE_SLOTS];
};

void emi_samples_put(struct samples *samples, struct sample sample);

/* One thread at a time. Returns how many have been lost since the last call. */
uint64_t emi_samples_take(struct samples *samples,
                          void (*take)(void *context, struct sample sample), void *context);

#endif
