#include "hosts/openjdk/count/classes.h"

#include "hosts/openjdk/base/text.h"
#include "hosts/openjdk/count/jacoco.h"
#include "hosts/openjdk/count/jdk.h"
#include "hosts/openjdk/count/loaders.h"
#include "hosts/openjdk/count/notes.h"
#include "hosts/openjdk/count/steps.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* JDK 17 makes a class here, in a loader of its own, for each method that reflection calls often.
 */
#define REFLECTION_PACKAGE "jdk/internal/reflect/"

static jobject platform_loader;

bool classes_prepare(JNIEnv *jni)
{
    jclass cls = (*jni)->FindClass(jni, "java/lang/ClassLoader");
    jmethodID get =
        (*jni)->GetStaticMethodID(jni, cls, "getPlatformClassLoader", "()Ljava/lang/ClassLoader;");
    jobject loader = (*jni)->CallStaticObjectMethod(jni, cls, get);
    if ((*jni)->ExceptionCheck(jni))
        return false;
    platform_loader = (*jni)->NewGlobalRef(jni, loader);
    notes_add(agent.counts_jdk ? NOTE_WITH_JDK : NOTE_WITHOUT_JDK);
    return true;
}

bool classes_is_jdk_loader(JNIEnv *jni, jobject loader)
{
    return !loader || (*jni)->IsSameObject(jni, loader, platform_loader);
}

static void warn_once(const char *cause)
{
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    notes_add(NOTE_CLASS_MISSED);
    if (!atomic_flag_test_and_set(&has_warned))
        agent_warn("some methods will be missing from the profile: %s", cause);
}

static void start_method(struct loader *loader, struct draft *draft, const struct cf_class *cls,
                         const struct cf_member *member)
{
    struct method *method = method_create(cls, member);
    if (!method) {
        warn_once("out of memory");
        return;
    }
    em_error error;
    method->draft = draft;
    loader_adopt(loader, method);
    const em_status status = em_method_start(agent.em, loader, method, &error);
    method->draft = NULL;
    if (status != EM_OK && status != EM_ERROR_UNSUPPORTED)
        warn_once(error.message);
}

static const struct cf_member *find_method(const struct cf_class *cls, const struct cf_member *like)
{
    for (uint32_t i = 0; i < cls->method_count; i++) {
        const struct cf_member *member = &cls->methods[i];
        if (strcmp(member->name, like->name) == 0 &&
            strcmp(member->descriptor, like->descriptor) == 0)
            return member;
    }
    return NULL;
}

/* A method that the original lacks is JaCoCo's. One that a third agent has changed counts as it is.
 */
static void start_as_original(struct loader *loader, struct draft *draft,
                              const struct cf_class *original)
{
    const struct cf_class *cls = draft->rewriter.cls;
    const struct cf_member *member = &cls->methods[draft->method];
    const struct cf_member *before = find_method(original, member);
    struct alignment alignment = {0};
    if (before && before->code.bytes && align(original, &before->code, &member->code, &alignment)) {
        draft->alignment = &alignment;
        start_method(loader, draft, original, before);
        draft->alignment = NULL;
    } else if (before || !(member->access & CF_ACC_SYNTHETIC)) {
        start_method(loader, draft, cls, member);
    }
    alignment_free(&alignment);
}

static void mute_method(struct draft *draft)
{
    const struct cf_class *cls = draft->rewriter.cls;
    struct plan plan;
    struct cf_error fault;
    if (!plan_make(cls, &cls->methods[draft->method], PLAN_MUTED, &plan, &fault) ||
        !rewriter_add(&draft->rewriter, draft->method, &plan, PROBE_MUTE, 0, &fault))
        warn_once(fault.message);
    plan_free(&plan);
}

/* `original` is NULL unless JaCoCo has rewritten the class. */
static void treat_method(struct loader *loader, struct draft *draft,
                         const struct cf_class *original)
{
    const struct cf_class *cls = draft->rewriter.cls;
    const enum treatment treatment =
        draft->is_of_jdk ? jdk_treatment(cls, &cls->methods[draft->method]) : TREAT_COUNT;
    if (treatment == TREAT_COUNT && original)
        start_as_original(loader, draft, original);
    else if (treatment == TREAT_COUNT)
        start_method(loader, draft, cls, &cls->methods[draft->method]);
    else if (treatment == TREAT_MUTE)
        mute_method(draft);
}

static void pass_on(const char *name, const char *cause)
{
    notes_add(NOTE_CLASS_MISSED);
    agent_warn("%s is passed on without probes: %s", name ? name : "a class", cause);
}

/* Returns whether `out` holds a new class file. */
static bool rewrite(JNIEnv *jni, jobject loader_object, const struct cf_class *cls,
                    struct buffer *out)
{
    struct loader *loader = loader_of(jni, loader_object);
    struct draft draft = {.jni = jni, .is_of_jdk = classes_is_jdk_loader(jni, loader_object)};
    if (draft.is_of_jdk && jdk_leaves_class(cls))
        return false;
    if (!loader || !rewriter_init(&draft.rewriter, cls)) {
        warn_once("out of memory");
        return false;
    }
    if (!draft.is_of_jdk && !loader_sees_probes(jni, loader, loader_object))
        draft.refusal = "its loader does not pass on the request for java.lang.EmProbe";
    struct original original;
    const bool has_original = jacoco_find_original(jni, loader_object, cls, &original);
    for (draft.method = 0; draft.method < cls->method_count; draft.method++) {
        if (cls->methods[draft.method].code.bytes)
            treat_method(loader, &draft, has_original ? &original.cls : NULL);
    }
    if (has_original)
        original_free(&original);
    const bool is_changed = rewriter_finish(&draft.rewriter, out);
    rewriter_free(&draft.rewriter);
    return is_changed;
}

void JNICALL on_class_file(jvmtiEnv *jvmti, JNIEnv *jni, jclass redefined, jobject loader,
                           const char *name, jobject domain, jint size, const unsigned char *bytes,
                           jint *new_size, unsigned char **new_bytes)
{
    (void)redefined;
    (void)domain;
    if ((!agent.counts_jdk && classes_is_jdk_loader(jni, loader)) || jacoco_owns(name))
        return;
    struct cf_class cls;
    struct cf_error error;
    if (!cf_class_read(bytes, (size_t)size, &cls, &error)) {
        pass_on(name, error.message);
        return;
    }
    struct buffer out = {0};
    if (!starts_with(cls.name, REFLECTION_PACKAGE) && !class_has_probes(&cls) &&
        rewrite(jni, loader, &cls, &out)) {
        out.failed = out.size > INT32_MAX ||
                     (*jvmti)->Allocate(jvmti, (jlong)out.size, new_bytes) != JVMTI_ERROR_NONE;
        if (!out.failed) {
            memcpy(*new_bytes, out.bytes, out.size);
            *new_size = (jint)out.size;
        }
    }
    if (out.failed)
        pass_on(cls.name, "out of memory");
    free(out.bytes);
    cf_class_free(&cls);
}
