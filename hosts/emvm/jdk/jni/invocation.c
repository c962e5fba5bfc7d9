/* The functions of a JavaVM, by which threads join the VM and a launcher ends it. */
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/jdk/jni/functions.h"
#include "hosts/emvm/tiers/binding/binding.h"

enum {
    JVMTI_VERSIONS = 0x30000000
};

bool jni_has_version(int32_t version)
{
    return version == JNI_VERSION_1_1 || version == JNI_VERSION_1_2 || version == JNI_VERSION_1_4 ||
           version == JNI_VERSION_1_6 || version == JNI_VERSION_1_8 || version == JNI_VERSION_9 ||
           version == JNI_VERSION_10;
}

JVM_PLAIN(int32_t, IsSupportedJNIVersion, int32_t version)
{
    return jni_has_version(version);
}

static jint get_env(UNUSED JavaVM *unused, void **env, jint version)
{
    if ((version & JVMTI_VERSIONS) == JVMTI_VERSIONS)
        fputs("emvm: warning: a library asked for JVMTI, which is not supported\n", stderr);
    *env = jni_has_version(version) ? thread_current() : NULL;
    if (!thread_current())
        return JNI_EDETACHED;
    return *env ? JNI_OK : JNI_EVERSION;
}

static jint attach(void **env, const JavaVMAttachArgs *arguments, bool is_daemon)
{
    *env = thread_current();
    if (*env)
        return JNI_OK;
    struct thread *thread = thread_attach(is_daemon);
    if (!thread)
        return JNI_ERR;
    struct object *group = arguments && arguments->group ? unwrap(arguments->group) : vm.main_group;
    if (!thread_adopt(thread, arguments ? arguments->name : NULL, group)) {
        thread_detach(thread);
        return JNI_ERR;
    }
    *env = thread;
    return JNI_OK;
}

static jint attach_user(UNUSED JavaVM *unused, void **env, void *arguments)
{
    vm.has_threads = true;
    return attach(env, arguments, false);
}

static jint attach_daemon(UNUSED JavaVM *unused, void **env, void *arguments)
{
    vm.has_threads = true;
    return attach(env, arguments, true);
}

static jint detach(UNUSED JavaVM *unused)
{
    struct thread *thread = thread_current();
    if (thread && (thread->top || !thread->is_attached))
        return JNI_ERR;
    if (thread)
        thread_detach(thread);
    return JNI_OK;
}

static jint destroy(UNUSED JavaVM *unused)
{
    static char name[] = "DestroyJavaVM";
    void *env = NULL;
    if (attach(&env, &(JavaVMAttachArgs){.name = name}, false) != JNI_OK)
        binding_exit(EXIT_FAILURE);
    struct thread *thread = env;
    thread_await_others(thread);
    thread->exception = NULL;
    call_static(thread, "java/lang/Shutdown", "shutdown", "()V", NULL);
    binding_stop();
    thread_detach(thread);
    return JNI_OK;
}

static const struct JNIInvokeInterface_ functions = {.DestroyJavaVM = destroy,
                                                     .AttachCurrentThread = attach_user,
                                                     .DetachCurrentThread = detach,
                                                     .GetEnv = get_env,
                                                     .AttachCurrentThreadAsDaemon = attach_daemon};
JavaVM java_vm = &functions;
