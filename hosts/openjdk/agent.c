/* The agent's life: a JVMTI agent that runs a stock OpenJDK's program under the EM.
 *
 *   class loads ──▶ classes.c ──▶ EM ──▶ steps.c ──▶ rewrite/ plants calls to EmProbe
 *   tick        ──▶ host.c: counters.c copies counts, loaders.c purges, flush.c drops stale code
 *   hot method  ──▶ steps.c switches its probes off
 *
 * The EM is stopped, and never destroyed: daemon threads load classes until the process ends. */
#include "hosts/openjdk/classes.h"
#include "hosts/openjdk/counters.h"
#include "hosts/openjdk/host.h"
#include "hosts/openjdk/options.h"
#include "hosts/openjdk/probes.h"
#include "hosts/openjdk/steps.h"
#include "hosts/openjdk/stripes.h"

#include <errno.h>
#include <string.h>

#define STOP_TIMEOUT (UINT64_C(5) * 1000000000)

static char *profile_path;
static uint64_t *counter_memory;

static bool listen_for(jvmtiEvent event)
{
    return (*agent.jvmti)->SetEventNotificationMode(agent.jvmti, JVMTI_ENABLE, event, NULL) ==
           JVMTI_ERROR_NONE;
}

static void JNICALL on_thread_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    (void)jvmti;
    if (!host_owns_thread())
        stripes_join(jni, thread);
}

static void JNICALL on_thread_end(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    (void)jvmti;
    (void)jni;
    (void)thread;
    stripes_leave();
}

/* The class hook starts only now, since an earlier one would switch class-data sharing off. */
static void JNICALL on_vm_init(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    (void)jvmti;
    if (!probes_define(jni, counter_memory) || !classes_prepare(jni)) {
        agent_warn("this JVM did not take the probe class, so nothing will be profiled");
        (*jni)->ExceptionDescribe(jni);
        return;
    }
    stripes_join(jni, thread);
    listen_for(JVMTI_EVENT_THREAD_END);
    listen_for(JVMTI_EVENT_THREAD_START);
    listen_for(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK);
    listen_for(JVMTI_EVENT_DATA_DUMP_REQUEST);
    listen_for(JVMTI_EVENT_VM_DEATH);
    em_error error;
    if (host_start(jni, &error) != EM_OK)
        agent_warn("%s", error.message);
}

static void JNICALL on_data_dump(jvmtiEnv *jvmti)
{
    (void)jvmti;
    em_error error;
    if (em_save(agent.em, &error) != EM_OK)
        agent_warn("%s", error.message);
}

static void JNICALL on_vm_death(jvmtiEnv *jvmti, JNIEnv *jni)
{
    (void)jvmti;
    (void)jni;
    em_error error;
    if (em_stop(agent.em, STOP_TIMEOUT, &error) != EM_OK)
        agent_warn("%s", error.message);
}

static jvmtiEnv *open_jvmti(const jvmtiCapabilities *wanted)
{
    void *opened = NULL;
    if ((*agent.vm)->GetEnv(agent.vm, &opened, JVMTI_VERSION_11) != JNI_OK)
        return NULL;
    jvmtiEnv *jvmti = opened;
    return (*jvmti)->AddCapabilities(jvmti, wanted) == JVMTI_ERROR_NONE ? jvmti : NULL;
}

static bool connect_to_jvm(void)
{
    const jvmtiEventCallbacks callbacks = {.VMInit = on_vm_init,
                                           .VMDeath = on_vm_death,
                                           .ThreadStart = on_thread_start,
                                           .ThreadEnd = on_thread_end,
                                           .ClassFileLoadHook = on_class_file,
                                           .DataDumpRequest = on_data_dump};
    agent.jvmti = open_jvmti(&(jvmtiCapabilities){.can_tag_objects = 1});
    agent.flusher = open_jvmti(&(jvmtiCapabilities){.can_retransform_classes = 1});
    return agent.jvmti && agent.flusher &&
           (*agent.jvmti)->SetEventCallbacks(agent.jvmti, &callbacks, sizeof callbacks) ==
               JVMTI_ERROR_NONE &&
           listen_for(JVMTI_EVENT_VM_INIT);
}

static bool create_em(const char *options)
{
    em_config *config = NULL;
    em_error error;
    if (options_load(options, &config, &profile_path, &error) == EM_OK &&
        em_create(&agent_host, config, &agent.em, &error) == EM_OK &&
        steps_register(&error) == EM_OK)
        return true;
    agent_warn("%s", error.message);
    return false;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): jvmti.h declares it */
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved)
{
    (void)reserved;
    if (agent.vm) {
        agent_warn("the agent is given twice; the second, with the options '%s', is ignored",
                   options ? options : "");
        return JNI_OK;
    }
    agent.vm = vm;
    if (!create_em(options))
        return JNI_ERR;
    counter_memory = counters_reserve();
    if (!counter_memory) {
        agent_warn("cannot reserve 2.1 GiB of address space for counters: %s", strerror(errno));
        return JNI_ERR;
    }
    if (!connect_to_jvm()) {
        agent_warn("this JVM cannot tag objects or retransform classes; use OpenJDK 17 or later");
        return JNI_ERR;
    }
    return JNI_OK;
}
