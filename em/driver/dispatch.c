#include "em/driver/dispatch.h"

#include "em/driver/dependencies.h"
#include "em/driver/job.h"
#include "em/state/activity.h"

static const char *const why_queued[] = {
    [EM_JOB_HOT] = "it is hot",
    [EM_JOB_OSR] = "a frame still loops in older code",
    [EM_JOB_FORCED] = "the host forced it",
    [EM_JOB_PRELOADED] = "it was hot in the saved profile",
};

static struct priority priority_of(const struct tiering *tiering)
{
    const struct policy *policy = &manager_of(tiering->method)->policy;
    if (tiering->machine.request.reason == EM_JOB_FORCED)
        return (struct priority){RANK_FORCED, 0};
    const struct candidate candidate = emi_method_candidate(tiering->method);
    return policy->ops->rank(policy, &candidate, &tiering->machine.request, tiering->pace.rate);
}

void emi_dispatch_reorder(struct tiering *tiering)
{
    emi_queue_reorder(&manager_of(tiering->method)->queue, &tiering->entry, priority_of(tiering));
}

static struct pace pace_from(const em_profile *source, uint64_t now, double rate)
{
    return (struct pace){.source = source,
                         .counts = source ? emi_profile_activity(source) : 0,
                         .read_at = now,
                         .grew_at = now,
                         .rate = rate};
}

/* A request that follows from another keeps its rate. It has no source, since the code that runs
 * may not count, and silence must not drop it. */
static void enqueue(em_manager *em, struct tiering *tiering, const struct occasion *occasion)
{
    const uint64_t now = occasion->now ? occasion->now : em->events.latest;
    tiering->pace =
        pace_from(occasion->source, now, occasion->rate > 0 ? occasion->rate : tiering->pace.rate);
    emi_queue_add(&em->queue, &tiering->entry, priority_of(tiering), now);
    /* The timeout thread goes on to short compiles as its tick ends. */
    if (tiering->entry.priority.rank != RANK_SHORT || em->timer != emi_thread_id())
        emi_condition_signal(&em->work_wake);
}

static void record_install(em_manager *em, struct tiering *tiering, struct action action)
{
    const struct job *job = tiering->job;
    struct level_record *level = &tiering->levels[action.level];
    level->last_code_id = job->code_id;
    if (action.kind == ACTION_INSTALL) {
        level->first_code_id = job->code_id;
        level->wrong_guesses = 0;
        emi_tiering_set_cause(tiering, NULL);
        em->stats[STAT_RECOMPILED]++;
    }
    em->stats[STAT_OSR_COMPILES] += job->request.loop.is_hot && job->step->osr;
    emi_dependencies_install(tiering);
}

/* No job of the EM's made that code, so none can name it. */
static void record_arrival(em_manager *em, struct tiering *tiering, uint32_t level)
{
    if (level != tiering->method->first_level)
        tiering->levels[level].first_code_id = tiering->levels[level].last_code_id = 0;
    if (tiering->machine.setback == SETBACK_NONE)
        emi_tiering_set_cause(tiering, NULL);
    em->stats[STAT_RECOMPILED]++;
}

static em_event event_of_job(const struct occasion *occasion, em_event_kind kind,
                             const char *detail)
{
    em_event event = occasion->compile ? *occasion->compile : (em_event){0};
    event.kind = kind;
    event.detail = detail;
    return event;
}

