#include "em/activity.h"

#include "em/history.h"

void emi_enter(em_manager *em, struct activity *activity, enum activity_kind kind)
{
    activity->thread = emi_thread_id();
    activity->kind = kind;
    lock(em);
    list_append(&em->activities, &activity->in_manager);
}

void emi_leave(em_manager *em, struct activity *activity)
{
    emi_release_loaders(em);
    list_remove(&activity->in_manager);
    if (activity->kind != ACTIVITY_CALL)
        emi_condition_broadcast(&em->changed);
    unlock(em);
}

uint32_t emi_activities(const em_manager *em, bool own)
{
    const uintptr_t self = emi_thread_id();
    uint32_t kinds = 0;
    FOR_EACH_LINK (link, &em->activities) {
        const struct activity *activity = ITEM_OF(link, struct activity, in_manager);
        if ((activity->thread == self) == own)
            kinds |= activity->kind;
    }
    return kinds;
}

void emi_release_loaders(em_manager *em)
{
    const em_host *host = &em->store.host;
    while (em->holds == 0 && !list_is_empty(&em->ready)) {
        /* The newest first, so that an unload call releases its own loader itself. */
        struct loader *loader = ITEM_OF(em->ready.previous, struct loader, in_ready);
        em_loader handle = loader->handle;
        list_remove(&loader->in_ready);
        emi_loader_detach(loader);
        unlock(em);
        for (const struct method *method = loader->methods; method; method = method->next)
            emi_history_free(method);
        emi_loader_free(loader);
        if (host->release_loader)
            host->release_loader(host->context, handle);
        lock(em);
    }
}

void emi_pin(struct loader *loader)
{
    loader->pins++;
    list_remove(&loader->in_ready);
}

void emi_unpin(struct loader *loader)
{
    if (--loader->pins == 0 && loader->is_purged)
        list_append(&manager_of(loader->store)->ready, &loader->in_ready);
}

em_status emi_method_pin(em_manager *em, em_method handle, struct method **method,
                         em_method_info *info, em_error *error)
{
    TRY(emi_method_find(&em->store, handle, method, error));
    emi_pin((*method)->loader);
    unlock(em);
    *info = emi_describe(&em->store, handle);
    lock(em);
    return EM_OK;
}
