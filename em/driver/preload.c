#include "em/driver/preload.h"

#include "em/driver/dispatch.h"
#include "reports/saved.h"

void emi_preload_open(em_manager *em)
{
    const char *path = em->settings->profile_in;
    em_error error;
    if (path && emi_saved_open(path, &em->store.fixed.allocator, &em->saved, &error) != EM_OK)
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

static void warn_unless_absent(em_manager *em, const em_method_info *info, em_status status,
                               const em_error *error)
{
    if (status != EM_OK && status != EM_ERROR_NOT_FOUND && status != EM_ERROR_STALE)
        emi_warn(em, "%s: passing over " METHOD_FORMAT ": %s", em->settings->profile_in,
                 METHOD_NAME(*info), error->message);
}

const em_method_record *emi_preload_find(em_manager *em, const em_method_info *info)
{
    const char *const parts[] = {METHOD_NAME(*info), NULL};
    const em_method_record *record = NULL;
    em_error error;
    const em_status status =
        emi_saved_record(em->saved, (struct saved_key){parts, info->checksum}, &record, &error);
    warn_unless_absent(em, info, status, &error);
    return record;
}

void emi_preload_method(struct method *method, const em_method_info *info)
{
    em_manager *em = manager_of(method);
    const char *const parts[] = {METHOD_NAME(*info), NULL};
    struct saved_run saved;
    em_error error;
    unlock(em);
    const em_status status =
        emi_saved_run(em->saved, (struct saved_key){parts, info->checksum}, &saved, &error);
    warn_unless_absent(em, info, status, &error);
    lock(em);
    method->is_stale = status == EM_ERROR_STALE;
    em->stats[STAT_PROFILES_STALE] += status == EM_ERROR_STALE;
    em->stats[STAT_PROFILES_PRELOADED] += status == EM_OK;
    if (status != EM_OK || is_purged(method))
        return;
    const struct candidate candidate = emi_method_candidate(method);
    const struct head_start earned = em->policy.ops->preload(&em->policy, &candidate, &saved);
    if (earned.level == NO_LEVEL)
        return;
    unlock(em);
    const uint64_t now = emi_now(em);
    lock(em);
    struct tiering *tiering = queue_has_room(em) ? emi_tiering(method) : NULL;
    if (!tiering)
        return;
    tiering->info = *info;
    emi_dispatch(
        tiering,
        (struct event){.kind = EVENT_PRELOADED, .level = earned.level, .is_eager = earned.is_eager},
        &(struct occasion){.now = now, .rate = earned.rate});
}