/* Does an action that is also an event, and returns that. */
static em_event carry_out(em_manager *em, struct tiering *tiering, struct action action,
                          const struct occasion *occasion)
{
    switch (action.kind) {
    case ACTION_PROMOTE:
        em->stats[STAT_PROMOTED]++;
        return (em_event){.kind = EM_EVENT_PROMOTED,
                          .detail = occasion->detail,
                          .entries = occasion->evidence ? occasion->evidence->entries : 0,
                          .top_backedge = occasion->evidence ? occasion->evidence->top_backedge : 0,
                          .expected_cost = occasion->expected_cost,
                          .expected_saving = occasion->expected_saving};
    case ACTION_ENQUEUE:
        enqueue(em, tiering, occasion);
        return (em_event){.kind = EM_EVENT_QUEUED,
                          .detail = why_queued[tiering->machine.request.reason]};
    case ACTION_DROP:
        emi_queue_remove(&em->queue, &tiering->entry);
        emi_condition_broadcast(&em->changed);
        /* fall through */
    case ACTION_FORGET:
        em->stats[STAT_DROPPED]++;
        tiering->why_dropped = occasion->dropped;
        return (em_event){.kind = EM_EVENT_DROPPED,
                          .detail = occasion->dropped,
                          .waited = subtract_capped(em->events.latest, tiering->entry.queued_at)};
    case ACTION_INSTALL:
    case ACTION_INSTALL_LOOP:
        record_install(em, tiering, action);
        return event_of_job(occasion, EM_EVENT_COMPILED,
                            tiering->job->request.loop.is_hot ? "for a running loop" : NULL);
    case ACTION_FAIL:
    case ACTION_FAIL_LOOP:
        if (action.kind == ACTION_FAIL)
            emi_tiering_set_cause(tiering, occasion->detail);
        em->stats[STAT_COMPILES_FAILED]++;
        return event_of_job(occasion, EM_EVENT_FAILED, occasion->detail);
    case ACTION_POSTPONE:
        em->stats[STAT_DROPPED]++;
        em->policy.has_eager_methods = true;
        return event_of_job(occasion, EM_EVENT_DROPPED, occasion->detail);
    case ACTION_ABANDON:
        em->stats[STAT_DROPPED]++;
        return event_of_job(occasion, EM_EVENT_DROPPED, tiering->why_dropped);
    case ACTION_ARRIVE:
        record_arrival(em, tiering, action.level);
        return event_of_job(occasion, EM_EVENT_COMPILED,
                            occasion->compile ? occasion->compile->detail : NULL);
    case ACTION_RETIRE:
        em->stats[STAT_INVALIDATED]++;
        return (em_event){.kind = EM_EVENT_INVALIDATED,
                          .detail = "its code only profiles, and no later step will come"};
    case ACTION_DESCEND:
        emi_dependencies_revert(tiering, machine_level(&tiering->machine));
        /* fall through */
    default:
        em->stats[STAT_INVALIDATED]++;
        emi_tiering_set_cause(tiering, occasion->detail);
        return (em_event){.kind = EM_EVENT_INVALIDATED, .detail = occasion->detail};
    }
}

static void act(em_manager *em, struct tiering *tiering, struct action action,
                const struct occasion *occasion)
{
    if (action.kind == ACTION_REORDER) {
        tiering->pace.source = NULL;
        emi_dispatch_reorder(tiering);
    } else if (action.kind == ACTION_ASK) {
        tiering->asked_at = em->events.latest;
        if (tiering->machine.request.reason == EM_JOB_FORCED)
            tiering->pace =
                pace_from(emi_method_trigger(tiering->method, machine_level(&tiering->machine)),
                          tiering->asked_at, tiering->pace.rate);
    } else if (action.kind == ACTION_CANCEL) {
        tiering->job->is_cancelled = true;
        tiering->why_dropped = occasion->dropped;
        emi_condition_broadcast(&em->changed);
    } else {
        em_event event = carry_out(em, tiering, action, occasion);
        const struct method *method = tiering->method;
        const bool has_step = action.level != NO_LEVEL || action.kind == ACTION_ARRIVE;
        event.step = has_step ? emi_method_steps(method)[action.level].name : NULL;
        event.loader = method->stored.loader->serial;
        emi_event_log_add(&em->events, &event, &tiering->info);
    }
}

/* A profile that has never been hot backs off too, unless its one report is due already. */
static bool must_back_off(const struct policy *policy, const em_profile *profile)
{
    struct candidate candidate = emi_method_candidate(method_of(profile));
    if (candidate.back_off == 0)
        return false;
    const struct evidence evidence = emi_profile_evidence(profile);
    candidate.queue_length = 0;
    return !policy->ops->judge(policy, &candidate, &evidence).is_hot;
}

