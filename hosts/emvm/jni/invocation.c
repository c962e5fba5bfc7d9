/* JNI's invocation interface, by which a launcher starts and ends the VM, and threads join it. */
#include "hosts/emvm/boot.h"
#include "hosts/emvm/boot_path.h"
#include "hosts/emvm/interpreter.h"
#include "hosts/emvm/jni/functions.h"
#include "hosts/emvm/manager.h"
#include "hosts/emvm/memory.h"
#include "hosts/emvm/options.h"
#include "hosts/emvm/signals.h"

#include <dlfcn.h>
#include <stdatomic.h>

enum {
    JVMTI_VERSIONS = 0x30000000
};

/* JNI 1.1's arguments, from which the JDK's launcher takes the size of the main thread's stack. */
struct first_arguments {
    jint version;
    char **properties;
    jint checks_source;
    jint native_stack_size;
    jint java_stack_size;
};

static _Atomic bool is_created;

bool jni_has_version(int32_t version)
{
    return version == JNI_VERSION_1_1 || version == JNI_VERSION_1_2 || version == JNI_VERSION_1_4 ||
           version == JNI_VERSION_1_6 || version == JNI_VERSION_1_8 || version == JNI_VERSION_9 ||
           version == JNI_VERSION_10;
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
        vm_exit(EXIT_FAILURE);
    struct thread *thread = env;
    thread_await_others(thread);
    thread->exception = NULL;
    call_static(thread, "java/lang/Shutdown", "shutdown", "()V", NULL);
    vm_stop();
    thread_detach(thread);
    return JNI_OK;
}

static const struct JNIInvokeInterface_ functions = {.DestroyJavaVM = destroy,
                                                     .AttachCurrentThread = attach_user,
                                                     .DetachCurrentThread = detach,
                                                     .GetEnv = get_env,
                                                     .AttachCurrentThreadAsDaemon = attach_daemon};
JavaVM java_vm = &functions;

/* A launcher works only with its own JDK's classes. JLI_Launch would not do to find it, since
 * `emprof record` preloads another. */
static void check_launcher(void)
{
    Dl_info launcher;
    void *function = dlsym(RTLD_DEFAULT, "JLI_InitArgProcessing");
    char *file =
        function && dladdr(function, &launcher) ? realpath(launcher.dli_fname, NULL) : NULL;
    char *own = realpath(EMVM_JAVA_HOME "/lib/libjli.so", NULL);
    if (file && own && strcmp(file, own) != 0)
        fatal("this build runs only with %s/bin/java", vm.java_home);
    free(own);
    free(file);
}

jint JNI_CreateJavaVM(JavaVM **created, void **env, void *given)
{
    const JavaVMInitArgs *arguments = given;
    if (atomic_exchange(&is_created, true))
        return JNI_EEXIST;
    vm.java_home = EMVM_JAVA_HOME;
    check_launcher();
    options_start();
    for (jint i = 0; i < arguments->nOptions; i++)
        options_add(arguments->options[i].optionString, arguments->ignoreUnrecognized);
    boot_path_open();
    heap_start(options.heap_limit);
    signals_start();
    interpreter_start();
    manager_start(options_configuration(), options.overrides.items, options.overrides.count);
    struct thread *thread = or_die(thread_attach(false));
    thread->is_registered = true; /* by heap_start */
    boot(thread);
    *created = &java_vm;
    *env = thread;
    return JNI_OK;
}

jint JNI_GetCreatedJavaVMs(JavaVM **found, jsize room, jsize *count)
{
    if (is_created && room > 0)
        *found = &java_vm;
    if (count)
        *count = is_created;
    return JNI_OK;
}

jint JNI_GetDefaultJavaVMInitArgs(void *given)
{
    struct first_arguments *arguments = given;
    if (arguments->version != JNI_VERSION_1_1)
        return jni_has_version(arguments->version) ? JNI_OK : JNI_ERR;
    arguments->version = JNI_VERSION_1_2;
    arguments->java_stack_size = LEAST_STACK;
    return JNI_ERR;
}
