#include "em/recompile.h"

#include "em/activity.h"
#include "em/invalidate.h"
#include "em/job.h"
#include "em/watch.h"

#include <float.h>

/* Returns the level to try at once, if any. */
static uint32_t after_failure(struct history *history, const struct job *job, em_status status,
                              const char *cause)
{
    em_manager *em = job->shown.em;
    const uint32_t level = job->shown.level;
    em->stats[STAT_COMPILES_FAILED]++;
    if (job->shown.reason == EM_JOB_OSR) {
        emi_watch_again(history);
        return NO_LEVEL;
    }
    const uint32_t failures = ++history->failures;
    if (status != EM_ERROR_UNSUPPORTED && failures < em->policy->max_failures) {
        emi_history_set_cause(history, "%s failed %u of %u times: %s", job->shown.step, failures,
                              (uint32_t)em->policy->max_failures, cause);
        return emi_watch_again(history) && job->shown.reason != EM_JOB_FORCED ? NO_LEVEL : level;
    }
    history->refused |= level_bit(level);
    history->failures = 0;
    const uint32_t next = emi_next_level(history->method, level);
    history->has_given_up =
        next == NO_LEVEL && emi_next_level(history->method, history->method->level) == NO_LEVEL;
    if (status == EM_ERROR_UNSUPPORTED)
        emi_history_set_cause(history, "gave up, as %s cannot compile it: %s", job->shown.step,
                              cause);
    else
        emi_history_set_cause(history, "gave up after %u failure%s: %s: %s", failures,
                              failures == 1 ? "" : "s", job->shown.step, cause);
    emi_watch_again(history);
    return next;
}

/* Unlocks. Returns the level to go on to at once, if any. */
static uint32_t install(struct history *history, const struct job *job)
{
    em_manager *em = job->shown.em;
    struct method *method = history->method;
    const uint32_t level = job->shown.level;
    if (job->shown.reason != EM_JOB_OSR) {
        method->level = (uint8_t)level;
        history->installed |= level_bit(level);
        history->highest = (uint32_t)larger(history->highest, level);
        history->failures = history->osr_jobs = 0;
        history->has_given_up = false;
        if (level == emi_last_level(method))
            list_remove(&history->in_eager);
        emi_history_free(method);
        history->cause = NULL;
        em->stats[STAT_RECOMPILED]++;
    }
    em->stats[STAT_OSR_COMPILES] += job->shown.osr && job->step->osr;
    emi_dependencies_end(history, true);
    history->is_switching = true;
    unlock(em);
    emi_job_deliver(job, true);
    lock(em);
    emi_switch_end(history);
    /* A step that counts nothing, or whose collector is off, must not be where a hot method ends.
     */
    const bool was_hot = job->shown.reason == EM_JOB_HOT || job->shown.reason == EM_JOB_PRELOADED;
    history->request.reason = was_hot ? EM_JOB_HOT : history->request.reason;
    const bool is_stuck = !emi_watch_again(history) && was_hot && method->level == level;
    return is_stuck ? emi_next_level(method, level) : NO_LEVEL;
}

/* Unlocks. Returns the level to try at once, if any. */
static uint32_t discard(struct history *history, const struct job *job, bool has_code)
{
    em_manager *em = job->shown.em;
    em->stats[STAT_DROPPED]++;
    if (has_code) {
        unlock(em);
        emi_job_deliver(job, false);
        lock(em);
    }
    return emi_watch_or_climb(history);
}

/* The saved profile is not yet enough for this step. Returns the level below, to count again. */
static uint32_t step_back(struct history *history, const struct job *job)
{
    em_manager *em = job->shown.em;
    const uint32_t below = job->shown.level - 1;
    em->stats[STAT_DROPPED]++;
    list_remove(&history->in_eager);
    list_append(&em->eager, &history->in_eager);
    return below > history->method->level && !(history->refused & level_bit(below)) ? below
                                                                                    : NO_LEVEL;
}

static const char *why_cancelled(const struct job *job)
{
    if (job->method->loader->is_purged)
        return "its loader was unloaded during the compile";
    return job->shown.em->is_stopped ? "the EM stopped during the compile"
                                     : "it was invalidated during the compile";
}

/* Unlocks. Returns the level to queue next, if any. */
static uint32_t run(struct history *history, struct job *job, uint32_t thread)
{
    em_manager *em = job->shown.em;
    const em_method_info info = history->info;
    em_error error;
    unlock(em);
    const em_status status = emi_job_compile(job, &error);
    em_event event =
        emi_job_report(job, status == EM_OK ? EM_EVENT_COMPILED : EM_EVENT_FAILED, &info);
    lock(em);
    while (history->is_switching && !em_job_cancelled(&job->shown))
        emi_condition_wait(&em->changed, &em->store.lock, EM_FOREVER);
    const bool is_cancelled = em_job_cancelled(&job->shown);
    event.thread = thread;
    event.waited = subtract_capped(job->started_at, history->request.queued_at);
    event.detail = status != EM_OK ? error.message : job->shown.osr ? "for a running loop" : NULL;
    const bool is_early = status == EM_ERROR_STATE && job->shown.reason == EM_JOB_PRELOADED;
    event.kind = is_cancelled || is_early ? EM_EVENT_DROPPED : event.kind;
    event.detail = is_cancelled ? why_cancelled(job) : event.detail;
    emi_history_event(history, job->shown.level, &event);
    if (status == EM_OK && !is_cancelled)
        return install(history, job);
    emi_dependencies_end(history, false);
    if (is_cancelled)
        return discard(history, job, status == EM_OK);
    return is_early ? step_back(history, job) : after_failure(history, job, status, error.message);
}

void emi_recompile(struct history *history, uint32_t thread)
{
    struct method *method = history->method;
    em_manager *em = method_manager(method);
    struct request *request = &history->request;
    struct job job;
    emi_job_init(&job, method, emi_step_at(method, request->level), request->reason);
    job.shown.osr = request->osr;
    job.shown.backedge = request->backedge;
    job.shown.invalidations = history->invalidations;
    history->osr_jobs += request->reason == EM_JOB_OSR;
    history->job = &job;
    list_append(&em->jobs, &job.in_manager);
    emi_pin(method->loader);

    uint32_t next = run(history, &job, thread);

    history->job = NULL;
    list_remove(&job.in_manager);
    request->state = REQUEST_NONE;
    if (history->forced > method->level) {
        next = history->forced;
        request->reason = EM_JOB_FORCED;
        request->rate = DBL_MAX;
    }
    history->forced = 0;
    emi_queue_again(history, next, job.ended_at);
    emi_job_unpin_all(&job);
    emi_unpin(method->loader);
}
