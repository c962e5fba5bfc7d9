#include "hosts/openjdk/count/loaders.h"

#include "hosts/openjdk/count/counters.h"
#include "hosts/openjdk/count/flush.h"
#include "hosts/openjdk/count/probes.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct loader {
    struct loader *next;
    jweak object; /* whose JVMTI tag is this struct's address */
    struct method *methods;
    atomic_bool sees_probes;
};

/* It guards the list and each loader's methods, and makes finding and adding one step. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct loader *live;

/* A loader is named after its class. */
static em_status add_to_em(JNIEnv *jni, struct loader *loader, jobject object)
{
    char *type = NULL;
    jclass cls = (*jni)->GetObjectClass(jni, object);
    (*agent.jvmti)->GetClassSignature(agent.jvmti, cls, &type, NULL);
    if (type)
        type[strlen(type) - 1] = '\0';
    const em_status status = em_loader_add(agent.em, loader, type ? type + 1 : NULL, NULL);
    (*agent.jvmti)->Deallocate(agent.jvmti, (unsigned char *)type);
    return status;
}

static struct loader *add_loader(JNIEnv *jni, jobject object)
{
    struct loader *loader = calloc(1, sizeof *loader);
    jweak weak = (*jni)->NewWeakGlobalRef(jni, object);
    if (jvm_caught(jni) || !loader || add_to_em(jni, loader, object) != EM_OK) {
        (*jni)->DeleteWeakGlobalRef(jni, weak);
        free(loader);
        return NULL;
    }
    loader->object = weak;
    loader->next = live;
    live = loader;
    (*agent.jvmti)->SetTag(agent.jvmti, object, (jlong)(uintptr_t)loader);
    return loader;
}

static struct loader *boot_loader(void)
{
    static struct loader boot;
    static bool is_added;
    pthread_mutex_lock(&lock);
    is_added = is_added || em_loader_add(agent.em, &boot, "boot", NULL) == EM_OK;
    struct loader *loader = is_added ? &boot : NULL;
    pthread_mutex_unlock(&lock);
    return loader;
}

struct loader *loader_of(JNIEnv *jni, jobject object)
{
    if (!object)
        return boot_loader();
    union {
        jlong number;
        struct loader *loader;
    } tag = {0};
    pthread_mutex_lock(&lock);
    if ((*agent.jvmti)->GetTag(agent.jvmti, object, &tag.number) == JVMTI_ERROR_NONE && !tag.loader)
        tag.loader = add_loader(jni, object);
    pthread_mutex_unlock(&lock);
    return tag.loader;
}

/* Asking may make the loader define another class, and must not lead to asking again. */
bool loader_sees_probes(JNIEnv *jni, struct loader *loader, jobject object)
{
    static _Thread_local const struct loader *being_asked;
    const struct loader *outer = being_asked;
    if (!loader->sees_probes && loader != outer) {
        being_asked = loader;
        if (probes_visible_to(jni, object))
            loader->sees_probes = true;
        being_asked = outer;
    }
    return loader->sees_probes;
}

void loader_adopt(struct loader *loader, struct method *method)
{
    pthread_mutex_lock(&lock);
    method->next = loader->methods;
    loader->methods = method;
    pthread_mutex_unlock(&lock);
}

static struct loader *take_dead(JNIEnv *jni)
{
    struct loader *dead = NULL;
    pthread_mutex_lock(&lock);
    for (struct loader **link = &live; *link;) {
        struct loader *loader = *link;
        if ((*jni)->IsSameObject(jni, loader->object, NULL)) {
            *link = loader->next;
            loader->next = dead;
            dead = loader;
        } else {
            link = &loader->next;
        }
    }
    pthread_mutex_unlock(&lock);
    return dead;
}

void loaders_purge(JNIEnv *jni)
{
    for (struct loader *loader = take_dead(jni), *next = NULL; loader; loader = next) {
        next = loader->next;
        (*jni)->DeleteWeakGlobalRef(jni, loader->object);
        for (struct method *method = loader->methods; method; method = method->next)
            counters_detach(method);
        em_loader_unload(agent.em, loader, NULL);
    }
}

void loader_release(void *context, em_loader handle)
{
    (void)context;
    struct loader *loader = handle;
    while (loader->methods) {
        struct method *method = loader->methods;
        loader->methods = method->next;
        if (method->is_switched_off)
            flush_add_hot_code(-(int64_t)method->info.bytecode_size);
        method_free(method);
    }
    free(loader);
}
