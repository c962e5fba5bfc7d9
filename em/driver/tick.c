/* One tick: whatever is due by the host's clock. However many methods there are, it holds the lock
 * only for a slab, a request or a method at a time. */
#include "em/driver/dispatch.h"
#include "em/driver/promote.h"
#include "em/driver/witnesses.h"
#include "em/driver/work_orders.h"
#include "em/output/files.h"
#include "em/output/origin.h"
#include "em/state/activity.h"
#include "em/state/sampling.h"
#include "profilers/collector.h"

/* Ticks come often enough for this many threads' samples. */
enum {
    SAMPLED_THREADS = 64
};

/* Unlocks. */
static void for_each_profile(const em_collector *collector, void (*act)(const em_profile *profile))
{
    em_manager *em = collector->owner;
    FOR_EACH_LINK (link, &em->store.all_loaders) {
        struct loader *loader = ITEM_OF(link, struct loader, stored.in_store);
        if (loader->stored.is_purged)
            continue;
        emi_pin(loader);
        for (const struct stored_method *method = loader->stored.methods; method;
             method = method->next) {
            for (const em_profile *profile = method->profiles; profile; profile = profile->next) {
                if (profile->collector == collector->index)
                    act(profile);
            }
            give_way(em);
        }
        emi_unpin(loader);
    }
}

em_status em_collector_reset(em_collector *collector, em_error *error)
{
    REQUIRE(collector, error);
    struct activity activity;
    em_manager *em = collector->owner;
    emi_enter(em, &activity, ACTIVITY_CALL);
    collector->has_gaps = true;
    em->origin.has_reset = true;
    for_each_profile(collector, emi_profile_reset);
    emi_leave(em, &activity);
    return EM_OK;
}

/* Measures a waiting method's rate, and drops it if it has gone cold. */
static void read_pace(struct tiering *tiering, uint64_t now, uint64_t cold_after)
{
    struct pace *pace = &tiering->pace;
    if (!pace->source || now <= pace->read_at)
        return;
    const uint64_t counts = emi_profile_activity(pace->source);
    /* Between windows, silence says nothing. */
    const bool is_counting = profile_collector(pace->source)->is_counting;
    if (is_counting)
        pace->rate = (double)subtract_capped(counts, pace->counts) * (double)SECOND /
                     (double)(now - pace->read_at);
    if (counts != pace->counts || !is_counting)
        pace->grew_at = now;
    pace->counts = counts;
    pace->read_at = now;
    if (cold_after && now - pace->grew_at >= cold_after)
        emi_dispatch(tiering, (struct event){.kind = EVENT_WENT_COLD},
                     &(struct occasion){.dropped = "it went cold while it waited"});
    else if (tiering->machine.stage == STAGE_QUEUED)
        emi_dispatch_reorder(tiering);
}

/* Unlocks. */
static void review_queue(em_manager *em, uint64_t now)
{
    emi_queue_rewind(&em->queue);
    for (struct queue_entry *entry = NULL; (entry = emi_queue_walk(&em->queue)); give_way(em))
        read_pace(ITEM_OF(entry, struct tiering, entry), now, em->settings->cold_after);
}

/* Ends the requests with the VM that are lost, or whose methods have gone cold. */
static void review_asked(em_manager *em, uint64_t now)
{
    for (struct link *link = em->asked.next; link != &em->asked;) {
        struct tiering *tiering = ITEM_OF(link, struct tiering, in_asked);
        link = link->next;
        if (subtract_capped(now, tiering->asked_at) >= em->settings->ask_timeout)
            emi_dispatch(tiering, (struct event){.kind = EVENT_DECLINED},
                         &(struct occasion){.detail = "the VM did not answer in time"});
        else
            read_pace(tiering, now, em->settings->cold_after);
    }
}

static bool scan_is_due(const em_manager *em, uint64_t now)
{
    bool is_due = false;
    for (uint32_t i = 0; i < em->store.collector_count; i++)
        is_due |= em->schedules[i].scan <= now;
    return is_due;
}

/* Unlocks. */
static void tick_collector(em_collector *collector, struct schedule *schedule, uint64_t now)
{
    const struct collector_config *config = collector->config;
    if (schedule->scan <= now) {
        schedule->scan = now + config->period;
        if (!config->sync)
            emi_promote_all(collector, now);
    }
    if (schedule->decay <= now) {
        schedule->decay = now + config->half_life;
        for_each_profile(collector, emi_profile_decay);
    }
    if (schedule->window <= now) {
        schedule->window = EM_FOREVER;
        emi_order_window(collector);
    }
}

/* Unlocks. */
static void tick(em_manager *em, uint64_t now)
{
    const em_host *host = &em->store.host;
    em->events.latest = larger(em->events.latest, now);
    if (scan_is_due(em, now)) {
        em->stats[STAT_TICKS]++;
        if (host->collect) {
            unlock(em);
            host->collect(host->context);
            lock(em);
        }
        review_queue(em, now);
        review_asked(em, now);
    }
    emi_sampling_take(em);
    emi_witnesses_hear(em, now);
    for (uint32_t i = 0; i < em->store.collector_count; i++)
        tick_collector(&em->store.collectors[i], &em->schedules[i], now);
    if (em->next_save <= now) {
        em->next_save = EM_FOREVER;
        emi_order_save(em);
    }
}

static uint64_t next_due(const em_manager *em, uint64_t now)
{
    uint64_t next = em->next_save;
    if (emi_order_is_open(em, ORDER_SAVE))
        next = add_capped(now, emi_files_save_interval(em, 0));
    if (em->settings->sample_period)
        next = smaller(next, now + em->settings->sample_period * (SAMPLE_SLOTS / SAMPLED_THREADS));
    for (uint32_t i = 0; i < em->store.collector_count; i++) {
        const struct schedule *schedule = &em->schedules[i];
        next = smaller(smaller(next, schedule->scan), smaller(schedule->decay, schedule->window));
        /* An order will set the window's end, and no sooner than this. */
        const struct collector_config *config = em->store.collectors[i].config;
        if (emi_order_is_open(em, i))
            next = smaller(next, now + smaller(config->window, config->interval));
    }
    return em->is_stopped ? EM_FOREVER : add_capped(em->created_at, larger(next, now + 1));
}

em_status em_tick(em_manager *em, uint64_t *next, em_error *error)
{
    REQUIRE(em, error);
    const uint64_t now = emi_now(em);
    emi_origin_look_for_races(em);
    struct activity activity;
    emi_enter(em, &activity, ACTIVITY_CALL);
    if (!em->is_ticking && !em->is_stopped) {
        em->is_ticking = true;
        tick(em, now);
        em->is_ticking = false;
    }
    if (next)
        *next = next_due(em, now);
    emi_leave(em, &activity);
    return EM_OK;
}
