/* Classes that were loaded before the agent could see them: the JDK's first, those of an AOT cache,
 * and those of an earlier agent. The ones that should be counted get their probes by
 * retransformation. */
#ifndef HOSTS_OPENJDK_COUNT_EARLY_H
#define HOSTS_OPENJDK_COUNT_EARLY_H

#include "hosts/openjdk/base/jvm.h"

/* Comes once, after the class hook has been switched on. */
void early_classes_catch_up(JNIEnv *jni);

#endif
