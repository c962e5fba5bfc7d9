#include "hosts/openjdk/steer/inbox.h"

#include "hosts/openjdk/base/jvm.h"
#include "hosts/openjdk/steer/compilers.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    MOST_WAITING = 1 << 17
};

static _Atomic(struct news *) newest;
static _Atomic int32_t waiting;
static atomic_bool has_overflowed;

static void post(struct news news, jclass cls)
{
    JNIEnv *jni = jvm_env();
    struct news *copy =
        jni && !has_overflowed && waiting < MOST_WAITING ? malloc(sizeof *copy) : NULL;
    if (!copy) {
        has_overflowed = true;
        return;
    }
    *copy = news;
    copy->cls = cls ? (*jni)->NewWeakGlobalRef(jni, cls) : NULL;
    waiting++;
    while (!atomic_compare_exchange_weak(&newest, &copy->next, copy))
        continue;
}

void JNICALL inbox_on_compiled(jvmtiEnv *jvmti, jmethodID method, jint length, const void *code,
                               jint map_length, const jvmtiAddrLocationMap *map, const void *info)
{
    (void)map_length;
    (void)map;
    (void)info;
    const struct code_facts facts = hotspot_code_facts(code);
    jclass cls = NULL;
    /* The wrapper of a native method has no tier. */
    if (facts.tier == TIER_INTERPRETER || facts.tier > TIER_OPTIMISED)
        return;
    const uint64_t cost = compilers_charge(facts.tier == TIER_OPTIMISED ? C2 : C1);
    /* If a redefinition has overtaken the event, the ID dies with the old code, not the class. */
    jboolean is_obsolete = JNI_TRUE;
    (*jvmti)->IsMethodObsolete(jvmti, method, &is_obsolete);
    if (!is_obsolete && (*jvmti)->GetMethodDeclaringClass(jvmti, method, &cls) == JVMTI_ERROR_NONE)
        post((struct news){.kind = NEWS_COMPILED,
                           .method = method,
                           .code = code,
                           .length = (size_t)length,
                           .facts = facts,
                           .cost = cost},
             cls);
}

void JNICALL inbox_on_code_freed(jvmtiEnv *jvmti, jmethodID method, const void *code)
{
    (void)jvmti;
    (void)method;
    post((struct news){.kind = NEWS_CODE_FREED, .code = code}, NULL);
}

void inbox_post_redefined(jclass cls)
{
    post((struct news){.kind = NEWS_REDEFINED}, cls);
}

void inbox_read(JNIEnv *jni, void (*act)(JNIEnv *jni, const struct news *news))
{
    struct news *oldest = NULL;
    for (struct news *news = atomic_exchange(&newest, NULL), *older = NULL; news; news = older) {
        older = news->next;
        news->next = oldest;
        oldest = news;
    }
    for (struct news *newer = NULL; oldest; oldest = newer) {
        newer = oldest->next;
        act(jni, oldest);
        if (oldest->cls)
            (*jni)->DeleteWeakGlobalRef(jni, oldest->cls);
        free(oldest);
        waiting--;
    }
}

bool inbox_has_overflowed(void)
{
    return has_overflowed;
}
