#include "hosts/openjdk/count/probes.h"

#include "hosts/openjdk/base/vm_tables.h"
#include "hosts/openjdk/rewrite/calls.h"

#include <string.h>

/* The references are global. */
static struct {
    jclass cls;
    jobjectArray switches;
    jobjectArray stripes;
    jbyteArray switches_of[MAX_CHUNKS];
    jlongArray stripes_of[MAX_CHUNKS];
    jfieldID holder; /* NULL before JDK 19 */
    jfieldID stack_size;
    jfieldID is_window_open;
    jclass class_class;
    jmethodID for_name;
    jstring name;
    bool know_sizes;
} probes;

/* A stack size with this in its upper half is a stripe's number. */
#define STRIPE_MARK (INT64_C(0x656D7374) << 32)

static bool find_stack_size(JNIEnv *jni)
{
    jclass thread = (*jni)->FindClass(jni, "java/lang/Thread");
    probes.holder = (*jni)->GetFieldID(jni, thread, "holder", "Ljava/lang/Thread$FieldHolder;");
    jclass owner =
        jvm_caught(jni) ? thread : (*jni)->FindClass(jni, "java/lang/Thread$FieldHolder");
    probes.stack_size = (*jni)->GetFieldID(jni, owner, "stackSize", "J");
    return probes.stack_size != NULL;
}

static jclass define_class(JNIEnv *jni)
{
    const struct probe_class *form = probes.holder ? &holder_probe_class : &plain_probe_class;
    return (*jni)->DefineClass(jni, PROBE_CLASS, NULL, (const jbyte *)form->bytes,
                               (jsize)form->size);
}

static jobject static_array(JNIEnv *jni, const char *name, const char *type)
{
    jfieldID field = (*jni)->GetStaticFieldID(jni, probes.cls, name, type);
    return (*jni)->NewGlobalRef(jni, (*jni)->GetStaticObjectField(jni, probes.cls, field));
}

static void set_static(JNIEnv *jni, const char *name, jlong value)
{
    (*jni)->SetStaticLongField(jni, probes.cls,
                               (*jni)->GetStaticFieldID(jni, probes.cls, name, "J"), value);
}

static void find_sizes(JNIEnv *jni)
{
    const uintptr_t klass = tables_field("java_lang_Class", "_klass_offset", ",int,");
    const uintptr_t layout = tables_field("Klass", "_layout_helper", ",jint,");
    probes.know_sizes = klass && !tables_missing();
    if (!probes.know_sizes)
        return;
    set_static(jni, "klassAt", *(const int32_t *)klass);
    set_static(jni, "layoutAt", (jlong)layout);
}

bool probes_know_sizes(void)
{
    return probes.know_sizes;
}

bool probes_define(JNIEnv *jni)
{
    jclass cls = find_stack_size(jni) ? define_class(jni) : NULL;
    /* This runs its initialiser. */
    probes.is_window_open = cls ? (*jni)->GetStaticFieldID(jni, cls, "isWindowOpen", "Z") : NULL;
    if (!probes.is_window_open)
        return false;
    probes.cls = (*jni)->NewGlobalRef(jni, cls);
    find_sizes(jni);
    probes.switches = static_array(jni, "switches", "[[B");
    probes.stripes = static_array(jni, "stripes", "[[J");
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

/* Returns a global reference in the place of the local one. */
static jobject keep_in(JNIEnv *jni, jobjectArray table, uint32_t chunk, jobject array)
{
    (*jni)->SetObjectArrayElement(jni, table, (jsize)chunk, array);
    jobject kept = (*jni)->NewGlobalRef(jni, array);
    (*jni)->DeleteLocalRef(jni, array);
    return kept;
}

bool probes_add_chunk(JNIEnv *jni, uint32_t chunk, const jlong addresses[MAX_STRIPES])
{
    jbyteArray switches = (*jni)->NewByteArray(jni, CHUNK_SIZE);
    jlongArray stripes = switches ? (*jni)->NewLongArray(jni, MAX_STRIPES) : NULL;
    if (jvm_caught(jni))
        return false;
    (*jni)->SetLongArrayRegion(jni, stripes, 0, MAX_STRIPES, addresses);
    probes.switches_of[chunk] = keep_in(jni, probes.switches, chunk, switches);
    probes.stripes_of[chunk] = keep_in(jni, probes.stripes, chunk, stripes);
    return probes.switches_of[chunk] && probes.stripes_of[chunk];
}

void probes_switch(JNIEnv *jni, uint32_t first_id, uint32_t count, enum probe_switch value)
{
    jbyte values[256];
    memset(values, (int)value, sizeof values);
    for (uint32_t id = first_id, end = first_id + count; id < end;) {
        const uint32_t room = (uint32_t)(sizeof values - id % sizeof values);
        const uint32_t length = end - id < room ? end - id : room;
        (*jni)->SetByteArrayRegion(jni, probes.switches_of[id / CHUNK_SIZE],
                                   (jsize)(id % CHUNK_SIZE), (jsize)length, values);
        id += length;
    }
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

void probes_set_stripe(JNIEnv *jni, uint32_t chunk, uint32_t stripe, const uint64_t *counters)
{
    const jlong address = (jlong)(uintptr_t)counters;
    (*jni)->SetLongArrayRegion(jni, probes.stripes_of[chunk], (jsize)stripe, 1, &address);
}

/* A local reference to the object that has the thread's stack size; NULL if there is none yet. */
static jobject owner_of_size(JNIEnv *jni, jthread thread)
{
    return probes.holder ? (*jni)->GetObjectField(jni, thread, probes.holder)
                         : (*jni)->NewLocalRef(jni, thread);
}

uint32_t probes_thread_stripe(JNIEnv *jni, jthread thread)
{
    jobject owner = owner_of_size(jni, thread);
    const jlong size = owner ? (*jni)->GetLongField(jni, owner, probes.stack_size) : 0;
    (*jni)->DeleteLocalRef(jni, owner);
    return size > STRIPE_MARK && size < STRIPE_MARK + MAX_STRIPES ? (uint32_t)size : 0;
}

void probes_give_stripe(JNIEnv *jni, jthread thread, uint32_t stripe)
{
    jobject owner = owner_of_size(jni, thread);
    if (owner)
        (*jni)->SetLongField(jni, owner, probes.stack_size, STRIPE_MARK + stripe);
    (*jni)->DeleteLocalRef(jni, owner);
}
