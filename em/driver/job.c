#include "em/driver/job.h"

#include "em/output/files.h"
#include "em/state/activity.h"

#include <inttypes.h>
#include <string.h>

void emi_job_init(struct job *job, struct method *method, const struct step_config *config,
                  struct request request, uint64_t serial)
{
    job->em = manager_of(method);
    job->request = request;
    job->code_id = code_id_of(serial, config->level);
    job->shown = (em_job){.em = job->em,
                          .loader = method->stored.loader->handle,
                          .method = method->stored.handle,
                          .step = config->name,
                          .level = config->level,
                          .reason = (em_job_reason)request.reason,
                          .osr = request.loop.is_hot,
                          .backedge = request.loop.is_hot ? request.loop.backedge : EM_NO_KEY,
                          .code_id = job->code_id};
    job->method = method;
    job->config = config;
    job->code = NULL;
    atomic_init(&job->is_cancelled, false);
    job->pinned = NULL;
    job->pinned_count = job->pinned_capacity = 0;
    job->has_compiled = job->is_timed = false;
}

static void start_timing(struct job *job)
{
    if (job->is_timed)
        return;
    job->is_timed = true;
    job->started_at = emi_now(job->em);
    job->phase = NULL;
    job->phase_count = 0;
    memset(job->inlines, 0, sizeof job->inlines);
    job->callee_memory = (struct arena){.heap = &job->em->store.fixed};
    job->callees = NULL;
    job->callee_count = job->callees_lost = 0;
}

static enum log_level log_level_of(const struct job *job)
{
    return job->request.reason == EM_JOB_FIRST_RUN ? LOG_LEVEL_DEBUG : LOG_LEVEL_INFO;
}

static void log_compile(const struct job *job, const struct log *log, const char *what,
                        const char *cause)
{
    em_manager *em = job->em;
    const em_method_info info = emi_describe(&em->store, job->method->stored.handle);
    emi_log(log, log_level_of(job), "compile %s: " METHOD_FORMAT "%s%s", what, METHOD_NAME(info),
            *cause ? ": " : "", cause);
}

static em_status call(struct job *job, em_error *error)
{
    const em_step *step = job->step;
    if (!step->ask)
        return step->compile(step->context, &job->shown, &job->code, error);
    if (job->request.reason == EM_JOB_FIRST_RUN)
        return FAIL(error, EM_ERROR_UNSUPPORTED, "a first run cannot wait for the VM to compile");
    return step->ask(step->context, &job->shown, error);
}

/* A host's own clock cannot be set against the system's time for a thread. */
static em_status call_measured(struct job *job, em_error *error)
{
    const bool has_own_clock = job->em->store.host.now != NULL;
    const uint64_t on_core = has_own_clock ? 0 : emi_thread_clock();
    const uint64_t began = emi_now(job->em);
    const em_status status = call(job, error);
    job->opening_time = subtract_capped(began, job->started_at);
    job->compile_time = subtract_capped(emi_now(job->em), began);
    job->core_time = has_own_clock ? job->compile_time : emi_thread_clock() - on_core;
    return status;
}

em_status emi_job_compile(struct job *job, em_error *error)
{
    if (job->request.reason != EM_JOB_FIRST_RUN)
        start_timing(job);
    const struct log *log = &step_slot(&job->em->steps, job->config)->log;
    const bool is_logged = log_level_of(job) <= log->level;
    if (is_logged)
        log_compile(job, log, "start", "");
    em_status status = emi_step_open(job->em, job->config, &job->step, error);
    if (status == EM_OK) {
        error->message[0] = '\0';
        status = job->em->policy.estimates && job->is_timed ? call_measured(job, error)
                                                            : call(job, error);
        error->message[EM_MESSAGE_SIZE - 1] = '\0';
    }
    if (status != EM_OK && !error->message[0])
        emi_set_error(error, status, "%s", em_status_name(status));
    if (job->is_timed || status != EM_OK) {
        em_job_phase(&job->shown, NULL);
        job->ended_at = emi_now(job->em);
    }
    job->has_compiled = true;
    if (is_logged)
        log_compile(job, log, status == EM_OK ? "done" : "failed",
                    status == EM_OK ? "" : error->message);
    return status;
}

void emi_job_deliver(const struct job *job, bool install)
{
    const em_step *step = job->step;
    void (*deliver)(void *, const em_job *, void *) = install ? step->install : step->discard;
    if (deliver)
        deliver(step->context, &job->shown, job->code);
}

