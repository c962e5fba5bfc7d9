/* The timeout thread and the compiler threads: starting, pausing, draining and stopping. */
#include "em/driver/dispatch.h"
#include "em/driver/job.h"
#include "em/driver/recompile.h"
#include "em/driver/work_orders.h"
#include "em/output/files.h"
#include "em/output/origin.h"
#include "em/policy/price.h"
#include "em/state/activity.h"

static bool threads_go_on(const em_manager *em)
{
    return !em->is_stopped && !em->is_pausing;
}

static bool has_work(const em_manager *em)
{
    return order_can_run(&em->orders, ANY_ORDER) || em->queue.length > 0;
}

/* Does this compile; or with NULL, the order or compile whose turn it is. Unlocks. */
static void work(em_manager *em, struct queue_entry *entry, uint32_t thread)
{
    struct activity activity;
    emi_activity_begin(em, &activity, ACTIVITY_WORK);
    if (!entry && !order_can_run(&em->orders, ANY_ORDER))
        entry = emi_queue_choose(&em->queue, em->events.latest, em->settings->max_wait);
    if (entry)
        emi_recompile(em, entry, thread);
    else
        emi_order_run(em);
    emi_activity_end(em, &activity);
    give_way(em);
}

static void serve_queue(em_manager *em, uint32_t thread)
{
    while (threads_go_on(em)) {
        if (has_work(em)) {
            work(em, NULL, thread);
            continue;
        }
        em->threads_idle++;
        emi_condition_wait(&em->work_wake, &em->store.lock, EM_FOREVER);
        em->threads_idle--;
    }
}

/* What must not wait behind a long compile. Unlocks. */
static void do_short_work(em_manager *em)
{
    enum {
        MOST_COMPILES = 64 /* between two ticks */
    };
    while (em->threads_idle == 0 && order_can_run(&em->orders, COUNTING_ORDERS))
        work(em, NULL, 0);
    struct queue_entry *entry = NULL;
    for (uint32_t done = 0;
         (entry = emi_queue_best(&em->queue)) && entry->priority.rank == RANK_SHORT; done++) {
        if (done == MOST_COMPILES) {
            em->must_tick = true;
            return;
        }
        work(em, entry, 0);
    }
    /* A short compile may be left behind a forced one, or have turned out to be long. */
    if (entry)
        emi_condition_signal(&em->work_wake);
}

static void keep_time(em_manager *em)
{
    em->timer = emi_thread_id();
    while (threads_go_on(em)) {
        uint64_t next = 0;
        unlock(em);
        em_tick(em, &next, NULL);
        lock(em);
        do_short_work(em);
        unlock(em);
        const uint64_t delay = subtract_capped(next, em->created_at + emi_now(em));
        lock(em);
        /* An order that came since the tick may have moved what is due. */
        if (threads_go_on(em) && !em->must_tick)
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
    lock(em);
    if (kind == EM_THREAD_TIMEOUT)
        keep_time(em);
    else
        serve_queue(em, worker->number);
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
    const uint32_t count = 1 + (uint32_t)em->settings->compiler_threads;
    if (!threads_go_on(em) || em->threads_started == count)
        return FAIL(error, EM_ERROR_STATE, "the EM has been %s already",
                    em->is_stopped ? "stopped" : "started");
    while (em->threads_started < count) {
        struct worker *worker = &em->workers[em->threads_started];
        *worker = (struct worker){.em = em, .number = em->threads_started};
        TRY(emi_thread_start(&worker->thread, run_thread, worker, error));
        em->threads_started++;
        em->threads_running++;
    }
    if (em->policy.estimates)
        emi_price_expect_threads(em->policy.estimates, emi_core_count());
    return EM_OK;
}

em_status em_start(em_manager *em, em_error *error)
{
    REQUIRE(em, error);
    TRY(emi_origin_follow_fork(em, error));
    em->has_had_threads = true;
    lock(em);
    const em_status status = start_threads(em, error);
    unlock(em);
    return status;
}

/* Unlocks. */
static em_status pause_threads(em_manager *em, em_error *error)
{
    if (emi_activities(em, true) || em->is_pausing)
        return FAIL(error, EM_ERROR_STATE, "em_pause was called %s",
                    em->is_pausing ? "twice at once" : "from one of the EM's callbacks");
    em->is_pausing = true;
    emi_condition_broadcast(&em->timer_wake);
    emi_condition_broadcast(&em->work_wake);
    unlock(em);
    for (uint32_t i = 0; i < em->threads_started; i++)
        emi_thread_join(&em->workers[i].thread);
    lock(em);
    em->is_pausing = false;
    em->threads_started = 0;
    em->timer = 0;
    if (em->policy.estimates)
        emi_price_expect_threads(em->policy.estimates, 1);
    /* A thread that drains must now do the work itself. */
    emi_condition_broadcast(&em->changed);
    return EM_OK;
}

em_status em_pause(em_manager *em, em_error *error)
{
    REQUIRE(em, error);
    lock(em);
    const em_status status = pause_threads(em, error);
    const bool is_first = status == EM_OK && !em->has_paused;
    em->has_paused |= is_first;
    unlock(em);
    /* A child leaves these counts to its parent, which may end without em_stop, as a daemon's does.
     */
    em_error cause;
    if (is_first && em->settings->profile_out && emi_files_save(em, false, &cause) != EM_OK)
        emi_warn(em, "%s", cause.message);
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
                job->config->name, METHOD_NAME(job->method->tiering->info),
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
            work(em, NULL, 0);
        else
            await_change(em, deadline);
    }
    return EM_OK;
}

