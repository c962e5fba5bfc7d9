/* The steps: they turn the EM's requests into changes to HotSpot's counters, so that HotSpot's own
 * policy asks its compilers for what the EM wants. */
#ifndef HOSTS_OPENJDK_STEER_REQUESTS_H
#define HOSTS_OPENJDK_STEER_REQUESTS_H

#include "hosts/openjdk/steer/registry.h"

em_status requests_register(em_error *error);

/* The method has new code of tier 3: keeps it from going on to C2 unasked. */
void requests_hold_profiling(JNIEnv *jni, struct steered_method *method);

/* Carries each open request a step further; running code can undo a change, so some take several.
 * Returns whether any is still open. */
bool requests_pursue(JNIEnv *jni, uint64_t now);

#endif
