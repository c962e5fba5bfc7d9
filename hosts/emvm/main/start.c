/* How a launcher starts the VM, and how the VM's folders are joined. */
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/base/options.h"
#include "hosts/emvm/classes/boot_path.h"
#include "hosts/emvm/classes/load.h"
#include "hosts/emvm/jdk/jni/functions.h"
#include "hosts/emvm/main/main.h"
#include "hosts/emvm/tiers/binding/binding.h"
#include "hosts/emvm/tiers/interpreter/interpreter.h"

#include <dlfcn.h>

const struct upcalls upcalls = {
    .boot_class = load_boot_class,
    .first_entry = (entry_point)interpreter_entry,
    .invoke = invoke,
    .add_loader = binding_add_loader,
    .start_method = binding_start_method,
    .unload = binding_unload,
    .start_sampling = binding_start_sampling,
    .stop_sampling = binding_stop_sampling,
    .exit = binding_exit,
    .native_entry = (entry_point)jni_entry,
    .bind_natives = natives_bind,
    .soften_references = references_soften,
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
    vm.jni_functions = jni_functions();
    check_launcher();
    options_add_from("JAVA_TOOL_OPTIONS");
    for (jint i = 0; i < arguments->nOptions; i++)
        options_add(arguments->options[i].optionString, arguments->ignoreUnrecognized);
    options_add_from("_JAVA_OPTIONS");
    boot_path_open();
    gc_start();
    GC_add_roots(&vm, &vm + 1);
    signals_start();
    interpreter_start();
    binding_start();
    struct thread *thread = or_die(thread_attach(false));
    thread->is_registered = true; /* by gc_start */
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
