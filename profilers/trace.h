/* The pieces of a trace profile. Each has a cell of one counter. */
#ifndef PROFILERS_TRACE_H
#define PROFILERS_TRACE_H

#include "profilers/store.h"

#include <em/trace.h>

struct em_trace {
    em_trace *next;
    const em_collector *collector;
    struct cell cell;
    _Atomic(void *) counting_entry;
    _Atomic(void *) plain_entry;
    uint32_t offset;
    uint32_t length;
    uint32_t line;
};

/* The newest piece. The list only grows at its head, so it can be walked without the lock. */
em_trace *emi_traces(const em_profile *profile);

/* Returns the count and sets it to zero. */
uint64_t emi_trace_take(const em_trace *trace);

/* Frees the cells. Needs the lock. */
void emi_traces_detach(const em_profile *profile);

#endif
