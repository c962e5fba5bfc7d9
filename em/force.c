/* Sending a method to a step at the host's request. */
#include "em/activity.h"
#include "em/job.h"

#include <float.h>
#include <string.h>

static em_status find_level(const struct method *method, const char *step, uint32_t *level,
                            em_error *error)
{
    if (method->phase != METHOD_RUNNING)
        return FAIL(error, EM_ERROR_STATE, "no step has compiled method %p", method->handle);
    for (*level = emi_last_level(method);
         step && strcmp(emi_step_at(method, *level)->name, step) != 0;) {
        if ((*level)-- == 0)
            return FAIL(error, EM_ERROR_NOT_FOUND, "the method's chain has no step called '%s'",
                        step);
    }
    return EM_OK;
}

static em_status force(struct method *method, const char *step, const em_method_info *info,
                       uint64_t now, em_error *error)
{
    em_manager *em = method_manager(method);
    uint32_t level = 0;
    TRY(find_level(method, step, &level, error));
    if (em->is_stopped || method->loader->is_purged)
        return FAIL(error, EM_ERROR_STATE, "the EM has stopped, or the method has been unloaded");
    if (level <= method->level)
        return EM_OK;
    struct history *history = emi_history(method);
    if (!history)
        return FAIL_MEMORY(error);
    struct request *request = &history->request;
    if (request->state == REQUEST_RUNNING) {
        if (level > request->level || history->job->is_cancelled)
            history->forced = (uint32_t)larger(history->forced, level);
        return EM_OK;
    }
    const bool is_queued = request->state == REQUEST_QUEUED;
    if (!is_queued && !emi_queue_has_room(em))
        return FAIL(error, EM_ERROR_LIMIT,
                    "the compile queue is full; em.queue.size sets its size");
    history->info = *info;
    request->reason = EM_JOB_FORCED;
    request->level = is_queued ? (uint32_t)larger(request->level, level) : level;
    request->source = NULL;
    request->rate = DBL_MAX;
    if (!is_queued) {
        request->osr = false;
        request->backedge = EM_NO_KEY;
        emi_queue_add(history, now);
    }
    return EM_OK;
}

em_status em_method_force(em_manager *em, em_method method, const char *step, em_error *error)
{
    REQUIRE(em && method, error);
    const uint64_t now = emi_now(em);
    struct activity activity;
    struct method *found = NULL;
    em_method_info info;
    emi_enter(em, &activity, ACTIVITY_CALL);
    em_status status = emi_method_pin(em, method, &found, &info, error);
    if (status == EM_OK) {
        status = force(found, step, &info, now, error);
        emi_unpin(found->loader);
    }
    emi_leave(em, &activity);
    return status;
}
