/* Machine code that all quick code shares, to call C without losing its registers. */
#ifndef EMVM_QUICK_STUBS_H
#define EMVM_QUICK_STUBS_H

#include <stdbool.h>
#include <stdint.h>

struct stubs {
    /* Calls slow_run, with the request in EAX and the body in RDX. */
    const uint8_t *slow;
    /* These take their arguments in RAX and RCX, and change only RAX, RCX and RDX. */
    const uint8_t *is_subtype;   /* class_is_subtype; the answer is in AL */
    const uint8_t *record_value; /* em_value_record */
    const uint8_t *count;        /* probe_count */
};

extern struct stubs stubs;

/* The first call opens the code space and writes them. False if that failed. */
bool stubs_are_ready(void);

#endif