em_event emi_job_report(const struct job *job, em_event_kind kind, const em_method_info *info)
{
    em_event event = {.kind = kind,
                      .time = job->ended_at,
                      .step = job->config->name,
                      .loader = job->method->stored.loader->serial,
                      .duration = subtract_capped(job->ended_at, job->started_at),
                      .bytecode_size = info->bytecode_size,
                      .phase_count = job->phase_count,
                      .phases = job->phases,
                      .callees = job->callees,
                      .callee_count = job->callee_count,
                      .callees_lost = job->callees_lost};
    memcpy(event.inlines, job->inlines, sizeof event.inlines);
    if (kind == EM_EVENT_COMPILED)
        emi_files_compile_row(job->em, &event, info);
    return event;
}

void emi_job_free_notes(struct job *job)
{
    emi_arena_free(&job->callee_memory);
}

bool emi_job_pin(struct job *job, struct loader *loader)
{
    for (size_t i = 0; i < job->pinned_count; i++) {
        if (job->pinned[i] == loader)
            return true;
    }
    struct loader **pinned = emi_reserve(&job->em->store.fixed, job->pinned, sizeof(void *),
                                         &job->pinned_capacity, job->pinned_count + 1);
    if (!pinned)
        return false;
    job->pinned = pinned;
    pinned[job->pinned_count++] = loader;
    emi_pin(loader);
    return true;
}

void emi_job_unpin_all(struct job *job)
{
    for (size_t i = 0; i < job->pinned_count; i++)
        emi_unpin(job->pinned[i]);
    emi_free(&job->em->store.fixed, job->pinned, job->pinned_capacity * sizeof(void *));
}

bool em_job_cancelled(const em_job *job)
{
    const struct job *whole = (const struct job *)job;
    return !job || whole->is_cancelled || is_purged(whole->method);
}

static em_named_count *find_phase(struct job *job, const char *name)
{
    for (uint32_t i = 0; i < job->phase_count; i++) {
        if (strncmp(job->phase_names[i], name, PHASE_NAME_SIZE - 1) == 0)
            return &job->phases[i];
    }
    if (job->phase_count == MAX_PHASES)
        return NULL;
    char *copy = job->phase_names[job->phase_count];
    snprintf(copy, PHASE_NAME_SIZE, "%s", name);
    job->phases[job->phase_count] = (em_named_count){copy, 0};
    return &job->phases[job->phase_count++];
}

void em_job_phase(em_job *job, const char *name)
{
    if (!job || job_of(job)->has_compiled)
        return;
    struct job *whole = job_of(job);
    start_timing(whole);
    const uint64_t now = emi_now(whole->em);
    if (whole->phase)
        whole->phase->count += subtract_capped(now, whole->phase_started_at);
    whole->phase = name ? find_phase(whole, name) : NULL;
    whole->phase_started_at = now;
}

void em_job_inline(em_job *job, em_inline_event event)
{
    if (!job || job_of(job)->has_compiled || (uint32_t)event >= EM_INLINE_EVENTS)
        return;
    start_timing(job_of(job));
    job_of(job)->inlines[event]++;
}

static bool keep_callee(struct job *job, em_method callee, em_callee_record record)
{
    struct arena *memory = &job->callee_memory;
    if (!job->callees)
        job->callees = emi_arena_take(memory, MAX_CALLEES * sizeof *job->callees);
    const em_method_info info = emi_describe(&job->em->store, callee);
    char *name = emi_arena_take(memory, method_name_bytes(&info));
    const char *given = record.refusal;
    record.refusal = given ? emi_arena_text(memory, given, strlen(given)) : NULL;
    if (!job->callees || !name || (given && !record.refusal))
        return false;
    method_name_copy(&info, name);
    record.name = name;
    job->callees[job->callee_count++] = record;
    return true;
}

void em_method_inlined(em_manager *em, em_method method)
{
    struct method *found = NULL;
    if (!em || !method)
        return;
    lock(em);
    if (find_method(em, method, &found, NULL) == EM_OK)
        found->is_inlined = true;
    unlock(em);
}

/* None is kept after one that was lost, or it would seem to lie within the wrong callee. */
void em_job_inline_callee(em_job *job, em_method callee, uint32_t depth, uint32_t line,
                          const char *refusal)
{
    if (!job || !callee || job_of(job)->has_compiled)
        return;
    struct job *whole = job_of(job);
    start_timing(whole);
    if (!refusal)
        em_method_inlined(whole->em, callee);
    if (whole->callees_lost > 0 || whole->callee_count == MAX_CALLEES ||
        !keep_callee(whole, callee, (em_callee_record){NULL, refusal, depth, line}))
        whole->callees_lost++;
}
