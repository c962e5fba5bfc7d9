#include "em/state/activity.h"

void emi_activity_begin(em_manager *em, struct activity *activity, enum activity_kind kind)
{
    activity->thread = emi_thread_id();
    activity->kinds = kind;
    list_init(&activity->ready);
    list_append(&em->activities, &activity->in_manager);
}

/* Unlocks. */
static void release(em_manager *em, struct loader *loader)
{
    const em_host *host = &em->store.host;
    em_loader handle = loader->stored.handle;
    ASSERT(loader->pins == 0 && list_is_empty(&loader->dependents));
    emi_loader_detach(&loader->stored);
    unlock(em);
    for (const struct stored_method *method = loader->stored.methods; loader->has_tiering && method;
         method = method->next) {
        struct tiering *tiering = ((const struct method *)method)->tiering;
        if (tiering)
            emi_tiering_set_cause(tiering, NULL);
    }
    emi_loader_free(&loader->stored);
    if (host->release_loader)
        host->release_loader(host->context, handle);
    lock(em);
    give_way(em);
}

/* Unlocks. */
static void tell_decisions(em_manager *em)
{
    const em_host *host = &em->store.host;
    em->is_telling = true;
    for (const em_event *event = NULL; (event = emi_event_log_untold(&em->events));) {
        unlock(em);
        host->decided(host->context, event);
        lock(em);
        emi_event_log_told(&em->events);
    }
    em->is_telling = false;
}

void emi_activity_end(em_manager *em, struct activity *activity)
{
    if (em->events.has_listener && !em->is_telling)
        tell_decisions(em);
    while (em->holds == 0 && !list_is_empty(&activity->ready))
        release(em, ITEM_OF(list_pop(&activity->ready), struct loader, in_ready));
    list_join(&em->held, &activity->ready);
    list_remove(&activity->in_manager);
    if (activity->kinds != ACTIVITY_CALL || em->method_waiters > 0)
        emi_condition_broadcast(&em->changed);
}

void emi_enter(em_manager *em, struct activity *activity, enum activity_kind kind)
{
    lock(em);
    emi_activity_begin(em, activity, kind);
}

void emi_leave(em_manager *em, struct activity *activity)
{
    emi_activity_end(em, activity);
    unlock(em);
}

struct activity *emi_own_activity(em_manager *em)
{
    const uintptr_t self = emi_thread_id();
    struct link *link = em->activities.previous;
    while (ITEM_OF(link, struct activity, in_manager)->thread != self)
        link = link->previous;
    return ITEM_OF(link, struct activity, in_manager);
}

uint32_t emi_activities(const em_manager *em, bool own)
{
    const uintptr_t self = emi_thread_id();
    uint32_t kinds = 0;
    FOR_EACH_LINK (link, &em->activities) {
        const struct activity *activity = ITEM_OF(link, struct activity, in_manager);
        if ((activity->thread == self) == own)
            kinds |= activity->kinds;
    }
    return kinds;
}

em_status emi_await_method(em_manager *em, em_method handle,
                           bool (*is_busy)(const struct method *method), uint64_t deadline,
                           struct method **method, em_error *error)
{
    for (;;) {
        TRY(find_method(em, handle, method, error));
        if (!is_busy(*method))
            return EM_OK;
        if (emi_activities(em, true))
            return FAIL(error, EM_ERROR_STATE, "method %p is in use, and a callback cannot wait",
                        handle);
        if (emi_clock() >= deadline)
            return FAIL(error, EM_ERROR_TIMEOUT, "method %p is still in use", handle);
        em->method_waiters++;
        await_change(em, deadline);
        em->method_waiters--;
    }
}

void emi_pin(struct loader *loader)
{
    loader->pins++;
    list_remove(&loader->in_ready);
}

void emi_unpin(struct loader *loader)
{
    if (--loader->pins == 0 && loader->stored.is_purged)
        list_append(&emi_own_activity(loader->em)->ready, &loader->in_ready);
}

void emi_hold(em_manager *em)
{
    em->holds++;
}

void emi_unhold(em_manager *em)
{
    if (--em->holds == 0)
        list_join(&emi_own_activity(em)->ready, &em->held);
}
