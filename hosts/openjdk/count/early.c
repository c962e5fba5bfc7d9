#include "hosts/openjdk/count/early.h"

#include "hosts/openjdk/count/classes.h"
#include "hosts/openjdk/count/jacoco.h"
#include "hosts/openjdk/count/notes.h"

/* It stays on: any later retransformation starts again from the class as it was loaded. */
static void JNICALL on_retransform(jvmtiEnv *jvmti, JNIEnv *jni, jclass redefined, jobject loader,
                                   const char *name, jobject domain, jint size,
                                   const unsigned char *bytes, jint *new_size,
                                   unsigned char **new_bytes)
{
    if (redefined)
        on_class_file(jvmti, jni, redefined, loader, name, domain, size, bytes, new_size,
                      new_bytes);
}

static bool is_wanted(JNIEnv *jni, jclass cls)
{
    jvmtiEnv *jvmti = agent.jvmti;
    jobject loader = NULL;
    (*jvmti)->GetClassLoader(jvmti, cls, &loader);
    const bool is_of_jdk = classes_is_jdk_loader(jni, loader);
    (*jni)->DeleteLocalRef(jni, loader);
    jboolean is_modifiable = JNI_FALSE;
    if (!is_of_jdk || agent.counts_jdk)
        (*jvmti)->IsModifiableClass(jvmti, cls, &is_modifiable);
    char *type = NULL;
    if (is_modifiable && (*jvmti)->GetClassSignature(jvmti, cls, &type, NULL) == JVMTI_ERROR_NONE)
        is_modifiable = !jacoco_owns(type + 1);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)type);
    jint status = 0;
    if (is_modifiable && !is_of_jdk &&
        (*jvmti)->GetClassStatus(jvmti, cls, &status) == JVMTI_ERROR_NONE &&
        status & JVMTI_CLASS_STATUS_INITIALIZED)
        notes_add(NOTE_LATE_START);
    return is_modifiable;
}

/* One class that the JVM refuses fails all that came with it, so they are tried again in halves. */
static void retransform(const jclass *classes, jint count)
{
    const jvmtiError error = (*agent.flusher)->RetransformClasses(agent.flusher, count, classes);
    if (error == JVMTI_ERROR_NONE)
        return;
    if (count > 1) {
        retransform(classes, count / 2);
        retransform(classes + count / 2, count - count / 2);
        return;
    }
    char *type = NULL;
    (*agent.jvmti)->GetClassSignature(agent.jvmti, *classes, &type, NULL);
    agent_warn("%s was loaded before the agent started, and cannot have probes: JVMTI error %d",
               type ? type : "a class", (int)error);
    (*agent.jvmti)->Deallocate(agent.jvmti, (unsigned char *)type);
    notes_add(NOTE_CLASS_MISSED);
}

void early_classes_catch_up(JNIEnv *jni)
{
    jvmtiEnv *jvmti = agent.flusher;
    jint count = 0;
    jclass *classes = NULL;
    if ((*jvmti)->GetLoadedClasses(jvmti, &count, &classes) != JVMTI_ERROR_NONE) {
        notes_add(NOTE_CLASS_MISSED);
        return;
    }
    /* -Xcheck:jni warns of local references that were not announced, and counts this frame's
       against every callback within it. So none is kept for the retransformation. */
    (*jni)->EnsureLocalCapacity(jni, count + 16);
    jint wanted = 0;
    for (jint i = 0; i < count; i++) {
        jclass local = classes[i];
        if (is_wanted(jni, local))
            classes[wanted++] = (*jni)->NewGlobalRef(jni, local);
        (*jni)->DeleteLocalRef(jni, local);
    }
    if (wanted > 0) {
        const jvmtiEventCallbacks callbacks = {.ClassFileLoadHook = on_retransform};
        (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK,
                                           NULL);
        retransform(classes, wanted);
    }
    for (jint i = 0; i < wanted; i++)
        (*jni)->DeleteGlobalRef(jni, classes[i]);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)classes);
}
