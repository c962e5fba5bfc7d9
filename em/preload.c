#include "em/preload.h"

#include "em/history.h"
#include "reports/snapshot.h"

#include <string.h>

void emi_preload_open(em_manager *em)
{
    const char *path = em->policy->profile_in;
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
    const char *const parts[] = {info->class_name, ".", info->name, info->descriptor, NULL};
    const em_method_record *record = NULL;
    size_t index = 0;
    do {
        record = emi_snapshot_find_parts(em->saved, parts, index++);
    } while (record && info->checksum && record->checksum != info->checksum);
    if (is_stale)
        *is_stale = !record && index > 1;
    return record;
}

static bool crossed_at(const struct method *method, uint32_t level, const em_method_record *saved)
{
    const em_config *config = method_manager(method)->config;
    for (uint32_t i = 0; i < config->collector_count; i++) {
        const struct collector_config *collector = &config->collectors[i];
        if (emi_step_at(method, level)->fills >> i & 1 && kind_can_be_hot(collector->kind) &&
            (saved->calls >= collector->entry_threshold ||
             saved->top_backedge >= collector->backedge_threshold))
            return true;
    }
    return false;
}

/* As far as its saved counts would take it, or to the step that it had, if that is further. */
static uint32_t earned_level(const struct method *method, const em_method_record *saved)
{
    uint32_t earned = method->level;
    while (earned < emi_last_level(method) && crossed_at(method, earned, saved))
        earned++;
    const bool has_counts = saved->step && saved->calls > 0 && saved->block_count > 0;
    for (uint32_t level = earned + 1; has_counts && level <= emi_last_level(method); level++) {
        if (strcmp(saved->step, emi_step_at(method, level)->name) == 0)
            earned = level;
    }
    return earned;
}

void emi_preload_method(struct method *method, const em_method_info *info)
{
    em_manager *em = method_manager(method);
    const em_method_record *saved = emi_preload_find(em, info, &method->is_stale);
    em->stats[STAT_PROFILES_STALE] += method->is_stale;
    em->stats[STAT_PROFILES_PRELOADED] += saved != NULL;
    const uint32_t level = saved ? earned_level(method, saved) : 0;
    if (level <= method->level)
        return;
    unlock(em);
    const uint64_t now = emi_now(em);
    lock(em);
    struct history *history = emi_history(method);
    if (!history || history->request.state != REQUEST_NONE || level <= method->level ||
        method->loader->is_purged || !emi_queue_has_room(em))
        return;
    history->info = *info;
    history->request = (struct request){
        .reason = EM_JOB_PRELOADED,
        .level = level,
        .backedge = EM_NO_KEY,
        .rate = (double)larger(saved->opcodes, add_capped(saved->calls, saved->top_backedge))};
    emi_queue_add(history, now);
}
