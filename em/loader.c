/* Adding and unloading loaders. */
#include "em/activity.h"
#include "em/invalidate.h"
#include "em/take.h"

#include <inttypes.h>

em_status em_loader_add(em_manager *em, em_loader loader, const char *name, em_error *error)
{
    REQUIRE(em && loader, error);
    lock(em);
    const em_status status = emi_loader_add(&em->store, loader, name, error);
    unlock(em);
    return status;
}

/* Unlocks. */
static void unload(em_manager *em, struct loader *loader, uint64_t now)
{
    emi_pin(loader);
    emi_loader_purge(loader);
    emi_code_purge(em, loader);
    em->events.latest = larger(em->events.latest, now);
    for (const struct method *method = loader->methods; method; method = method->next) {
        if (!method->history)
            continue;
        if (method->history->request.state == REQUEST_QUEUED)
            emi_queue_drop(method->history, "its loader was unloaded");
        emi_dependencies_forget(method->history);
        list_remove(&method->history->in_eager);
    }
    const em_event event = {.kind = EM_EVENT_PURGED,
                            .detail = loader->name,
                            .loader = loader->serial,
                            .profiles = loader->profile_count};
    emi_event_add(em, &event, NULL);
    emi_dependents_invalidate(loader, now);
    if (em->kept)
        emi_keep_counts(em, loader);
    if (em->log.level >= LOG_LEVEL_INFO) {
        unlock(em);
        emi_log(&em->log, LOG_LEVEL_INFO, "purged %" PRIu64 " profiles of loader %" PRIu64 " %s",
                event.profiles, event.loader, event.detail);
        lock(em);
    }
    emi_unpin(loader);
}

em_status em_loader_unload(em_manager *em, em_loader loader, em_error *error)
{
    REQUIRE(em && loader, error);
    const uint64_t now = emi_now(em);
    struct activity activity;
    struct loader *found = NULL;
    emi_enter(em, &activity, ACTIVITY_CALL);
    const em_status status = emi_loader_find(&em->store, loader, &found, error);
    if (status == EM_OK)
        unload(em, found, now);
    emi_leave(em, &activity);
    return status;
}
