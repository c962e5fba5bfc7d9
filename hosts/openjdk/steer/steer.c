/* One thread steers. It runs the EM too, which therefore has no threads, and it alone touches the
 * records of methods. It sleeps while the program does. */
#include "hosts/openjdk/steer/steer.h"

#include "hosts/openjdk/base/program.h"
#include "hosts/openjdk/base/vm_tables.h"
#include "hosts/openjdk/steer/compilers.h"
#include "hosts/openjdk/steer/counts.h"
#include "hosts/openjdk/steer/flags.h"
#include "hosts/openjdk/steer/inbox.h"
#include "hosts/openjdk/steer/observe.h"
#include "hosts/openjdk/steer/redefinition.h"
#include "hosts/openjdk/steer/requests.h"
#include "hosts/openjdk/steer/sampler.h"
#include "hosts/openjdk/steer/summary.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#define ANSWER_TIMEOUT (2 * SECOND)
#define SAVE_TIMEOUT (60 * SECOND)
#define LONGEST_REST (100 * MILLISECOND)

enum {
    REST_PER_WORK = 60, /* so ticks take a sixtieth of a core */
    NEWEST_JDK = 25     /* after it, a jmethodID no longer leads to its method */
};

static pthread_t thread;
static _Atomic pid_t running_in; /* the process that has yet to stop the thread, or 0 */
static atomic_bool must_stop, is_finishing, is_jvm_gone;
static _Atomic uint64_t saves_asked, saves_done;
static bool is_ticking;
static _Thread_local bool is_steering_thread;

static void describe_method(void *context, em_method handle, em_method_info *info)
{
    (void)context;
    *info = ((const struct steered_method *)handle)->info;
}

static void collect(void *context)
{
    (void)context;
    JNIEnv *jni = is_steering_thread && !is_jvm_gone ? jvm_env() : NULL;
    if (jni)
        observe(jni, !is_ticking);
}

static void pass_on_warning(void *context, const char *message)
{
    (void)context;
    agent_warn("%s", message);
}

/* Returns when the next is due. */
static uint64_t tick(void)
{
    const uint64_t started = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    is_ticking = true;
    em_tick(agent.em, NULL, NULL);
    is_ticking = false;
    em_drain(agent.em, EM_FOREVER, NULL);
    const uint64_t rest = REST_PER_WORK * (clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID) - started);
    return clock_nanoseconds(CLOCK_MONOTONIC) + (rest < LONGEST_REST ? rest : LONGEST_REST);
}

static void steer(JNIEnv *jni)
{
    compilers_find(clock_nanoseconds(CLOCK_MONOTONIC));
    (*agent.jvmti)->GenerateEvents(agent.jvmti, JVMTI_EVENT_COMPILED_METHOD_LOAD);
    for (uint64_t due = 0; !must_stop && !inbox_has_overflowed();) {
        em_error error;
        if (clock_nanoseconds(CLOCK_MONOTONIC) >= due)
            due = tick();
        const uint64_t asked = saves_asked;
        if (asked > saves_done && em_save(agent.em, &error) != EM_OK)
            agent_warn("%s", error.message);
        saves_done = asked;
        const uint64_t now = clock_nanoseconds(CLOCK_MONOTONIC);
        const bool has_requests = requests_pursue(jni, now);
        if (sampler_rest_until(has_requests ? now + em_sample_period(agent.em) : due))
            due = 0;
        else if (!has_requests)
            sampler_await(SECOND);
    }
}

static void finish(void)
{
    em_error error;
    is_finishing = true;
    if (em_stop(agent.em, 0, &error) != EM_OK)
        agent_warn("%s", error.message);
}

static void give_up(const char *reason)
{
    flags_restore();
    summary_not_steered("steering stopped, and HotSpot chooses tiers again: %s", reason);
    finish();
}

static void *run_thread(void *group)
{
    static char name[] = "libem steering";
    JavaVMAttachArgs arguments = {JNI_VERSION_10, name, group};
    void *jni = NULL;
    is_steering_thread = true;
    pthread_setname_np(pthread_self(), name);
    if ((*agent.vm)->AttachCurrentThreadAsDaemon(agent.vm, &jni, &arguments) != JNI_OK) {
        give_up("the JVM did not take the agent's thread");
        return NULL;
    }
    steer(jni);
    if (must_stop)
        finish();
    else
        give_up("the agent's thread fell too far behind");
    if (!is_jvm_gone)
        (*agent.vm)->DetachCurrentThread(agent.vm);
    return NULL;
}

static bool join_within(uint64_t timeout)
{
    const struct timespec end = clock_timespec(clock_nanoseconds(CLOCK_MONOTONIC) + timeout);
    return pthread_clockjoin_np(thread, NULL, CLOCK_MONOTONIC, &end) == 0;
}

/* A thread that has stalled must not keep the JVM from ending. */
static void stop(void)
{
    if (atomic_exchange(&running_in, 0) != getpid())
        return;
    must_stop = true;
    sampler_wake();
    if (!join_within(ANSWER_TIMEOUT) && !(is_finishing && join_within(SAVE_TIMEOUT)))
        agent_warn("the steering thread has stalled, so it writes no profile");
}

