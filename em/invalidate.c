#include "em/invalidate.h"

#include "em/activity.h"
#include "em/job.h"
#include "em/watch.h"

/* No fault of the compiler's, so it brings no back-off: a server may redeploy for years. */
static const char loader_gone[] = "a loader that its code uses was unloaded";

/* The code of one method and level refers to another loader. */
struct dependency {
    struct link in_history;
    struct link in_loader;
    struct history *history;
    struct loader *on;
    uint32_t level;
    bool is_installed;
    bool pins; /* `on` is purged, and waits for the revert */
};

static void forget(struct dependency *dependency)
{
    list_remove(&dependency->in_history);
    list_remove(&dependency->in_loader);
    if (dependency->pins)
        emi_unpin(dependency->on);
    emi_free(&dependency->history->method->loader->store->live, dependency, sizeof *dependency);
}

/* Forgets those of installed code, or those of the running job, from a level upwards. */
static void forget_from(struct history *history, bool is_installed, uint32_t level)
{
    for (struct link *link = history->dependencies.next; link != &history->dependencies;) {
        struct dependency *dependency = ITEM_OF(link, struct dependency, in_history);
        link = link->next;
        if (dependency->is_installed == is_installed && dependency->level >= level)
            forget(dependency);
    }
}

void emi_dependencies_end(struct history *history, bool is_installed)
{
    if (!is_installed)
        forget_from(history, false, 0);
    FOR_EACH_LINK (link, &history->dependencies)
        ITEM_OF(link, struct dependency, in_history)->is_installed = true;
}

void emi_dependencies_forget(struct history *history)
{
    forget_from(history, false, 0);
    forget_from(history, true, 0);
}

static em_status depend(struct job *job, em_loader handle, em_error *error)
{
    struct store *store = job->method->loader->store;
    struct history *history = job->method->history;
    struct loader *loader = NULL;
    TRY(emi_loader_find(store, handle, &loader, error));
    if (!emi_job_pin(job, loader))
        return FAIL_MEMORY(error);
    bool is_known = loader == job->method->loader || job->method->loader->is_purged;
    FOR_EACH_LINK (link, &history->dependencies) {
        const struct dependency *known = ITEM_OF(link, struct dependency, in_history);
        is_known |= known->on == loader && !known->is_installed;
    }
    if (is_known)
        return EM_OK;
    struct dependency *dependency = emi_allocate(&store->live, sizeof *dependency);
    if (!dependency)
        return FAIL_MEMORY(error);
    *dependency = (struct dependency){.history = history, .on = loader, .level = job->shown.level};
    list_append(&history->dependencies, &dependency->in_history);
    list_append(&loader->dependents, &dependency->in_loader);
    return EM_OK;
}

em_status em_job_depend(em_job *job, em_loader loader, em_error *error)
{
    REQUIRE(job && loader, error);
    if (job_of(job)->has_compiled)
        return FAIL(error, EM_ERROR_STATE, "a dependency must be given during the compile");
    if (job->reason == EM_JOB_FIRST_RUN)
        return FAIL(error, EM_ERROR_STATE, "a first run has no code to go back to");
    lock(job->em);
    const em_status status = depend(job_of(job), loader, error);
    unlock(job->em);
    return status;
}

void emi_switch_end(struct history *history)
{
    const struct method *method = history->method;
    em_manager *em = method_manager(method);
    const em_host *host = &em->store.host;
    struct activity activity = {.thread = emi_thread_id(), .kind = ACTIVITY_REVERT};
    list_append(&em->activities, &activity.in_manager);
    while (history->needs_revert) {
        const uint32_t level = method->level;
        history->needs_revert = false;
        unlock(em);
        if (host->revert)
            host->revert(host->context, method->handle, level);
        lock(em);
        forget_from(history, true, level + 1);
    }
    list_remove(&activity.in_manager);
    history->is_switching = false;
    emi_condition_broadcast(&em->changed);
}

