#include "em/driver/work_orders.h"

#include "em/driver/preload.h"
#include "em/output/files.h"

static void add(em_manager *em, uint32_t order)
{
    if (em->is_stopped)
        return;
    em->orders.waiting |= UINT64_C(1) << order;
    emi_condition_signal(&em->work_wake);
    if (em->threads_idle == 0 && order < ORDER_LOAD) {
        em->must_tick = true;
        emi_condition_signal(&em->timer_wake);
    }
}

void emi_order_window(const em_collector *collector)
{
    add(collector->owner, collector->index);
}

void emi_order_load(em_manager *em)
{
    add(em, ORDER_LOAD);
}

void emi_order_save(em_manager *em)
{
    add(em, ORDER_SAVE);
}

bool emi_order_is_open(const em_manager *em, uint32_t order)
{
    return (em->orders.waiting | em->orders.running) >> order & 1;
}

static void change_counting(em_manager *em, em_collector *collector)
{
    const em_host *host = &em->store.host;
    const uint64_t bit = UINT64_C(1) << collector->index;
    const bool was_counting = collector->is_counting;
    bool is_counting = !was_counting;
    if (em->orders.mode_changes & bit) {
        em->orders.mode_changes &= ~bit;
        collector->counting = em->orders.modes[collector->index];
        is_counting = collector->counting != EM_COUNTING_DISABLED;
    }
    collector->is_counting = is_counting;
    if (!is_counting)
        collector->has_gaps = true;
    struct schedule *schedule = &em->schedules[collector->index];
    schedule->window = EM_FOREVER;
    unlock(em);
    if (is_counting != was_counting && host->counting_changed)
        host->counting_changed(host->context, collector, is_counting);
    /* A window is timed from when the host has opened it, however long that took. */
    const uint64_t now = emi_now(em);
    lock(em);
    if (collector->counting == EM_COUNTING_PERIODIC)
        schedule->window =
            now + (is_counting ? collector->config->window : collector->config->interval);
}

static void save(em_manager *em)
{
    const bool had_failed = em->has_save_failed;
    unlock(em);
    const uint64_t began = emi_now(em);
    em_error error;
    const bool has_failed =
        emi_files_save(em, em->settings->save_interval != AUTOMATIC, &error) != EM_OK;
    if (has_failed && !had_failed)
        emi_warn(em, "%s", error.message);
    /* From its end, so that slow saves leave time for compiles. */
    const uint64_t now = emi_now(em);
    lock(em);
    em->has_save_failed = has_failed;
    em->next_save = add_capped(now, emi_files_save_interval(em, subtract_capped(now, began)));
}

void emi_order_run(em_manager *em)
{
    struct orders *orders = &em->orders;
    const uint32_t order = (uint32_t)__builtin_ctzll(orders->waiting & ~orders->running);
    const uint64_t bit = UINT64_C(1) << order;
    orders->waiting &= ~bit;
    orders->running |= bit;
    if (order == ORDER_SAVE)
        save(em);
    else if (order == ORDER_LOAD)
        emi_preload_read(em);
    else
        change_counting(em, &em->store.collectors[order]);
    orders->running &= ~bit;
    em->must_tick = true;
    emi_condition_signal(&em->timer_wake);
}

em_status em_collector_set_counting(em_collector *collector, em_counting counting, em_error *error)
{
    REQUIRE(collector && (uint32_t)counting <= EM_COUNTING_DISABLED, error);
    em_manager *em = collector->owner;
    lock(em);
    const bool is_stopped = em->is_stopped;
    em->orders.modes[collector->index] = counting;
    em->orders.mode_changes |= UINT64_C(1) << collector->index;
    add(em, collector->index);
    unlock(em);
    return is_stopped ? FAIL(error, EM_ERROR_STATE, "the EM has stopped") : EM_OK;
}
