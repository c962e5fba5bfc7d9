#include "hosts/openjdk/base/jvm.h"

#include <stdarg.h>
#include <stdio.h>

struct agent agent;

JNIEnv *jvm_env(void)
{
    void *jni = NULL;
    return agent.vm && (*agent.vm)->GetEnv(agent.vm, &jni, JNI_VERSION_10) == JNI_OK ? jni : NULL;
}

bool jvm_caught(JNIEnv *jni)
{
    const bool is_pending = (*jni)->ExceptionCheck(jni);
    (*jni)->ExceptionClear(jni);
    return is_pending;
}

jvmtiEnv *jvm_open_jvmti(const jvmtiCapabilities *wanted)
{
    void *opened = NULL;
    if ((*agent.vm)->GetEnv(agent.vm, &opened, JVMTI_VERSION_11) != JNI_OK)
        return NULL;
    jvmtiEnv *jvmti = opened;
    return (*jvmti)->AddCapabilities(jvmti, wanted) == JVMTI_ERROR_NONE ? jvmti : NULL;
}

bool jvm_listen_for(jvmtiEvent event)
{
    return (*agent.jvmti)->SetEventNotificationMode(agent.jvmti, JVMTI_ENABLE, event, NULL) ==
           JVMTI_ERROR_NONE;
}

jobject jvm_system_group(JNIEnv *jni)
{
    jint count = 0;
    jthreadGroup *groups = NULL;
    if ((*agent.jvmti)->GetTopThreadGroups(agent.jvmti, &count, &groups) != JVMTI_ERROR_NONE)
        return NULL;
    jobject group = (*jni)->NewGlobalRef(jni, groups[0]);
    (*agent.jvmti)->Deallocate(agent.jvmti, (unsigned char *)groups);
    return group;
}

void agent_warn(const char *format, ...)
{
    char text[2 * EM_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    /* A class name may hold anything. */
    for (char *at = text; *at; at++) {
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            *at = '?';
    }
    fprintf(stderr, "libem: %s\n", text);
}

uint64_t clock_nanoseconds(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
