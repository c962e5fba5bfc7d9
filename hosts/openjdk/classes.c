#include "hosts/openjdk/classes.h"

#include "hosts/openjdk/loaders.h"
#include "hosts/openjdk/steps.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* JDK 17 makes a class here, in a loader of its own, for each method that reflection calls often.
 */
#define REFLECTION_PACKAGE "jdk/internal/reflect/"

static jobject platform_loader;
static bool compiles_huge_methods;

static bool jvm_has_option(JNIEnv *jni, const char *option)
{
    jclass vm = (*jni)->FindClass(jni, "jdk/internal/misc/VM");
    jmethodID get =
        vm ? (*jni)->GetStaticMethodID(jni, vm, "getRuntimeArguments", "()[Ljava/lang/String;")
           : NULL;
    jobjectArray options = get ? (*jni)->CallStaticObjectMethod(jni, vm, get) : NULL;
    bool is_found = false;
    for (jsize left = jvm_caught(jni) || !options ? 0 : (*jni)->GetArrayLength(jni, options);
         left > 0; left--) {
        jstring given = (*jni)->GetObjectArrayElement(jni, options, left - 1);
        const char *text = (*jni)->GetStringUTFChars(jni, given, NULL);
        is_found |= text && strcmp(text, option) == 0;
        (*jni)->ReleaseStringUTFChars(jni, given, text);
        (*jni)->DeleteLocalRef(jni, given);
    }
    return is_found;
}

bool classes_prepare(JNIEnv *jni)
{
    jclass cls = (*jni)->FindClass(jni, "java/lang/ClassLoader");
    jmethodID get =
        (*jni)->GetStaticMethodID(jni, cls, "getPlatformClassLoader", "()Ljava/lang/ClassLoader;");
    jobject loader = (*jni)->CallStaticObjectMethod(jni, cls, get);
    if ((*jni)->ExceptionCheck(jni))
        return false;
    platform_loader = (*jni)->NewGlobalRef(jni, loader);
    compiles_huge_methods = jvm_has_option(jni, HUGE_METHODS_OPTION);
    return true;
}

static void warn_once(const char *cause)
{
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&has_warned))
        agent_warn("some methods will be missing from the profile: %s", cause);
}

static void start_method(struct loader *loader, struct draft *draft)
{
    const struct cf_class *cls = draft->rewriter.cls;
    struct method *method = method_create(cls, &cls->methods[draft->method]);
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

/* Returns whether `out` holds a new class file. */
static bool rewrite(JNIEnv *jni, jobject loader_object, const struct cf_class *cls,
                    struct buffer *out)
{
    struct loader *loader = loader_of(jni, loader_object);
    struct draft draft = {.jni = jni};
    if (!loader || !rewriter_init(&draft.rewriter, cls)) {
        warn_once("out of memory");
        return false;
    }
    draft.rewriter.allows_huge_methods = compiles_huge_methods;
    if (!loader_sees_probes(jni, loader, loader_object))
        draft.refusal = "its loader does not pass on the request for java.lang.EmProbe";
    for (draft.method = 0; draft.method < cls->method_count; draft.method++) {
        if (cls->methods[draft.method].code.bytes)
            start_method(loader, &draft);
    }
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
    if (!loader || (*jni)->IsSameObject(jni, loader, platform_loader))
        return;
    struct cf_class cls;
    struct cf_error error;
    if (!cf_class_read(bytes, (size_t)size, &cls, &error)) {
        agent_warn("%s is passed on without probes: %s", name ? name : "a class", error.message);
        return;
    }
    struct buffer out = {0};
    if (strncmp(cls.name, REFLECTION_PACKAGE, strlen(REFLECTION_PACKAGE)) != 0 &&
        !class_has_probes(&cls) && rewrite(jni, loader, &cls, &out)) {
        out.failed = out.size > INT32_MAX ||
                     (*jvmti)->Allocate(jvmti, (jlong)out.size, new_bytes) != JVMTI_ERROR_NONE;
        if (!out.failed) {
            memcpy(*new_bytes, out.bytes, out.size);
            *new_size = (jint)out.size;
        }
    }
    if (out.failed)
        agent_warn("%s is passed on without probes: out of memory", cls.name);
    free(out.bytes);
    cf_class_free(&cls);
}
