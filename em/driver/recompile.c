#include "em/driver/recompile.h"

#include "em/driver/dependencies.h"
#include "em/driver/dispatch.h"
#include "em/driver/job.h"
#include "em/policy/costs.h"
#include "em/state/activity.h"

static enum event_kind result_of(em_status status)
{
    switch (status) {
    case EM_OK:
        return EVENT_COMPILED;
    case EM_ERROR_UNSUPPORTED:
        return EVENT_UNSUPPORTED;
    case EM_ERROR_STATE:
        return EVENT_TOO_EARLY;
    default:
        return EVENT_FAILED;
    }
}

/* A compile that was cancelled may have stopped early, so it says nothing of the step's cost. */
static void learn(em_manager *em, const struct job *job)
{
    if (!em->policy.estimates || job->is_cancelled)
        return;
    const struct compile_cost cost = {.bytecode_size = job->method->bytecode_size,
                                      .opening = job->opening_time,
                                      .elapsed = job->compile_time,
                                      .on_core = job->core_time,
                                      .was_awaited = em->threads_started == 0 || em->drainers > 0};
    emi_history_add_cost(job->method->tiering->history, job->config->level,
                         emi_costs_own_part(em->policy.estimates, job->config, cost));
    emi_estimates_add_compile(em->policy.estimates, job->config, cost);
}

/* Unlocks. */
static void run(struct tiering *tiering, struct job *job, uint32_t thread)
{
    em_manager *em = job->em;
    const em_method_info info = tiering->info;
    em_error error;
    unlock(em);
    const em_status status = emi_job_compile(job, &error);
    const bool has_asked = status == EM_OK && job->step->ask;
    const bool has_code = status == EM_OK && !has_asked;
    em_event event = emi_job_report(job, has_code ? EM_EVENT_COMPILED : EM_EVENT_FAILED, &info);
    lock(em);
    while (!machine_takes_result(&tiering->machine))
        await_change(em, EM_FOREVER);
    if (has_code)
        learn(em, job);
    event.thread = thread;
    event.waited = subtract_capped(job->started_at, tiering->entry.queued_at);
    const struct occasion occasion = {
        .now = job->ended_at, .detail = status == EM_OK ? NULL : error.message, .compile = &event};
    emi_dispatch(tiering, (struct event){.kind = has_asked ? EVENT_ASKED : result_of(status)},
                 &occasion);
    emi_job_free_notes(job);
    emi_dependencies_discard(tiering);
    if (!has_code)
        return;
    const bool is_wanted = tiering->machine.stage == STAGE_INSTALLING;
    unlock(em);
    emi_job_deliver(job, is_wanted);
    lock(em);
}

void emi_recompile(em_manager *em, struct queue_entry *entry, uint32_t thread)
{
    struct tiering *tiering = ITEM_OF(entry, struct tiering, entry);
    struct method *method = tiering->method;
    const struct request request = tiering->machine.request;
    const struct occasion nothing = {0};
    struct job job;
    emi_queue_remove(&em->queue, entry);
    emi_job_init(&job, method, &emi_method_steps(method)[request.level], request, ++em->jobs_begun);
    job.shown.invalidations = tiering->machine.invalidations;
    tiering->job = &job;
    list_append(&em->jobs, &job.in_manager);
    emi_pin(loader_of(method));
    emi_dispatch(tiering, (struct event){.kind = EVENT_TAKEN}, &nothing);

    run(tiering, &job, thread);

    /* Another thread may take the method as soon as it rests. */
    tiering->job = NULL;
    list_remove(&job.in_manager);
    if (tiering->machine.stage > STAGE_COMPILING)
        emi_dispatch(tiering, (struct event){.kind = EVENT_DELIVERED}, &nothing);
    emi_job_unpin_all(&job);
    emi_unpin(loader_of(method));
}
