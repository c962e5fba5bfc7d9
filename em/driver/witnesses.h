/* The methods whose counts show the program's pace: see em/policy/pace.h. They are known only by
 * their handles, so an unload need not look here. Everything here needs the lock. */
#ifndef EM_DRIVER_WITNESSES_H
#define EM_DRIVER_WITNESSES_H

#include "em/policy/pace.h"
#include "em/state/method.h"

enum {
    WITNESSES = 512
};

struct witness {
    em_method handle;        /* NULL if the place is free */
    uint64_t counts[SERIES]; /* as the window began; 0 if it was no witness then */
    uint64_t gained[SERIES]; /* in the window before */
};

/* For a method that is counting, and is not hot. */
void emi_witness_offer(const struct method *method);

/* Ends the windows that are over. */
void emi_witnesses_hear(em_manager *em, uint64_t now);

#endif
