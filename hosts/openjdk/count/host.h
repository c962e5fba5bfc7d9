/* The agent's answers to the EM's calls. */
#ifndef HOSTS_OPENJDK_COUNT_HOST_H
#define HOSTS_OPENJDK_COUNT_HOST_H

#include "hosts/openjdk/base/jvm.h"

extern const em_host agent_host;

/* Starts the EM's threads, as daemons of the system's thread group: a program that waits for its
 * own group to empty does not see them. */
em_status host_start(JNIEnv *jni, em_error *error);

/* Whether this is one of them. They run no probes. */
bool host_owns_thread(void);

#endif
