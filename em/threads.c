/* The timeout thread and the compiler threads: starting, draining and stopping. */
#include "em/activity.h"
#include "em/job.h"
#include "em/outputs.h"
#include "em/preload.h"
#include "em/recompile.h"

static bool has_work(const em_manager *em)
{
    return order_can_run(&em->orders) || em->queue.length > 0;
}

/* Does one order or compile. Unlocks. */
static void work(em_manager *em, uint32_t thread)
{
    struct activity activity = {.thread = emi_thread_id(), .kind = ACTIVITY_WORK};
    list_append(&em->activities, &activity.in_manager);
    if (order_can_run(&em->orders))
        emi_order_run(em);
    else
        emi_recompile(emi_queue_take(em), thread);
    emi_leave(em, &activity);
    lock(em);
}

static void serve_queue(em_manager *em, uint32_t thread)
{
    while (!em->is_stopped) {
        if (has_work(em))
            work(em, thread);
        else
            emi_condition_wait(&em->work_wake, &em->store.lock, EM_FOREVER);
    }
}

static void keep_time(em_manager *em)
{
    while (!em->is_stopped) {
        uint64_t next = 0;
        unlock(em);
        em_tick(em, &next, NULL);
        const uint64_t delay = subtract_capped(next, em->created_at + emi_now(em));
        lock(em);
        /* An order that came since the tick may have moved what is due. */
        if (!em->is_stopped && !em->must_tick)
            emi_condition_wait(&em->timer_wake, &em->store.lock,
                               next == EM_FOREVER ? EM_FOREVER : add_capped(emi_clock(), delay));
        em->must_tick = false;
    }
}

static void run_thread(void *argument)
{
    const struct worker *worker = argument;
    em_manager *em = worker->em;
    const em_host *host = &em->store.host;
    const em_thread_kind kind = worker->number == 0 ? EM_THREAD_TIMEOUT : EM_THREAD_COMPILER;
    struct activity activity;
    emi_enter(em, &activity, ACTIVITY_THREAD);
    unlock(em);
    if (host->thread_started)
        host->thread_started(host->context, kind);
    if (worker->number == 1)
        emi_preload_steps(em);
    lock(em);
    if (kind == EM_THREAD_TIMEOUT)
        keep_time(em);
    else
        serve_queue(em, worker->number);
    emi_release_loaders(em);
    unlock(em);
    if (host->thread_ending)
        host->thread_ending(host->context, kind);
    lock(em);
    em->threads_running--;
    emi_leave(em, &activity);
}

/* After a failure, a second call starts the threads that are missing. */
static em_status start_threads(em_manager *em, em_error *error)
{
    const uint32_t count = 1 + (uint32_t)em->policy->compiler_threads;
    if (em->is_stopped || em->threads_started == count)
        return FAIL(error, EM_ERROR_STATE, "the EM has been %s already",
                    em->is_stopped ? "stopped" : "started");
    while (em->threads_started < count) {
        struct worker *worker = &em->workers[em->threads_started];
        *worker = (struct worker){.em = em, .number = em->threads_started};
        TRY(emi_thread_start(&worker->thread, run_thread, worker, error));
        em->threads_started++;
        em->threads_running++;
    }
    return EM_OK;
}

em_status em_start(em_manager *em, em_error *error)
{
    REQUIRE(em, error);
    lock(em);
    const em_status status = start_threads(em, error);
    unlock(em);
    return status;
}

static em_status fail_timeout(const em_manager *em, em_error *error)
{
    if (list_is_empty(&em->jobs))
        return FAIL(error, EM_ERROR_TIMEOUT, "%u compiles are queued, and %s", em->queue.length,
                    em->orders.running ? "a work order is running"
                                       : "a thread of the EM is still in a callback");
    const struct job *job = ITEM_OF(em->jobs.next, struct job, in_manager);
    return FAIL(error, EM_ERROR_TIMEOUT, "%s is still compiling " METHOD_FORMAT "%s",
                job->shown.step, METHOD_NAME(job->method->history->info),
                em->jobs.next == em->jobs.previous ? "" : ", and other compiles run too");
}

static em_status drain(em_manager *em, uint64_t deadline, em_error *error)
{
    if (emi_activities(em, true) & (ACTIVITY_WORK | ACTIVITY_THREAD | ACTIVITY_REVERT))
        return FAIL(error, EM_ERROR_STATE, "em_drain would wait for the work that called it");
    while (has_work(em) || emi_activities(em, false) & ACTIVITY_WORK) {
        if (emi_clock() >= deadline)
            return fail_timeout(em, error);
        if (has_work(em) && em->threads_started < 2)
            work(em, 0);
        else
            emi_condition_wait(&em->changed, &em->store.lock, deadline);
    }
    return EM_OK;
}

em_status em_drain(em_manager *em, uint64_t timeout, em_error *error)
{
    REQUIRE(em, error);
    lock(em);
    const em_status status = drain(em, add_capped(emi_clock(), timeout), error);
    unlock(em);
    return status;
}

static void cancel_work(em_manager *em)
{
    em->is_stopped = true;
    em->orders.waiting = 0;
    while (em->queue.length > 0)
        emi_queue_drop(ITEM_OF(em->queue.requests.next, struct history, request.in_queue),
                       "the EM stopped");
    FOR_EACH_LINK (link, &em->jobs)
        ITEM_OF(link, struct job, in_manager)->is_cancelled = true;
    emi_condition_broadcast(&em->timer_wake);
    emi_condition_broadcast(&em->work_wake);
    emi_condition_broadcast(&em->changed);
}

static em_status wait_for_others(em_manager *em, uint64_t deadline, em_error *error)
{
    const uint32_t own = emi_activities(em, true) & ACTIVITY_THREAD ? 1 : 0;
    while (em->threads_running > own || emi_activities(em, false) & ACTIVITY_WORK) {
        if (emi_clock() >= deadline)
            return fail_timeout(em, error);
        emi_condition_wait(&em->changed, &em->store.lock, deadline);
    }
    return EM_OK;
}

em_status em_stop(em_manager *em, uint64_t timeout, em_error *error)
{
    REQUIRE(em, error);
    const uint64_t deadline = add_capped(emi_clock(), timeout);
    lock(em);
    cancel_work(em);
    const em_status waited = wait_for_others(em, deadline, error);
    const bool must_report = !em->has_reported;
    em->has_reported = true;
    unlock(em);
    const em_status written = must_report ? emi_outputs_finish(em, error) : EM_OK;
    if (written == EM_OK)
        return waited;
    lock(em);
    em->has_reported = false;
    unlock(em);
    return written;
}
