#include "em/driver/preload.h"

#include "em/driver/dispatch.h"
#include "em/driver/work_orders.h"
#include "em/state/activity.h"
#include "port/file.h"
#include "reports/read.h"

em_snapshot *emi_preload_open(em_manager *em)
{
    const char *path = em->settings->profile_in;
    if (!path || !emi_file_exists(path))
        return NULL;
    if (em->policy.ops->preload) {
        char absolute[PATH_MAX];
        emi_file_absolute(path, absolute);
        em->saved_path = emi_copy_text(&em->store.fixed, absolute);
        if (em->saved_path)
            emi_order_load(em);
        else
            emi_warn(em, "starting cold: out of memory");
        return NULL;
    }
    em_snapshot *figures = NULL;
    em_error error;
    if (emi_snapshot_read_part(path, &em->store.fixed.allocator, READ_HEAD, &figures, &error) !=
        EM_OK)
        emi_warn(em, "starting cold: %s", error.message);
    return figures;
}

const em_method_record *emi_preload_find(const em_manager *em, const em_method_info *info,
                                         bool *is_stale)
{
    const char *const parts[] = {METHOD_NAME(*info), NULL};
    const em_method_record *record = NULL;
    size_t others = 0;
    while ((record = emi_snapshot_find_parts(em->saved, parts, others)) && info->checksum &&
           record->checksum != info->checksum)
        others++;
    if (is_stale)
        *is_stale = !record && others > 0;
    return record;
}

void emi_preload_method(struct method *method, const em_method_info *info)
{
    em_manager *em = manager_of(method);
    if (method->is_matched)
        return;
    bool is_stale = false;
    const em_method_record *saved = emi_preload_find(em, info, &is_stale);
    method->is_matched = true;
    method->is_stale = is_stale;
    em->stats[STAT_PROFILES_STALE] += is_stale;
    em->stats[STAT_PROFILES_PRELOADED] += saved != NULL;
    if (!saved || is_purged(method))
        return;
    const struct candidate candidate = emi_method_candidate(method);
    const struct head_start earned = em->policy.ops->preload(&em->policy, &candidate, saved);
    if (earned.level == NO_LEVEL)
        return;
    unlock(em);
    const uint64_t now = emi_now(em);
    lock(em);
    struct tiering *tiering = queue_has_room(em) ? emi_tiering(method) : NULL;
    if (!tiering)
        return;
    tiering->info = *info;
    emi_dispatch(tiering, (struct event){.kind = EVENT_PRELOADED, .level = earned.level},
                 &(struct occasion){.now = now, .rate = earned.rate});
}

/* The hold keeps every loader and method while the host is asked for names. Unlocks. */
static void match_started(em_manager *em)
{
    emi_hold(em);
    FOR_EACH_LINK (link, &em->store.all_loaders) {
        struct loader *loader = ITEM_OF(link, struct loader, stored.in_store);
        if (loader->stored.is_purged)
            continue;
        emi_pin(loader);
        for (struct stored_method *stored = loader->stored.methods; stored; stored = stored->next) {
            struct method *method = (struct method *)stored;
            if (method->phase != PHASE_RUNNING || is_purged(method) || em->is_stopped)
                continue;
            unlock(em);
            const em_method_info info = emi_describe(&em->store, stored->handle);
            lock(em);
            emi_preload_method(method, &info);
        }
        emi_unpin(loader);
    }
    emi_unhold(em);
}

void emi_preload_read(em_manager *em)
{
    em_snapshot *saved = NULL;
    em_error error;
    unlock(em);
    if (emi_snapshot_read_part(em->saved_path, &em->store.fixed.allocator, READ_METHODS, &saved,
                               &error) != EM_OK)
        emi_warn(em, "starting cold: %s", error.message);
    lock(em);
    em->saved = saved;
    if (saved)
        match_started(em);
}
