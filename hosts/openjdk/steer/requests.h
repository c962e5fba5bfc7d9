/* The steps: they turn the EM's requests into changes to HotSpot's counters, so that HotSpot's own
 * policy asks its compilers for what the EM wants. */
#ifndef HOSTS_OPENJDK_STEER_REQUESTS_H
#define HOSTS_OPENJDK_STEER_REQUESTS_H

#include "hosts/openjdk/steer/registry.h"

em_status requests_register(em_error *error);

/* Keeps a method's tier 3 code from going on to C2 unasked. Its class is held. */
void requests_hold_profile(struct steered_method *method, struct counters counters);

/* Carries each open request a step further; running code can undo a change, so some take several.
 * Returns whether any is still open. */
bool requests_pursue(JNIEnv *jni, uint64_t now);

#endif
