/* The agent's life: a JVMTI agent that runs a stock OpenJDK's program under the EM. It either
 * steers HotSpot's compilers, which is all in steer/, or counts, which is in count/:
 *
 *   class loads ──▶ classes.c ──▶ EM ──▶ steps.c ──▶ rewrite/ plants calls to EmProbe
 *   tick        ──▶ host.c: counters.c copies counts, loaders.c purges, flush.c drops stale code
 *   hot method  ──▶ steps.c switches its probes off
 *
 * The EM is stopped, and never destroyed: daemon threads load classes until the process ends. */
#include "hosts/openjdk/base/program.h"
#include "hosts/openjdk/base/vm_tables.h"
#include "hosts/openjdk/count/classes.h"
#include "hosts/openjdk/count/early.h"
#include "hosts/openjdk/count/host.h"
#include "hosts/openjdk/count/jacoco.h"
#include "hosts/openjdk/count/notes.h"
#include "hosts/openjdk/count/probes.h"
#include "hosts/openjdk/count/steps.h"
#include "hosts/openjdk/count/stripes.h"
#include "hosts/openjdk/launch/launch.h"
#include "hosts/openjdk/options.h"
#include "hosts/openjdk/steer/steer.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#define STOP_TIMEOUT (5 * SECOND)

/* The process that has yet to stop the EM, or 0. A child that it forks must not. */
static _Atomic pid_t running_in;

static void JNICALL on_thread_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    (void)jvmti;
    if (!host_owns_thread())
        stripes_join(jni, thread);
}

static void JNICALL on_thread_end(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    (void)jvmti;
    stripes_leave(jni, thread);
}

static void stop(void)
{
    em_error error;
    if (atomic_exchange(&running_in, 0) == getpid() &&
        em_stop(agent.em, STOP_TIMEOUT, &error) != EM_OK)
        agent_warn("%s", error.message);
}

/* The class hook starts only now, since an earlier one would switch class-data sharing off. */
static void JNICALL on_vm_init(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    (void)jvmti;
    /* A JVM whose heap is full ends without VMDeath. */
    running_in = getpid();
    if (atexit(stop) != 0)
        agent_warn("no profile will be written if the heap is full at the end");
    jvm_listen_for(JVMTI_EVENT_VM_DEATH);
    if (notes_has(NOTE_BUILD_TOOL))
        return;
    if (!probes_define(jni) || stripes_extend(jni, 1) || !classes_prepare(jni)) {
        agent_warn("this JVM did not take the probe class, so nothing will be profiled");
        notes_add(NOTE_NO_PROBES);
        (*jni)->ExceptionDescribe(jni);
        return;
    }
    stripes_join(jni, thread);
    stripes_adopt_threads(jni);
    jvm_listen_for(JVMTI_EVENT_THREAD_END);
    jvm_listen_for(JVMTI_EVENT_THREAD_START);
    jvm_listen_for(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK);
    jvm_listen_for(JVMTI_EVENT_DATA_DUMP_REQUEST);
    early_classes_catch_up(jni);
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
    program_report_death(jni);
    stop();
}

static bool connect_to_jvm(void)
{
    const jvmtiEventCallbacks callbacks = {.VMInit = on_vm_init,
                                           .VMDeath = on_vm_death,
                                           .ThreadStart = on_thread_start,
                                           .ThreadEnd = on_thread_end,
                                           .ClassFileLoadHook = jacoco_on_class_file,
                                           .DataDumpRequest = on_data_dump};
    agent.jvmti = jvm_open_jvmti(&(jvmtiCapabilities){.can_tag_objects = 1});
    agent.flusher = jvm_open_jvmti(&(jvmtiCapabilities){.can_retransform_classes = 1});
    return agent.jvmti && agent.flusher &&
           (*agent.jvmti)->SetEventCallbacks(agent.jvmti, &callbacks, sizeof callbacks) ==
               JVMTI_ERROR_NONE &&
           jvm_listen_for(JVMTI_EVENT_VM_INIT);
}

/* Probes can take a method past the 8,000 bytes that HotSpot compiles by default. In the JDK, its
 * compiled code would skip the bytecode of StringBuilder, and of the constructors of exceptions. */
static void set_flags(void)
{
    tables_open((const void *)(uintptr_t)(*agent.vm)->GetEnv);
    tables_turn_off("DontCompileHugeMethods");
    if (agent.counts_jdk &&
        !(tables_turn_off("OptimizeStringConcat") && tables_turn_off("OmitStackTraceInFastThrow")))
        notes_add(NOTE_JDK_OPTIONS);
}

/* The profile then has the note, and no counts. */
static void stop_with(enum note note)
{
    notes_add(note);
    running_in = getpid();
    stop();
}

static em_status create(em_config *config, em_error *error)
{
    const em_host host = program_named_host(&agent_host);
    return em_create(&host, config, &agent.em, error);
}

static em_status start_counting(em_config *config, em_error *error)
{
    if (create(config, error) != EM_OK || steps_register(error) != EM_OK)
        return error->status;
    if (program.jdk >= OLDEST_JDK && connect_to_jvm()) {
        if (!notes_has(NOTE_BUILD_TOOL))
            set_flags();
        return EM_OK;
    }
    /* A recorded build may well start an older JVM, which must still run. */
    agent_warn("this JVM %s, so nothing will be profiled", program.jdk < OLDEST_JDK
                                                               ? "is older than OpenJDK 17"
                                                               : "cannot retransform classes");
    stop_with(NOTE_NO_PROBES);
    return EM_OK;
}

static em_status load(const char *text, em_error *error)
{
    struct options options = {0};
    program_read();
    if (options_load(text, &options, error) != EM_OK)
        return error->status;
    if (options.stays_out && !options.steers) {
        em_config_free(options.config);
        return EM_OK;
    }
    agent.counts_jdk = options.counts_jdk;
    /* It gets no probes, but the profile still says how it ended. */
    if (options.skips_build_tool && (program.kind == PROGRAM_BUILD || program.kind == PROGRAM_TOOL))
        notes_add(NOTE_BUILD_TOOL);
    const em_status status = (options.steers ? steer_load : start_counting)(options.config, error);
    if (status == EM_OK && options.has_profile)
        program_watch_exit();
    return status;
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
    em_error error;
    if (load(options, &error) == EM_OK)
        return JNI_OK;
    agent_warn("%s", error.message);
    return JNI_ERR;
}

void Agent_OnLeftOut(const char *text)
{
    struct options options = {0};
    em_error error;
    if (options_load(text, &options, &error) != EM_OK || create(options.config, &error) != EM_OK)
        agent_warn("%s", error.message);
    else
        stop_with(NOTE_ARCHIVING);
}
