#include "hosts/openjdk/count/jacoco.h"

#include "hosts/openjdk/base/text.h"
#include "hosts/openjdk/count/classes.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define JACOCO_PACKAGE "org/jacoco/agent/rt/"

/* Another agent's hook may load classes of its own. */
enum {
    MOST_NESTED = 16
};

struct class_bytes {
    const uint8_t *bytes;
    size_t size;
};

static atomic_bool has_late_hook;

/* The classes that have passed the first hook and not yet the late one. The JVM keeps their bytes.
 */
static _Thread_local struct class_bytes passing[MOST_NESTED];
static _Thread_local uint32_t passing_count;

bool jacoco_owns(const char *name)
{
    return name && starts_with(name, JACOCO_PACKAGE);
}

static void JNICALL on_late(jvmtiEnv *jvmti, JNIEnv *jni, jclass redefined, jobject loader,
                            const char *name, jobject domain, jint size, const unsigned char *bytes,
                            jint *new_size, unsigned char **new_bytes)
{
    on_class_file(jvmti, jni, redefined, loader, name, domain, size, bytes, new_size, new_bytes);
    passing_count -= passing_count > 0;
}

static void open_late_hook(void)
{
    static atomic_flag has_tried = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&has_tried))
        return;
    const jvmtiEventCallbacks callbacks = {.ClassFileLoadHook = on_late};
    jvmtiEnv *late = jvm_open_jvmti(&(jvmtiCapabilities){0});
    has_late_hook =
        late &&
        (*late)->SetEventCallbacks(late, &callbacks, sizeof callbacks) == JVMTI_ERROR_NONE &&
        (*late)->SetEventNotificationMode(late, JVMTI_ENABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK,
                                          NULL) == JVMTI_ERROR_NONE;
}

void JNICALL jacoco_on_class_file(jvmtiEnv *jvmti, JNIEnv *jni, jclass redefined, jobject loader,
                                  const char *name, jobject domain, jint size,
                                  const unsigned char *bytes, jint *new_size,
                                  unsigned char **new_bytes)
{
    if (jacoco_owns(name))
        open_late_hook();
    if (!has_late_hook)
        on_class_file(jvmti, jni, redefined, loader, name, domain, size, bytes, new_size,
                      new_bytes);
    else if (passing_count++ < MOST_NESTED)
        passing[passing_count - 1] = (struct class_bytes){bytes, (size_t)size};
}

/* What JaCoCo adds has names such as $jacocoInit and java/lang/$JaCoCo. */
static bool is_rewritten(const struct cf_class *cls)
{
    for (uint32_t i = 1; i < cls->constant_count; i++) {
        const char *text = cf_text(cls, i, CF_UTF8);
        if (text && (starts_with(text, "$jacoco") || strcmp(text, "java/lang/$JaCoCo") == 0))
            return true;
    }
    return false;
}

static bool take_if_original(struct class_bytes file, const char *name, struct original *original)
{
    struct cf_error error;
    if (!file.bytes || !cf_class_read(file.bytes, file.size, &original->cls, &error))
        return false;
    if (strcmp(original->cls.name, name) == 0 && !is_rewritten(&original->cls))
        return true;
    cf_class_free(&original->cls);
    return false;
}

static jmethodID method_of(JNIEnv *jni, jobject object, const char *name, const char *descriptor)
{
    return (*jni)->GetMethodID(jni, (*jni)->GetObjectClass(jni, object), name, descriptor);
}

static jbyteArray read_resource(JNIEnv *jni, jobject loader, const char *class_name)
{
    char *path = NULL;
    if (asprintf(&path, "%s.class", class_name) < 0)
        return NULL;
    jstring name = (*jni)->NewStringUTF(jni, path);
    free(path);
    if (jvm_caught(jni))
        return NULL;
    jobject stream = (*jni)->CallObjectMethod(
        jni, loader,
        method_of(jni, loader, "getResourceAsStream", "(Ljava/lang/String;)Ljava/io/InputStream;"),
        name);
    if (jvm_caught(jni) || !stream)
        return NULL;
    jbyteArray bytes =
        (*jni)->CallObjectMethod(jni, stream, method_of(jni, stream, "readAllBytes", "()[B"));
    const bool has_failed = jvm_caught(jni);
    (*jni)->CallVoidMethod(jni, stream, method_of(jni, stream, "close", "()V"));
    return jvm_caught(jni) || has_failed ? NULL : bytes;
}

/* Reading may load classes, which must not be read in their turn. */
static bool read_again(JNIEnv *jni, jobject loader, const char *name, struct original *original)
{
    static _Thread_local bool is_reading;
    if (!loader || is_reading)
        return false;
    is_reading = true;
    jbyteArray array = read_resource(jni, loader, name);
    is_reading = false;
    const jsize size = array ? (*jni)->GetArrayLength(jni, array) : 0;
    original->bytes = size > 0 ? malloc((size_t)size) : NULL;
    if (original->bytes)
        (*jni)->GetByteArrayRegion(jni, array, 0, size, (jbyte *)original->bytes);
    if (take_if_original((struct class_bytes){original->bytes, (size_t)size}, name, original))
        return true;
    free(original->bytes);
    return false;
}

/* If JaCoCo stands before the agent on the command line, even the first hook is too late, and the
 * class's loader is asked for the file. */
bool jacoco_find_original(JNIEnv *jni, jobject loader, const struct cf_class *cls,
                          struct original *original)
{
    *original = (struct original){0};
    if (!is_rewritten(cls))
        return false;
    const bool has_passed = passing_count > 0 && passing_count <= MOST_NESTED;
    return (has_passed && take_if_original(passing[passing_count - 1], cls->name, original)) ||
           read_again(jni, loader, cls->name, original);
}

void original_free(struct original *original)
{
    cf_class_free(&original->cls);
    free(original->bytes);
}
