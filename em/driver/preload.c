#include "em/driver/preload.h"

#include "em/driver/dispatch.h"
#include "reports/snapshot.h"

void emi_preload_open(em_manager *em)
{
    const char *path = em->settings->profile_in;
    em_error error;
    if (path && em_snapshot_read(path, &em->store.fixed.allocator, &em->saved, &error) != EM_OK)
        emi_warn(em, "starting cold: %s", error.message);
}

void emi_preload_steps(em_manager *em)
{
    for (uint32_t i = 0; em->saved && i < em->config->step_count; i++) {
        const em_step *step = NULL;
        if (em->config->steps[i].level > 0)
            emi_step_open(em, &em->config->steps[i], &step, NULL);
    }
}

const em_method_record *emi_preload_find(const em_manager *em, const em_method_info *info,
                                         bool *is_stale)
{
    const char *const parts[] = {METHOD_NAME(*info), NULL};
    const em_method_record *record = NULL;
    size_t index = 0;
    do {
        record = emi_snapshot_find_parts(em->saved, parts, index++);
    } while (record && info->checksum && record->checksum != info->checksum);
    if (is_stale)
        *is_stale = !record && index > 1;
    return record;
}

void emi_preload_method(struct method *method, const em_method_info *info)
{
    em_manager *em = manager_of(method);
    bool is_stale = false;
    const em_method_record *saved = emi_preload_find(em, info, &is_stale);
    method->is_stale = is_stale;
    em->stats[STAT_PROFILES_STALE] += is_stale;
    em->stats[STAT_PROFILES_PRELOADED] += saved != NULL;
    if (!saved)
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
