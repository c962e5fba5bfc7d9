/* One tick: whatever is due by the host's clock. */
#include "em/activity.h"
#include "em/promote.h"
#include "profilers/collector.h"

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
        emi_collector_decay(collector);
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
        emi_queue_sample(em, now);
    }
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
        next = now + em->policy->save_interval;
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