static void back_off(struct history *history, const char *reason)
{
    const uint32_t most = (uint32_t)method_manager(history->method)->policy->max_invalidations;
    const uint32_t count = (uint32_t)smaller(history->invalidations + 1, most);
    history->invalidations = count;
    history->has_given_up = count == most;
    if (history->has_given_up)
        emi_history_set_cause(history, "gave up after %u invalidation%s: %s", count,
                              count == 1 ? "" : "s", reason);
    else
        emi_history_set_cause(history, "invalidated %u of %u times: %s", count, most, reason);
}

/* The method has code at `level`, and some below it. Unlocks. */
static void invalidate(struct history *history, uint32_t level, const char *reason, uint64_t now)
{
    struct method *method = history->method;
    em_manager *em = method_manager(method);
    history->installed &= level_bit(level) - 1;
    method->level = (uint8_t)(63 - __builtin_clzll(history->installed));
    history->osr_jobs = 0;
    em->stats[STAT_INVALIDATED]++;
    em_event event = {.kind = EM_EVENT_INVALIDATED, .time = now, .detail = reason};
    emi_history_event(history, level, &event);
    if (history->job)
        history->job->is_cancelled = true;
    if (history->request.state == REQUEST_QUEUED)
        emi_queue_drop(history, "it was invalidated");
    if (reason == loader_gone)
        emi_history_set_cause(history, "invalidated: %s", reason);
    else
        back_off(history, reason);
    const uint32_t next = emi_watch_or_climb(history);
    if (next != NO_LEVEL && !history->job) {
        history->request.reason = EM_JOB_HOT;
        emi_queue_again(history, next, now);
    }
    history->needs_revert = true;
    if (!history->is_switching) {
        history->is_switching = true;
        emi_switch_end(history);
    }
}

void emi_dependents_invalidate(struct loader *loader, uint64_t now)
{
    /* Every compile is flagged before the lock is first let go. */
    for (struct link *link = loader->dependents.next; link != &loader->dependents;) {
        struct dependency *dependency = ITEM_OF(link, struct dependency, in_loader);
        link = link->next;
        if (!dependency->is_installed) {
            dependency->history->job->is_cancelled = true;
            forget(dependency);
        }
    }
    while (!list_is_empty(&loader->dependents)) {
        struct dependency *dependency =
            ITEM_OF(list_pop(&loader->dependents), struct dependency, in_loader);
        struct history *history = dependency->history;
        struct loader *own = history->method->loader;
        dependency->pins = true;
        emi_pin(loader);
        emi_pin(own);
        if (history->installed & level_bit(dependency->level))
            invalidate(history, dependency->level, loader_gone, now);
        emi_unpin(own);
    }
}

static em_status invalidate_level(struct method *method, uint32_t level, const char *reason,
                                  uint64_t now, em_error *error)
{
    if (method->phase != METHOD_RUNNING)
        return FAIL(error, EM_ERROR_STATE, "no step has compiled method %p", method->handle);
    if (level > emi_last_level(method))
        return FAIL(error, EM_ERROR_ARGUMENT, "the method's chain has no level %u", level);
    const uint64_t installed =
        method->history ? method->history->installed : level_bit(method->level);
    if (!(installed & level_bit(level)))
        return EM_OK;
    if (!method->history || !(installed & (level_bit(level) - 1)))
        return FAIL(error, EM_ERROR_STATE, "the method has no earlier code to go back to");
    emi_pin(method->loader);
    invalidate(method->history, level, reason ? reason : "no reason was given", now);
    emi_unpin(method->loader);
    return EM_OK;
}

em_status em_method_invalidate(em_manager *em, em_method method, uint32_t level, const char *reason,
                               em_error *error)
{
    REQUIRE(em && method, error);
    const uint64_t now = emi_now(em);
    struct activity activity;
    struct method *found = NULL;
    emi_enter(em, &activity, ACTIVITY_CALL);
    em_status status = emi_method_find(&em->store, method, &found, error);
    if (status == EM_OK)
        status = invalidate_level(found, level, reason, now, error);
    emi_leave(em, &activity);
    return status;
}
