/* The JVM that the agent lives in, and its one EM. Both are set as the agent loads. */
#ifndef HOSTS_OPENJDK_BASE_JVM_H
#define HOSTS_OPENJDK_BASE_JVM_H

#include <em/em.h>
#include <jvmti.h>
#include <time.h>

#define MILLISECOND UINT64_C(1000000)
#define SECOND (1000 * MILLISECOND)

enum {
    OLDEST_JDK = 17
};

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

/* Opens a JVMTI environment that has these capabilities, or returns NULL. */
jvmtiEnv *jvm_open_jvmti(const jvmtiCapabilities *wanted);
bool jvm_listen_for(jvmtiEvent event);

/* A global reference to the group of the JVM's own threads, or NULL. */
jobject jvm_system_group(JNIEnv *jni);

/* 0 if there is no such clock. */
uint64_t clock_nanoseconds(clockid_t clock);

static inline struct timespec clock_timespec(uint64_t nanoseconds)
{
    return (struct timespec){(time_t)(nanoseconds / SECOND), (long)(nanoseconds % SECOND)};
}

#endif