em_status em_drain(em_manager *em, uint64_t timeout, em_error *error)
{
    REQUIRE(em, error);
    lock(em);
    em->drainers++;
    const em_status status = drain(em, add_capped(emi_clock(), timeout), error);
    em->drainers--;
    unlock(em);
    return status;
}

static void cancel_work(em_manager *em)
{
    em->is_stopped = true;
    em->orders.waiting = 0;
    const struct event closed = {.kind = EVENT_CLOSED};
    const struct occasion occasion = {.dropped = "the EM stopped"};
    while (em->queue.length > 0)
        emi_dispatch(ITEM_OF(em->queue.by_age.next, struct tiering, entry.by_age), closed,
                     &occasion);
    while (em->asked_count > 0)
        emi_dispatch(ITEM_OF(em->asked.next, struct tiering, in_asked), closed, &occasion);
    FOR_EACH_LINK (link, &em->jobs)
        emi_dispatch(ITEM_OF(link, struct job, in_manager)->method->tiering, closed, &occasion);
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
        await_change(em, deadline);
    }
    return EM_OK;
}

/* Writes the last outputs, or waits for the thread that is writing them. Unlocks. */
static em_status finish_outputs(em_manager *em, uint64_t deadline, em_error *error)
{
    if (em->reporter == emi_thread_id())
        return FAIL(error, EM_ERROR_STATE, "em_stop was called while it was writing the profile");
    while (em->reporter) {
        if (emi_clock() >= deadline)
            return FAIL(error, EM_ERROR_TIMEOUT, "another em_stop is still writing the profile");
        await_change(em, deadline);
    }
    if (em->has_reported)
        return EM_OK;
    em->reporter = emi_thread_id();
    unlock(em);
    const em_status status = emi_files_finish(em, error);
    lock(em);
    em->reporter = 0;
    em->has_reported = status == EM_OK;
    emi_condition_broadcast(&em->changed);
    return status;
}

em_status em_stop(em_manager *em, uint64_t timeout, em_error *error)
{
    REQUIRE(em, error);
    const uint64_t deadline = add_capped(emi_clock(), timeout);
    struct activity activity;
    emi_enter(em, &activity, ACTIVITY_CALL);
    cancel_work(em);
    emi_activity_end(em, &activity);
    const em_status waited = wait_for_others(em, deadline, error);
    const em_status written = finish_outputs(em, deadline, error);
    unlock(em);
    return written == EM_OK ? waited : written;
}