static void update_watches(struct tiering *tiering, const struct chain_facts *facts)
{
    const struct method *method = tiering->method;
    for (const em_profile *profile = method->stored.profiles; profile; profile = profile->next) {
        const uint32_t level = emi_profile_level(profile);
        if (!kind_can_be_hot(profile_kind(profile)) || level == MAX_LEVELS)
            continue;
        const enum interest interest = emi_machine_interest(&tiering->machine, facts, level);
        struct watch *watch = emi_watch_find(tiering->watches, profile);
        /* What code counted before its VM replaced it is no sign that a frame still loops there. */
        const bool is_left_behind = tiering->machine.last_logged == ACTION_ARRIVE &&
                                    level < machine_level(&tiering->machine);
        if (!watch && (is_left_behind || (interest == INTEREST_ALL &&
                                          must_back_off(&manager_of(method)->policy, profile))))
            watch = emi_watch_get(&tiering->watches, profile);
        if (watch)
            emi_watch_set(watch, interest, tiering->levels[level].sampled);
        emi_cell_wake(profile_cell(profile));
    }
}

static void update_asked(em_manager *em, struct tiering *tiering, bool was_asked)
{
    const bool is_asked = tiering->machine.stage == STAGE_ASKED;
    if (is_asked && !was_asked) {
        list_append(&em->asked, &tiering->in_asked);
        em->asked_count++;
    } else if (was_asked && !is_asked) {
        list_remove(&tiering->in_asked);
        em->asked_count--;
    }
}

/* Returns the action that is left to the caller, if any. */
static struct action step(em_manager *em, struct tiering *tiering, struct event event,
                          const struct occasion *occasion)
{
    const struct chain_facts facts = emi_method_facts(tiering->method);
    const bool was_asked = tiering->machine.stage == STAGE_ASKED;
    const struct actions actions = emi_machine_step(&tiering->machine, &facts, event);
    update_asked(em, tiering, was_asked);
    struct action left = {ACTION_NONE, 0};
    for (const struct action *at = actions.list; at < actions.list + actions.count; at++) {
        if (at->kind == ACTION_REVERT)
            left = *at;
        else
            act(em, tiering, *at, occasion);
    }
    if (tiering->machine.stage == STAGE_RESTING && !is_purged(tiering->method))
        update_watches(tiering, &facts);
    ASSERT(!emi_machine_fault(&tiering->machine, &facts));
    ASSERT(tiering->job || tiering->machine.stage < STAGE_COMPILING);
    return left;
}

/* Unlocks. */
static void revert(em_manager *em, struct tiering *tiering, uint32_t level)
{
    const em_host *host = &em->store.host;
    struct activity *activity = emi_own_activity(em);
    const uint32_t kinds = activity->kinds;
    activity->kinds |= ACTIVITY_REVERT;
    unlock(em);
    if (host->revert)
        host->revert(host->context, tiering->method->stored.handle, level);
    lock(em);
    activity->kinds = kinds;
    emi_dependencies_revert(tiering, level);
    emi_condition_broadcast(&em->changed);
}

void emi_dispatch(struct tiering *tiering, struct event event, const struct occasion *occasion)
{
    em_manager *em = manager_of(tiering->method);
    const struct occasion nothing = {0};
    em->events.latest = larger(em->events.latest, occasion->now);
    /* A stop or an unload tells only the methods that have work; the others hear of it now. */
    if ((em->is_stopped || is_purged(tiering->method)) && !tiering->machine.is_closed &&
        event.kind != EVENT_CLOSED)
        step(em, tiering, (struct event){.kind = EVENT_CLOSED},
             &(struct occasion){.dropped = "the EM stopped"});
    for (struct action left = step(em, tiering, event, occasion); left.kind == ACTION_REVERT;) {
        revert(em, tiering, left.level);
        left = step(em, tiering, (struct event){.kind = EVENT_REVERTED}, &nothing);
    }
}
