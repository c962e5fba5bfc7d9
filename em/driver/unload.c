/* Adding and unloading loaders, and removing single methods. */
#include "em/driver/dependencies.h"
#include "em/driver/dispatch.h"
#include "em/output/unloaded.h"
#include "em/state/activity.h"
#include "em/state/sampling.h"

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

static void close_method(const struct stored_method *method, const char *why)
{
    struct tiering *tiering = ((const struct method *)method)->tiering;
    if (!tiering)
        return;
    if (tiering->machine.stage != STAGE_RESTING)
        emi_dispatch(tiering, (struct event){.kind = EVENT_CLOSED},
                     &(struct occasion){.dropped = why});
    /* None of its code is entered any more. */
    emi_dependencies_discard(tiering);
    emi_dependencies_revert(tiering, 0);
}

/* Unlocks. */
static void unload(em_manager *em, struct loader *loader, uint64_t now)
{
    emi_pin(loader);
    emi_sampling_take(em);
    const uint64_t methods_before = em->store.method_count;
    emi_loader_purge(&loader->stored);
    const uint64_t method_count = methods_before - em->store.method_count;
    emi_code_map_purge(&em->code, &loader->code);
    em->events.latest = larger(em->events.latest, now);
    for (const struct stored_method *method = loader->stored.methods; loader->has_tiering && method;
         method = method->next)
        close_method(method, "its loader was unloaded");
    const em_event event = {.kind = EM_EVENT_PURGED,
                            .detail = loader->stored.name,
                            .loader = loader->stored.serial,
                            .profiles = loader->stored.profile_count};
    emi_event_log_add(&em->events, &event, NULL);
    emi_dependents_invalidate(loader, now);
    struct parcel *records =
        em->unloaded.counts ? emi_unloaded_pack(em, loader->stored.methods, NULL) : NULL;
    loader->kept_as = ++em->unloaded.loaders;
    emi_unloaded_keep(em, records, method_count);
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

/* Whether a callback that is under way may be given the method's handle. */
static bool is_in_use(const struct method *method)
{
    const struct tiering *tiering = method->tiering;
    return manager_of(method)->holds > 0 || method->phase == PHASE_STARTING ||
           (tiering &&
            (tiering->job || tiering->is_being_reported || tiering->machine.is_reverting));
}

/* Its counts are read first, so that a snapshot has either it or them. Returns false if it came
 * into use, or went, meanwhile. Unlocks. */
static bool try_to_remove(em_manager *em, struct method *method)
{
    const struct stored_method *stored = &method->stored;
    emi_sampling_take(em);
    struct parcel *records =
        em->unloaded.counts ? emi_unloaded_pack(em, stored, stored->next) : NULL;
    if (is_purged(method) || is_in_use(method)) {
        emi_unloaded_discard(records);
        return false;
    }
    emi_method_remove(stored);
    method->phase = PHASE_REMOVED;
    close_method(stored, "it was removed");
    emi_unloaded_keep(em, records, 1);
    return true;
}

em_status em_method_remove(em_manager *em, em_method method, uint64_t timeout, em_error *error)
{
    REQUIRE(em && method, error);
    const uint64_t deadline = add_capped(emi_clock(), timeout);
    em_status status = EM_OK;
    lock(em);
    for (bool is_removed = false; status == EM_OK && !is_removed;) {
        struct method *found = NULL;
        status = emi_await_method(em, method, is_in_use, deadline, &found, error);
        if (status == EM_OK) {
            struct activity activity;
            emi_activity_begin(em, &activity, ACTIVITY_CALL);
            emi_pin(loader_of(found));
            is_removed = try_to_remove(em, found);
            emi_unpin(loader_of(found));
            emi_activity_end(em, &activity);
        }
    }
    unlock(em);
    return status;
}
