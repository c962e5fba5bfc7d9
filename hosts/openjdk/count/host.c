#include "hosts/openjdk/count/host.h"

#include "hosts/openjdk/count/counters.h"
#include "hosts/openjdk/count/flush.h"
#include "hosts/openjdk/count/loaders.h"
#include "hosts/openjdk/count/notes.h"
#include "hosts/openjdk/count/steps.h"

/* However many probes and threads there are, ticks read counters for at most this part of the time.
 */
#define IDLE_PER_BUSY 50

enum role {
    ROLE_PROGRAM,
    ROLE_TIMEOUT,
    ROLE_COMPILER
};

static jobject system_group;
static _Thread_local enum role role;

static void describe_method(void *context, em_method handle, em_method_info *info)
{
    (void)context;
    *info = ((const struct method *)handle)->info;
}

static void read_counters_if_due(void)
{
    static uint64_t next_due;
    if (clock_nanoseconds(CLOCK_MONOTONIC) < next_due)
        return;
    const uint64_t started = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    flush_add_stale_hits(counters_collect());
    const uint64_t busy = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID) - started;
    next_due = clock_nanoseconds(CLOCK_MONOTONIC) + IDLE_PER_BUSY * busy;
}

/* On any thread but the timeout thread it is for a snapshot, which must have every count. */
static void collect(void *context)
{
    (void)context;
    if (role == ROLE_TIMEOUT)
        read_counters_if_due();
    else
        flush_add_stale_hits(counters_collect());
    JNIEnv *jni = jvm_env();
    if (jni)
        loaders_purge(jni);
    if (jni && role == ROLE_TIMEOUT)
        flush_if_due();
}

static void attach_thread(void *context, em_thread_kind kind)
{
    static char timeout_name[] = "libem timeout";
    static char compiler_name[] = "libem compiler";
    (void)context;
    role = kind == EM_THREAD_TIMEOUT ? ROLE_TIMEOUT : ROLE_COMPILER;
    JavaVMAttachArgs arguments = {
        JNI_VERSION_10, role == ROLE_TIMEOUT ? timeout_name : compiler_name, system_group};
    void *jni = NULL;
    (*agent.vm)->AttachCurrentThreadAsDaemon(agent.vm, &jni, &arguments);
}

static void detach_thread(void *context, em_thread_kind kind)
{
    (void)context;
    (void)kind;
    (*agent.vm)->DetachCurrentThread(agent.vm);
}

static void pass_on_warning(void *context, const char *message)
{
    (void)context;
    agent_warn("%s", message);
}

static bool threads_race(void *context)
{
    (void)context;
    return notes_has(NOTE_SHARED_COUNTERS);
}

const em_host agent_host = {
    .size = sizeof agent_host,
    .plugin_directory = PKGLIBDIR,
    .describe_method = describe_method,
    .graph = method_put_graph,
    .release_loader = loader_release,
    .collect = collect,
    .counting_changed = steps_counting_changed,
    .thread_started = attach_thread,
    .thread_ending = detach_thread,
    .warn = pass_on_warning,
    .annotate = notes_annotate,
    .threads_race = threads_race,
};

em_status host_start(JNIEnv *jni, em_error *error)
{
    system_group = jvm_system_group(jni);
    return em_start(agent.em, error);
}

bool host_owns_thread(void)
{
    return role != ROLE_PROGRAM;
}
