/* Steering: the EM chooses which methods HotSpot's optimiser compiles, and when.
 *
 *   flags.c holds methods in cheap code
 *   HotSpot ──▶ inbox.c (compiles), sampler.c (time), counts.c ──▶ observe.c ──▶ EM
 *   EM ──▶ requests.c ──▶ a method's counters ──▶ HotSpot's own policy and compilers */
#ifndef HOSTS_OPENJDK_STEER_STEER_H
#define HOSTS_OPENJDK_STEER_STEER_H

#include <em/em.h>

/* For Agent_OnLoad; it owns the configuration. A JVM that cannot be steered is no failure: it is
 * left as it is, with a line that says why. */
em_status steer_load(em_config *config, em_error *error);

#endif
