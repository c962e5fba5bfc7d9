/* From time samples to each method's time, and to the policy's estimates. These need the lock. */
#ifndef EM_STATE_SAMPLING_H
#define EM_STATE_SAMPLING_H

#include "em/state/method.h"

/* Takes in the samples that wait. */
void emi_sampling_take(em_manager *em);

/* Tells the estimates what the code of a level has counted since the last call, and that samples
 * have found this much more time in it. */
void emi_sampling_account(struct tiering *tiering, uint32_t level, uint64_t time);

/* The part of emi_sampling_account that teaches the policy. It asks for no new look. */
void emi_sampling_count(struct tiering *tiering, const em_profile *profile, uint32_t level,
                        uint64_t time);

#endif
