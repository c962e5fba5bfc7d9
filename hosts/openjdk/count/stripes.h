/* The memory that probes count in. Each thread has a stripe of counters to itself, so that it needs
 * no atomic add and shares no cache line. A stripe is in chunks, and both are mapped as they are
 * needed. Stripe 0 is for code that runs while the JVM sets a thread up. */
#ifndef HOSTS_OPENJDK_COUNT_STRIPES_H
#define HOSTS_OPENJDK_COUNT_STRIPES_H

#include "hosts/openjdk/base/jvm.h"

/* Gives stripes to the threads that run already. One that is still starting may yet join. */
void stripes_adopt_threads(JNIEnv *jni);

/* Called as a thread starts and ends. Calling either again does no harm. A thread
 * that has to share a stripe puts a gap in the profile's notes. */
void stripes_join(JNIEnv *jni, jthread thread);
void stripes_leave(JNIEnv *jni, jthread thread);

/* Makes sure that there are counters for the ids below `id_end`. Returns why not, or NULL. */
const char *stripes_extend(JNIEnv *jni, uint32_t id_end);

/* Sums each counter over all stripes. It races with the probes: an aligned count is read whole. */
void stripes_sum(uint32_t first_id, uint32_t count, uint64_t *totals);

/* Zeroes a counter that no probe uses any more. */
void stripes_clear(uint32_t id);

#endif