/* A JVM whose heap is full ends without VMDeath, and takes no more calls. */
static void stop_at_exit(void)
{
    is_jvm_gone = true;
    stop();
}

static void JNICALL on_vm_init(jvmtiEnv *jvmti, JNIEnv *jni, jthread main_thread)
{
    static const jvmtiEvent events[] = {
        JVMTI_EVENT_THREAD_END,           JVMTI_EVENT_THREAD_START,
        JVMTI_EVENT_COMPILED_METHOD_LOAD, JVMTI_EVENT_COMPILED_METHOD_UNLOAD,
        JVMTI_EVENT_DATA_DUMP_REQUEST,    JVMTI_EVENT_VM_DEATH};
    (void)jvmti;
    (void)main_thread;
    sampler_join();
    for (size_t i = 0; i < sizeof events / sizeof *events; i++)
        jvm_listen_for(events[i]);
    if (atexit(stop_at_exit) == 0 &&
        pthread_create(&thread, NULL, run_thread, jvm_system_group(jni)) == 0)
        running_in = getpid();
    else
        give_up("no thread could be started");
}

static void JNICALL on_vm_death(jvmtiEnv *jvmti, JNIEnv *jni)
{
    (void)jvmti;
    program_report_death(jni);
    stop();
}

static void JNICALL on_thread_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread started)
{
    (void)jvmti;
    (void)jni;
    (void)started;
    if (!is_steering_thread)
        sampler_join();
}

static void JNICALL on_thread_end(jvmtiEnv *jvmti, JNIEnv *jni, jthread ended)
{
    (void)jvmti;
    (void)jni;
    (void)ended;
    sampler_leave();
}

/* Whoever asked may read the file as soon as this returns. */
static void JNICALL on_data_dump(jvmtiEnv *jvmti)
{
    (void)jvmti;
    const uint64_t turn = ++saves_asked;
    const uint64_t end = clock_nanoseconds(CLOCK_MONOTONIC) + SAVE_TIMEOUT;
    const struct timespec pause = clock_timespec(MILLISECOND);
    sampler_wake();
    while (saves_done < turn && !is_finishing && clock_nanoseconds(CLOCK_MONOTONIC) < end)
        nanosleep(&pause, NULL);
}

static bool connect_to_jvm(void)
{
    const jvmtiEventCallbacks callbacks = {.VMInit = on_vm_init,
                                           .VMDeath = on_vm_death,
                                           .ThreadStart = on_thread_start,
                                           .ThreadEnd = on_thread_end,
                                           .CompiledMethodLoad = inbox_on_compiled,
                                           .CompiledMethodUnload = inbox_on_code_freed,
                                           .DataDumpRequest = on_data_dump};
    agent.jvmti = jvm_open_jvmti(
        &(jvmtiCapabilities){.can_tag_objects = 1, .can_generate_compiled_method_load_events = 1});
    return agent.jvmti &&
           (*agent.jvmti)->SetEventCallbacks(agent.jvmti, &callbacks, sizeof callbacks) ==
               JVMTI_ERROR_NONE &&
           jvm_listen_for(JVMTI_EVENT_VM_INIT);
}

/* Everything is checked before the first change. Says why, if it returns false. */
static bool can_steer(void)
{
    tables_open((const void *)(uintptr_t)(*agent.vm)->GetEnv);
    const uintptr_t version_at = tables_field("Abstract_VM_Version", "_vm_major_version", ",int,");
    const int32_t version = version_at ? *(const int32_t *)version_at : 0;
    if (version_at && (version < OLDEST_JDK || version > NEWEST_JDK))
        return summary_not_steered("not steering: this is JDK %d, and the agent knows %d to %d",
                                   version, OLDEST_JDK, NEWEST_JDK);
    hotspot_learn_layout((uint32_t)version);
    const char *flag = flags_in_the_way();
    if (flag)
        return summary_not_steered("not steering: this JVM's setting of -XX:%s rules it out", flag);
    if (tables_missing())
        return summary_not_steered("not steering: this JVM's tables do not have %s as expected",
                                   tables_missing());
    if (!sampler_open())
        return summary_not_steered("not steering: time samples need x86-64 and a free signal");
    return connect_to_jvm() ||
           summary_not_steered("not steering: this JVM does not report its compiles");
}

static em_status check_config(em_error *error)
{
    if (counts_open() && em_sample_period(agent.em) > 0)
        return EM_OK;
    snprintf(error->message, sizeof error->message,
             "to steer, a configuration needs em.sample.period, and the EB_PROFILERs heldCounts "
             "and profilingCounts");
    return EM_ERROR_CONFIG;
}

em_status steer_load(em_config *config, em_error *error)
{
    static const em_host host = {.size = sizeof host,
                                 .describe_method = describe_method,
                                 .collect = collect,
                                 .warn = pass_on_warning,
                                 .annotate = summary_annotate};
    const em_host named = program_named_host(&host);
    em_status status = em_create(&named, config, &agent.em, error);
    status = status == EM_OK ? requests_register(error) : status;
    status = status == EM_OK ? check_config(error) : status;
    if (status != EM_OK)
        return status;
    if (can_steer()) {
        redefinition_watch();
        flags_hold();
    } else {
        finish();
    }
    return EM_OK;
}
