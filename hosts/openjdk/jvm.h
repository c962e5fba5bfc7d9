/* The JVM that the agent lives in, and its one EM. Both are set as the agent loads. */
#ifndef HOSTS_OPENJDK_JVM_H
#define HOSTS_OPENJDK_JVM_H

#include <em/em.h>
#include <jvmti.h>
#include <time.h>

struct agent {
    JavaVM *vm;
    /* It cannot retransform, so its probes outlast another agent's retransformations. */
    jvmtiEnv *jvmti;
    /* It can: it flushes the probe class, and gives probes to classes that loaded early. */
    jvmtiEnv *flusher;
    em_manager *em;
    bool counts_jdk;
};

extern struct agent agent;

/* That of this thread, or NULL if it is not attached. */
JNIEnv *jvm_env(void);

/* Clears any pending exception, and says whether there was one. */
bool jvm_caught(JNIEnv *jni);

/* Tells the user, on standard error. */
void agent_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

uint64_t clock_nanoseconds(clockid_t clock);

#endif
