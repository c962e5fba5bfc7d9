#include "em/promote.h"

#include "em/activity.h"
#include "em/watch.h"
#include "profilers/profile.h"

#include <inttypes.h>

/* How many profiles a scan finds before it lets go of the lock to report them. */
enum {
    BATCH = 64
};

struct found {
    em_profile *profile;
    struct progress progress;
    bool is_new;
};

struct batch {
    em_manager *em;
    struct thresholds thresholds;
    uint32_t count;
    struct found found[BATCH];
};

/* Claims a profile if it is hot. Returns false to end the scan. */
static bool claim(void *context, em_profile *profile)
{
    struct batch *batch = context;
    struct method *method = profile->method;
    if (batch->count == BATCH || !emi_queue_has_room(batch->em))
        return false;
    if (method->phase != METHOD_RUNNING ||
        (method->history && method->history->request.state != REQUEST_NONE))
        return true;
    const struct progress progress = emi_progress(profile, batch->thresholds);
    if (!is_hot(&progress))
        return true;
    /* With no memory it stays armed, for the next scan. */
    struct history *history = emi_history(method);
    if (!history || !emi_watch_end(history, profile))
        return true;
    history->request.state = REQUEST_PROMOTING;
    batch->em->queue.reserved++;
    emi_pin(method->loader);
    batch->found[batch->count++] = (struct found){profile, progress, !profile->is_hot};
    profile->is_hot = true;
    return true;
}

static void claim_eager(struct batch *batch, const em_collector *collector)
{
    FOR_EACH_LINK (link, &batch->em->eager) {
        const struct history *history = ITEM_OF(link, struct history, in_eager);
        em_profile *profile = em_profile_find(collector, history->method->handle);
        if (profile && !profile->is_hot && !claim(batch, profile))
            return;
    }
}

/* Tells the log and the step that fills the profile. Unlocks. */
static void notify(em_manager *em, const struct found *found)
{
    em_profile *profile = found->profile;
    const struct method *method = profile->method;
    const em_collector *collector = profile_collector(profile);
    const em_step *step = emi_step_if_open(em, &em->config->steps[collector->config->step]);
    unlock(em);
    const em_method_info info = emi_describe(&em->store, method->handle);
    emi_log(&em->schedules[collector->index].log, LOG_LEVEL_INFO,
            "profile is ready: entries=%" PRIu64 " top_backedge=%" PRIu64 " " METHOD_FORMAT,
            found->progress.entries, found->progress.top_backedge, METHOD_NAME(info));
    if (found->is_new && step && step->profile_hot)
        step->profile_hot(step->context, method->handle, profile);
    lock(em);
    method->history->info = info;
}

/* Fills in the request. Returns false if there is nothing to compile. */
static bool plan(struct history *history, const struct found *found, uint64_t now)
{
    const struct method *method = history->method;
    const em_collector *collector = profile_collector(found->profile);
    const uint32_t level = emi_level_of(method, collector);
    const struct progress *progress = &found->progress;
    struct request *request = &history->request;
    request->source = found->profile;
    request->osr = loop_is_hot(progress);
    request->backedge = request->osr ? progress->backedge : EM_NO_KEY;
    /* Until a tick measures it, the rate is as if all had been counted in one period. */
    request->rate = (double)add_capped(progress->entries, progress->top_backedge) * (double)SECOND /
                    (double)collector->config->period;
    if (level < method->level) {
        request->reason = EM_JOB_OSR;
        request->level = request->osr ? emi_loop_level(history) : NO_LEVEL;
        if (request->level == NO_LEVEL || request->level == method->level)
            return request->level != NO_LEVEL;
    } else {
        request->level = history->has_given_up ? NO_LEVEL : emi_next_level(method, level);
    }
    request->reason = EM_JOB_HOT;
    em_event event = {.kind = EM_EVENT_PROMOTED,
                      .time = now,
                      .detail = request->osr ? "a loop reached the backedge threshold"
                                             : "its calls reached the entry threshold",
                      .entries = progress->entries,
                      .top_backedge = progress->top_backedge};
    emi_history_event(history, request->level, &event);
    method_manager(method)->stats[STAT_PROMOTED]++;
    return request->level != NO_LEVEL;
}

static void promote(em_manager *em, const struct found *found, uint64_t now)
{
    const struct method *method = found->profile->method;
    struct history *history = method->history;
    if (!method->loader->is_purged)
        notify(em, found);
    em->queue.reserved--;
    /* The host may have forced it meanwhile. */
    if (history->request.state == REQUEST_PROMOTING) {
        history->request.state = REQUEST_NONE;
        if (!method->loader->is_purged && !em->is_stopped && plan(history, found, now))
            emi_queue_add(history, now);
        else
            emi_watch_again(history);
    }
    emi_unpin(method->loader);
}

void emi_promote_all(em_collector *collector, uint64_t now)
{
    em_manager *em = manager_of(collector->store);
    struct batch batch;
    batch.em = em;
    batch.thresholds = emi_thresholds(collector, em->queue.length);
    /* Each round takes from this, so a scan ends however fast the compilers empty the queue. */
    uint64_t rounds = em->store.profiles_created / BATCH + 1;
    do {
        batch.count = 0;
        claim_eager(&batch, collector);
        emi_slabs_scan(&collector->slabs, batch.thresholds, claim, &batch);
        for (uint32_t i = 0; i < batch.count; i++)
            promote(em, &batch.found[i], now);
    } while (batch.count == BATCH && --rounds > 0);
}

em_status em_profile_reached(em_profile *profile, uint32_t backedge, em_error *error)
{
    REQUIRE(profile && kind_can_be_hot(profile_kind(profile)), error);
    const em_collector *collector = profile_collector(profile);
    em_manager *em = manager_of(collector->store);
    const uint64_t now = emi_now(em);
    struct activity activity;
    struct batch batch;
    batch.em = em;
    batch.count = 0;
    emi_enter(em, &activity, ACTIVITY_CALL);
    batch.thresholds = emi_thresholds(collector, em->queue.length);
    if (!profile->method->loader->is_purged && emi_is_watched(profile))
        claim(&batch, profile);
    if (batch.count > 0) {
        if (backedge != EM_NO_KEY)
            batch.found[0].progress.backedge = backedge;
        promote(em, &batch.found[0], now);
    }
    emi_leave(em, &activity);
    return EM_OK;
}
