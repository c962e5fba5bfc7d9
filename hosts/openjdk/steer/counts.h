/* Gives the EM what HotSpot's own counters have gained. */
#ifndef HOSTS_OPENJDK_STEER_COUNTS_H
#define HOSTS_OPENJDK_STEER_COUNTS_H

#include "hosts/openjdk/steer/registry.h"

/* Returns false if the configuration lacks a collector that the counts go to. */
bool counts_open(void);

/* Makes the profile of one of the first two levels. */
em_status counts_prepare(struct steered_method *method, enum level level, em_error *error);

/* Reads one method, whose class is held. Returns how much it has gained. */
uint64_t counts_read(struct steered_method *method, struct counters counters, uint64_t now);

/* Sets one of the method's tier 2 counters, just after counts_read. The change is no gain. */
void counts_write(struct steered_method *method, struct counters counters, enum counter counter,
                  uint32_t count);

/* Something has happened in this class, so its counters are due. */
void counts_wake(struct steered_class *cls);

/* Reads the classes that are due, or all whose family has run. */
void counts_collect(JNIEnv *jni, bool reads_all, uint64_t now);

#endif
