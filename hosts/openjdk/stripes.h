/* Gives each thread a stripe of the counters to itself, so that it needs no atomic add and shares
 * no cache line. Once all are taken, a new thread shares the one with the fewest threads. Stripe 0
 * is for the JVM's threads that started before the agent did. */
#ifndef HOSTS_OPENJDK_STRIPES_H
#define HOSTS_OPENJDK_STRIPES_H

#include "hosts/openjdk/jvm.h"

/* Called on the thread itself, as it starts and ends. Calling either again does no harm. */
void stripes_join(JNIEnv *jni, jthread thread);
void stripes_leave(void);

/* No stripe from this one up has ever been used. */
uint32_t stripes_used(void);

#endif
