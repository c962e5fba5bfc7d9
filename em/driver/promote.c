#include "em/driver/promote.h"

#include "em/driver/dispatch.h"
#include "em/driver/witnesses.h"
#include "em/state/activity.h"
#include "em/state/sampling.h"

#include <inttypes.h>

/* How many profiles a scan finds before it lets go of the lock to report them. */
enum {
    BATCH = 64
};

struct found {
    em_profile *profile;
    struct candidate candidate;
    struct evidence evidence;
    struct verdict verdict;
    bool is_new;
};

struct batch {
    em_manager *em;
    uint32_t queue_length; /* as the scan began, so that all its profiles meet one bar */
    uint32_t capacity;
    uint32_t count;
    struct found *found;
};

/* Takes a hot profile out of the scans. Returns false if memory runs out. */
static bool claim(struct batch *batch, struct found *found)
{
    em_profile *profile = found->profile;
    struct tiering *tiering = emi_tiering(method_of(profile));
    struct watch *watch = tiering ? emi_watch_get(&tiering->watches, profile) : NULL;
    if (!watch)
        return false;
    emi_watch_set(watch, INTEREST_NONE, 0);
    tiering->is_being_reported = true;
    batch->em->reserved++;
    batch->count++;
    emi_pin(loader_of(tiering->method));
    found->is_new = !profile->is_hot;
    profile->is_hot = true;
    return true;
}

static uint64_t visit(void *context, em_profile *profile)
{
    struct batch *batch = context;
    const struct policy *policy = &batch->em->policy;
    const struct method *method = method_of(profile);
    const struct tiering *tiering = method->tiering;
    if (batch->count == batch->capacity || !queue_has_room(batch->em))
        return VISIT_STOP;
    if (method->phase != PHASE_RUNNING ||
        (tiering && (tiering->is_being_reported || tiering->machine.stage != STAGE_RESTING)))
        return VISIT_AGAIN;
    struct found *found = &batch->found[batch->count];
    found->profile = profile;
    found->candidate = emi_method_candidate(method);
    found->candidate.queue_length = batch->queue_length;
    found->evidence = emi_profile_evidence(profile);
    found->verdict = policy->ops->judge(policy, &found->candidate, &found->evidence);
    if (found->verdict.is_hot)
        return claim(batch, found) ? 1 : VISIT_AGAIN;
    /* Counts that are learned only beside a sample would each seem dear. */
    if (tiering && found->evidence.level < MAX_LEVELS)
        emi_sampling_count(method->tiering, profile, found->evidence.level, 0);
    emi_witness_offer(method);
    return smaller(found->verdict.more_counts, NEVER);
}

/* Tells the log and the step that fills the profile. Unlocks. */
static void report(em_manager *em, const struct found *found)
{
    em_profile *profile = found->profile;
    const struct method *method = method_of(profile);
    const uint32_t level = found->evidence.level;
    const em_step *step =
        level < MAX_LEVELS ? step_slot(&em->steps, &found->candidate.steps[level])->step : NULL;
    unlock(em);
    const em_method_info info = emi_describe(&em->store, method->stored.handle);
    emi_log(&em->schedules[profile->collector].log, LOG_LEVEL_INFO,
            "profile is ready: entries=%" PRIu64 " top_backedge=%" PRIu64 " " METHOD_FORMAT,
            found->evidence.entries, found->evidence.top_backedge, METHOD_NAME(info));
    if (found->is_new && step && step->profile_hot)
        step->profile_hot(step->context, method->stored.handle, profile);
    lock(em);
    method->tiering->info = info;
}

/* Unlocks. */
static void promote(em_manager *em, const struct found *found, uint64_t now)
{
    struct method *method = method_of(found->profile);
    const struct evidence *evidence = &found->evidence;
    char detail[EM_MESSAGE_SIZE / 4] = "";
    em->policy.ops->justify(&em->policy, &found->candidate, evidence,
                            &(struct text){detail, sizeof detail});
    if (evidence->level < MAX_LEVELS)
        emi_sampling_account(method->tiering, evidence->level, 0);
    if (!is_purged(method))
        report(em, found);
    em->reserved--;
    method->tiering->is_being_reported = false;
    const bool has_hot_loop = found->verdict.has_hot_loop;
    const struct event event = {EVENT_HOT,
                                found->verdict.level,
                                evidence->level,
                                {has_hot_loop, has_hot_loop ? evidence->backedge : 0}};
    /* Until a tick measures it, the rate is as if all had been counted in one period. */
    const double rate = (double)add_capped(evidence->entries, evidence->top_backedge) *
                        (double)SECOND / (double)evidence->collector->period;
    emi_dispatch(method->tiering, event,
                 &(struct occasion){.now = now,
                                    .detail = detail,
                                    .source = found->profile,
                                    .evidence = evidence,
                                    .expected_cost = found->verdict.cost,
                                    .expected_saving = found->verdict.saving,
                                    .rate = rate});
    emi_unpin(loader_of(method));
}

void emi_promote_all(em_collector *collector, uint64_t now)
{
    em_manager *em = collector->owner;
    struct found found[BATCH];
    struct batch batch = {em, backlog(em), BATCH, 0, found};
    struct scan scan = {.set = &collector->slabs,
                        .thresholds = em->policy.ops->filter(&em->policy, collector->config),
                        .visit = visit,
                        .context = &batch};
    /* So that a scan ends, however fast the compilers empty the queue. */
    uint64_t stops_left = em->store.profiles_created / BATCH + 1;
    emi_scan_begin(&scan);
    for (bool goes_on = true; goes_on; give_way(em)) {
        batch.count = 0;
        const enum scan_progress progress = emi_scan_next(&scan);
        for (uint32_t i = 0; i < batch.count; i++, give_way(em))
            promote(em, &found[i], now);
        goes_on = progress == SCAN_MORE ||
                  (progress == SCAN_STOPPED && batch.count == BATCH && --stops_left > 0);
    }
}

em_status em_profile_reached(em_profile *profile, uint32_t backedge, em_error *error)
{
    REQUIRE(profile && kind_can_be_hot(profile_kind(profile)), error);
    em_manager *em = manager_of(method_of(profile));
    const uint64_t now = emi_now(em);
    struct activity activity;
    struct found found;
    emi_enter(em, &activity, ACTIVITY_CALL);
    emi_sampling_take(em);
    struct batch batch = {em, backlog(em), 1, 0, &found};
    if (!is_purged(method_of(profile)) && emi_profile_is_watched(profile))
        visit(&batch, profile);
    if (batch.count > 0) {
        if (backedge != EM_NO_KEY)
            found.evidence.backedge = backedge;
        promote(em, &found, now);
    }
    emi_leave(em, &activity);
    return EM_OK;
}

uint64_t em_profile_due(const em_profile *profile)
{
    if (!profile || !kind_can_be_hot(profile_kind(profile)))
        return UINT64_MAX;
    const uint64_t threshold = profile_collector(profile)->config->entry_threshold;
    return threshold >= NEVER ? UINT64_MAX
                              : (emi_profile_count(profile, 0) / threshold + 1) * threshold;
}
