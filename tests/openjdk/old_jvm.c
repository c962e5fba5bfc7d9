/* Usage: old_jvm AGENT VERSION. Loads the agent as a JVM of that version would, which has no
 * properties and grants no capability. */
#include <dlfcn.h>
#include <jvmti.h>
#include <stdlib.h>

static jint major;

static jvmtiError get_version(jvmtiEnv *jvmti, jint *version)
{
    (void)jvmti;
    *version = JVMTI_VERSION_INTERFACE_JVMTI | major << JVMTI_VERSION_SHIFT_MAJOR;
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_property(jvmtiEnv *jvmti, const char *key, char **value)
{
    (void)jvmti, (void)key, (void)value;
    return JVMTI_ERROR_NOT_AVAILABLE;
}

static jvmtiError add_capabilities(jvmtiEnv *jvmti, const jvmtiCapabilities *wanted)
{
    (void)jvmti, (void)wanted;
    return JVMTI_ERROR_NOT_AVAILABLE;
}

static jvmtiError dispose(jvmtiEnv *jvmti)
{
    (void)jvmti;
    return JVMTI_ERROR_NONE;
}

static jint get_env(JavaVM *vm, void **env, jint version)
{
    static const struct jvmtiInterface_1_ functions = {.GetVersionNumber = get_version,
                                                       .GetSystemProperty = get_property,
                                                       .AddCapabilities = add_capabilities,
                                                       .DisposeEnvironment = dispose};
    static jvmtiEnv jvmti = &functions;
    (void)vm;
    *env = &jvmti;
    return version & JVMTI_VERSION_INTERFACE_JVMTI ? JNI_OK : JNI_EDETACHED;
}

int main(int argc, char **argv)
{
    static const struct JNIInvokeInterface_ functions = {.GetEnv = get_env};
    static JavaVM vm = &functions;
    void *agent = argc == 3 ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (!agent)
        return 2;
    major = (jint)strtol(argv[2], NULL, 10);
    return ((__typeof__(&Agent_OnLoad))dlsym(agent, "Agent_OnLoad"))(&vm, NULL, NULL);
}
