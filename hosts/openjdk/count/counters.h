/* The counters that probes add to, their ids, and the copying of their counts to the EM.
 *
 * A method has a run of ids from when its class is rewritten until its loader has gone: frames of a
 * promoted method may still count. Then the run is zeroed and used again. */
#ifndef HOSTS_OPENJDK_COUNT_COUNTERS_H
#define HOSTS_OPENJDK_COUNT_COUNTERS_H

#include "hosts/openjdk/base/jvm.h"
#include "hosts/openjdk/count/method.h"

/* Finds a run of ids, at zero and switched on. Returns why not, or NULL. */
const char *counters_take(JNIEnv *jni, uint32_t count, uint32_t *first_id);

/* Gives back a run that no probe came to use. */
void counters_give_back(uint32_t first_id, uint32_t count);

/* From now on, the run's counts go to the method's profile. */
void counters_attach(struct method *method, uint32_t first_id);

/* Both copy the method's counts for the last time. The first then switches its probes off; the
 * second frees its ids. They ignore a method that has none. */
void counters_switch_off(JNIEnv *jni, struct method *method);
void counters_detach(struct method *method);

/* Copies all new counts. Returns how often, since the last call, compiled code has run a probe that
 * is switched off. */
uint64_t counters_collect(void);

#endif
