#include "hosts/openjdk/probes.h"

#include "hosts/openjdk/rewrite/rewriter.h"

#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_SIZE = 1 << 14,
    SWITCH_ON = 1,
    SWITCH_OFF = 2
};

/* The references are global. */
static struct {
    jclass cls;
    jobjectArray switches;
    jbyteArray chunks[MAX_PROBES / CHUNK_SIZE];
    jlongArray stripes;
    const uint64_t *counters;
    jfieldID is_window_open;
    jclass class_class;
    jmethodID for_name;
    jstring name;
} probes;

static bool has_virtual_threads(JNIEnv *jni)
{
    jclass thread = (*jni)->FindClass(jni, "java/lang/Thread");
    (*jni)->GetStaticMethodID(jni, thread, "currentCarrierThread", "()Ljava/lang/Thread;");
    return !jvm_caught(jni);
}

/* A virtual thread counts in the stripe of its carrier. The class is compiled for JDK 17, so the
 * name of the method that it calls is changed here. */
static jclass define_class(JNIEnv *jni)
{
    static const char compiled[] = "currentThread";
    const char *wanted = has_virtual_threads(jni) ? "currentCarrierThread" : compiled;
    const uint8_t *name = memmem(probe_class_file, probe_class_size, compiled, strlen(compiled));
    const size_t before = (size_t)(name - probe_class_file);
    struct buffer file = {0};
    put_bytes(&file, probe_class_file, before - 2);
    put_number(&file, 2, strlen(wanted));
    put_bytes(&file, wanted, strlen(wanted));
    put_bytes(&file, name + strlen(compiled), probe_class_size - before - strlen(compiled));
    jclass cls = file.failed ? NULL
                             : (*jni)->DefineClass(jni, PROBE_CLASS, NULL,
                                                   (const jbyte *)file.bytes, (jsize)file.size);
    free(file.bytes);
    return cls;
}

static jobject static_array(JNIEnv *jni, const char *name, const char *type)
{
    jfieldID field = (*jni)->GetStaticFieldID(jni, probes.cls, name, type);
    return (*jni)->NewGlobalRef(jni, (*jni)->GetStaticObjectField(jni, probes.cls, field));
}

bool probes_define(JNIEnv *jni, const uint64_t *counters)
{
    jclass cls = define_class(jni);
    /* This runs its initialiser. */
    probes.is_window_open = cls ? (*jni)->GetStaticFieldID(jni, cls, "isWindowOpen", "Z") : NULL;
    if (!probes.is_window_open)
        return false;
    probes.cls = (*jni)->NewGlobalRef(jni, cls);
    probes.switches = static_array(jni, "switches", "[[B");
    probes.stripes = static_array(jni, "stripes", "[J");
    probes.counters = counters;
    for (uint32_t slot = 0; slot < THREAD_SLOTS; slot++)
        probes_set_stripe(jni, slot, 0);
    probes.class_class = (*jni)->NewGlobalRef(jni, (*jni)->GetObjectClass(jni, cls));
    probes.for_name =
        (*jni)->GetStaticMethodID(jni, probes.class_class, "forName",
                                  "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;");
    probes.name = (*jni)->NewGlobalRef(jni, (*jni)->NewStringUTF(jni, "java.lang.EmProbe"));
    return probes.name != NULL;
}

bool probes_visible_to(JNIEnv *jni, jobject loader)
{
    jobject found = (*jni)->CallStaticObjectMethod(jni, probes.class_class, probes.for_name,
                                                   probes.name, JNI_FALSE, loader);
    return !jvm_caught(jni) && (*jni)->IsSameObject(jni, found, probes.cls);
}

static jbyteArray chunk_at(JNIEnv *jni, uint32_t index)
{
    if (probes.chunks[index])
        return probes.chunks[index];
    jbyteArray chunk = (*jni)->NewByteArray(jni, CHUNK_SIZE);
    if (jvm_caught(jni))
        return NULL;
    (*jni)->SetObjectArrayElement(jni, probes.switches, (jsize)index, chunk);
    probes.chunks[index] = (*jni)->NewGlobalRef(jni, chunk);
    (*jni)->DeleteLocalRef(jni, chunk);
    return probes.chunks[index];
}

bool probes_switch(JNIEnv *jni, uint32_t first_id, uint32_t count, bool is_on)
{
    jbyte values[256];
    memset(values, is_on ? SWITCH_ON : SWITCH_OFF, sizeof values);
    for (uint32_t id = first_id, end = first_id + count; id < end;) {
        jbyteArray chunk = chunk_at(jni, id / CHUNK_SIZE);
        if (!chunk)
            return false;
        const uint32_t room = (uint32_t)(sizeof values - id % sizeof values);
        const uint32_t length = end - id < room ? end - id : room;
        (*jni)->SetByteArrayRegion(jni, chunk, (jsize)(id % CHUNK_SIZE), (jsize)length, values);
        id += length;
    }
    return true;
}

/* Compiled code depends on each method that it inlines, so retransforming the class, with no
 * change, is enough. Retransforming the program's own classes would leave running loops
 * interpreted. */
bool probes_flush(void)
{
    return (*agent.flusher)->RetransformClasses(agent.flusher, 1, &probes.cls) == JVMTI_ERROR_NONE;
}

void probes_set_window(JNIEnv *jni, bool is_open)
{
    (*jni)->SetStaticBooleanField(jni, probes.cls, probes.is_window_open, is_open);
}

void probes_set_stripe(JNIEnv *jni, uint32_t slot, uint32_t stripe)
{
    const jlong address = (jlong)(uintptr_t)&probes.counters[(size_t)stripe * MAX_PROBES];
    (*jni)->SetLongArrayRegion(jni, probes.stripes, (jsize)slot, 1, &address);
}
