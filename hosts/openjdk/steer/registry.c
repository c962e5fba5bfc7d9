#include "hosts/openjdk/steer/registry.h"

#include "hosts/openjdk/steer/redefinition.h"

#include <stdlib.h>
#include <string.h>

static struct steered_class *classes;
static struct family boot = {.members = 1};

static void *tag_of(jobject object)
{
    jlong tag = 0;
    (*agent.jvmti)->GetTag(agent.jvmti, object, &tag);
    return (void *)(uintptr_t)tag;
}

static bool set_tag(jobject object, const void *record)
{
    return (*agent.jvmti)->SetTag(agent.jvmti, object, (jlong)(uintptr_t)record) ==
           JVMTI_ERROR_NONE;
}

static void deallocate(const void *block)
{
    (*agent.jvmti)->Deallocate(agent.jvmti, (unsigned char *)(uintptr_t)block);
}

/* A hidden class, whose name has a dot, may be unloaded alone, unless it is a lambda's. */
static struct family *family_of(JNIEnv *jni, jclass cls, const char *signature)
{
    if (strchr(signature, '.') && !strstr(signature, "$$Lambda"))
        return calloc(1, sizeof(struct family));
    jobject loader = NULL;
    (*agent.jvmti)->GetClassLoader(agent.jvmti, cls, &loader);
    if (!loader)
        return &boot;
    struct family *family = tag_of(loader);
    if (!family && (family = calloc(1, sizeof *family)) && !set_tag(loader, family)) {
        free(family);
        family = NULL;
    }
    (*jni)->DeleteLocalRef(jni, loader);
    return family;
}

static void free_class(JNIEnv *jni, struct steered_class *cls)
{
    (*jni)->DeleteWeakGlobalRef(jni, cls->object);
    if (cls->family && --cls->family->members == 0)
        free(cls->family);
    deallocate(cls->signature);
    free(cls);
}

/* A record stays in the list until its class is unloaded, so that its family is not freed while the
 * loader's tag names it. */
static struct steered_class *add_class(JNIEnv *jni, jclass object)
{
    struct steered_class *cls = calloc(1, sizeof *cls);
    if (!cls)
        return NULL;
    cls->object = (*jni)->NewWeakGlobalRef(jni, object);
    if (!jvm_caught(jni) && set_tag(object, cls) &&
        (*agent.jvmti)->GetClassSignature(agent.jvmti, object, &cls->signature, NULL) ==
            JVMTI_ERROR_NONE)
        cls->family = family_of(jni, object, cls->signature);
    if (!cls->family) {
        set_tag(object, NULL);
        free_class(jni, cls);
        return NULL;
    }
    cls->family->members++;
    cls->signature[strlen(cls->signature) - 1] = '\0';
    cls->next = classes;
    classes = cls;
    return cls;
}

static struct steered_method *add_method(struct steered_class *cls, jmethodID id)
{
    char *name = NULL;
    char *descriptor = NULL;
    jlocation first = 0;
    jlocation last = 0;
    if ((*agent.jvmti)->GetMethodLocation(agent.jvmti, id, &first, &last) != JVMTI_ERROR_NONE ||
        (*agent.jvmti)->GetMethodName(agent.jvmti, id, &name, &descriptor, NULL) !=
            JVMTI_ERROR_NONE)
        return NULL;
    struct steered_method *method = malloc(sizeof *method);
    if (!method) {
        deallocate(name);
        deallocate(descriptor);
        return NULL;
    }
    *method = (struct steered_method){
        .next = cls->methods,
        .cls = cls,
        .id = id,
        .info = {cls->signature + 1, name, descriptor, .bytecode_size = (uint32_t)last + 1}};
    cls->methods = method;
    /* The report marks the counts as HotSpot's, which are not exact. */
    if (em_method_start(agent.em, cls, method, NULL) != EM_OK ||
        em_method_report(agent.em, method, &(em_outcome){.size = sizeof(em_outcome)}, NULL) !=
            EM_OK)
        method->profiles[LEVEL_HELD] = NULL;
    return method;
}

struct steered_method *registry_method(JNIEnv *jni, jclass object, jmethodID id)
{
    struct steered_class *cls = tag_of(object);
    if (!cls && !(cls = add_class(jni, object)))
        return NULL;
    if (!cls->is_in_em && em_loader_add(agent.em, cls, cls->signature + 1, NULL) != EM_OK)
        return NULL;
    cls->is_in_em = true;
    struct steered_method *method = cls->methods;
    while (method && method->id != id)
        method = method->next;
    method = method ? method : add_method(cls, id);
    return method && method->profiles[LEVEL_HELD] ? method : NULL;
}

struct steered_class *registry_classes(void)
{
    return classes;
}

/* The EM works on this thread alone, so it releases a loader within the call. */
static void purge(struct steered_class *cls)
{
    if (cls->is_in_em)
        em_loader_unload(agent.em, cls, NULL);
    cls->is_in_em = false;
    for (struct steered_method *method = NULL; (method = cls->methods);) {
        cls->methods = method->next;
        if (method->is_wanting)
            LIST_REMOVE(method, in_wanting);
        if (method->is_busy)
            LIST_REMOVE(method, in_busy);
        deallocate(method->info.name);
        deallocate(method->info.descriptor);
        free(method);
    }
}

void registry_purge(jclass object)
{
    struct steered_class *cls = tag_of(object);
    if (cls)
        purge(cls);
}

void registry_sweep(JNIEnv *jni)
{
    for (struct steered_class **link = &classes, *cls = NULL; (cls = *link);) {
        if (cls->family == &boot || !(*jni)->IsSameObject(jni, cls->object, NULL)) {
            link = &cls->next;
            continue;
        }
        *link = cls->next;
        purge(cls);
        free_class(jni, cls);
    }
}

jobject registry_hold(JNIEnv *jni, const struct steered_class *cls)
{
    jobject held = (*jni)->NewLocalRef(jni, cls->object);
    if (!held || redefinition_exclude())
        return held;
    (*jni)->DeleteLocalRef(jni, held);
    return NULL;
}

void registry_let_go(JNIEnv *jni, jobject held)
{
    redefinition_allow();
    (*jni)->DeleteLocalRef(jni, held);
}
