/* Tells the EM what has happened in the JVM: compiles, redefinitions, samples and counts. */
#ifndef HOSTS_OPENJDK_STEER_OBSERVE_H
#define HOSTS_OPENJDK_STEER_OBSERVE_H

#include <jni.h>
#include <stdbool.h>

/* For a snapshot it reads everything, which is too slow for a tick. */
void observe(JNIEnv *jni, bool is_for_snapshot);

#endif
