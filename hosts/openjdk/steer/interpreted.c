#include "hosts/openjdk/steer/interpreted.h"

#include "hosts/openjdk/steer/counts.h"

#include <string.h>

enum {
    TABLE_BITS = 12,
    SLOTS = 1 << TABLE_BITS,
    MOST_USED = SLOTS / 2 /* which also fits among the samples that the EM keeps waiting */
};

static struct slot {
    uintptr_t method;
    uint64_t time;
} table[SLOTS];

static uint32_t used;
static bool has_overflowed;

static struct slot *find(uintptr_t method)
{
    uint64_t at = method * UINT64_C(0x9E3779B97F4A7C15) >> (64 - TABLE_BITS);
    while (table[at].method && table[at].method != method)
        at = (at + 1) % SLOTS;
    return &table[at];
}

bool interpreted_note(uintptr_t method, uint64_t time)
{
    struct slot *slot = find(method);
    if (!slot->method && used == MOST_USED) {
        has_overflowed = true;
        return false;
    }
    used += !slot->method;
    *slot = (struct slot){method, slot->time + time};
    return true;
}

bool interpreted_has_overflowed(void)
{
    return has_overflowed;
}

static void resolve_class(JNIEnv *jni, jclass cls)
{
    jint count = 0;
    jmethodID *ids = NULL;
    if ((*agent.jvmti)->GetClassMethods(agent.jvmti, cls, &count, &ids) != JVMTI_ERROR_NONE)
        return;
    for (jint i = 0; i < count; i++) {
        struct slot *slot = find(hotspot_method_address(ids[i]));
        struct steered_method *method = slot->time ? registry_method(jni, cls, ids[i]) : NULL;
        if (!method)
            continue;
        counts_wake(method->cls);
        em_sample(agent.em, method, LEVEL_HELD, slot->time);
        slot->time = 0;
    }
    (*agent.jvmti)->Deallocate(agent.jvmti, (unsigned char *)ids);
}

static void resolve_loaded_classes(JNIEnv *jni)
{
    enum {
        OWN_REFERENCES = 16
    };
    jint count = 0;
    jclass *classes = NULL;
    if ((*jni)->PushLocalFrame(jni, OWN_REFERENCES) != JNI_OK) {
        jvm_caught(jni);
        return;
    }
    if ((*agent.jvmti)->GetLoadedClasses(agent.jvmti, &count, &classes) == JVMTI_ERROR_NONE) {
        (*jni)->EnsureLocalCapacity(jni, count + OWN_REFERENCES);
        jvm_caught(jni);
        for (jint i = 0; i < count; i++)
            resolve_class(jni, classes[i]);
        (*agent.jvmti)->Deallocate(agent.jvmti, (unsigned char *)classes);
    }
    (*jni)->PopLocalFrame(jni, NULL);
}

void interpreted_resolve(JNIEnv *jni)
{
    if (used == 0)
        return;
    resolve_loaded_classes(jni);
    for (const struct slot *slot = table; slot < table + SLOTS; slot++) {
        if (slot->time)
            em_sample(agent.em, NULL, 0, slot->time);
    }
    memset(table, 0, sizeof table);
    used = 0;
}
