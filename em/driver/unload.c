/* Adding and unloading loaders. */
#include "em/driver/activity.h"
#include "em/driver/dependencies.h"
#include "em/driver/dispatch.h"
#include "em/driver/sampling.h"

#include <inttypes.h>

em_status em_loader_add(em_manager *em, em_loader loader, const char *name, em_error *error)
{
    REQUIRE(em && loader, error);
    struct stored_loader *stored = NULL;
    lock(em);
    const em_status status = emi_loader_add(&em->store, loader, name, &stored, error);
    if (status == EM_OK) {
        struct loader *added = (struct loader *)stored;
        added->em = em;
        list_init(&added->in_ready);
        list_init(&added->code);
        list_init(&added->dependents);
    }
    unlock(em);
    return status;
}

static void close_methods(const struct loader *loader)
{
    const struct occasion occasion = {.dropped = "its loader was unloaded"};
    for (const struct stored_method *stored = loader->stored.methods; stored;
         stored = stored->next) {
        struct tiering *tiering = ((const struct method *)stored)->tiering;
        if (!tiering)
            continue;
        if (tiering->machine.stage != STAGE_RESTING)
            emi_dispatch(tiering, (struct event){.kind = EVENT_CLOSED}, &occasion);
        /* None of its code can run any more. */
        emi_dependencies_discard(tiering);
        emi_dependencies_revert(tiering, 0);
    }
}

/* Unlocks. */
static void unload(em_manager *em, struct loader *loader, uint64_t now)
{
    emi_pin(loader);
    emi_sampling_take(em);
    emi_loader_purge(&loader->stored);
    emi_code_map_purge(&em->code, &loader->code);
    em->events.latest = larger(em->events.latest, now);
    if (loader->has_tiering)
        close_methods(loader);
    const em_event event = {.kind = EM_EVENT_PURGED,
                            .detail = loader->stored.name,
                            .loader = loader->stored.serial,
                            .profiles = loader->stored.profile_count};
    emi_event_log_add(&em->events, &event, NULL);
    emi_dependents_invalidate(loader, now);
    if (em->unloaded.counts)
        emi_unloaded_keep(loader);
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
    const em_status status = find_loader(em, loader, &found, error);
    if (status == EM_OK)
        unload(em, found, now);
    emi_leave(em, &activity);
    return status;
}
