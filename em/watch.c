#include "em/watch.h"

#include "profilers/profile.h"

/* A loop that the step cannot enter must not be compiled for ever. */
enum {
    MAX_OSR_JOBS = 16
};

enum {
    EAGER_DIVISOR = 16
};

enum watch_mode {
    WATCH_NOTHING,
    WATCH_LOOPS, /* its code has been replaced, but frames may still run it */
    WATCH_ALL
};

struct watch {
    struct watch *next;
    const em_profile *profile;
    enum watch_mode mode;
    uint64_t bases[]; /* the entry and backedge counts when it began */
};

static struct watch *find(const em_profile *profile)
{
    const struct history *history = profile->method->history;
    struct watch *watch = history ? history->watches : NULL;
    while (watch && watch->profile != profile)
        watch = watch->next;
    return watch;
}

static struct thresholds scale(struct thresholds thresholds, uint64_t factor)
{
    return (struct thresholds){smaller(multiply_capped(thresholds.entry, factor), NEVER),
                               smaller(multiply_capped(thresholds.backedge, factor), NEVER)};
}

struct thresholds emi_thresholds(const em_collector *collector, uint32_t queue_length)
{
    const uint64_t step = manager_of(collector->store)->policy->load_factor;
    const struct collector_config *config = collector->config;
    return scale((struct thresholds){config->entry_threshold, config->backedge_threshold},
                 step ? 1 + queue_length / step : 1);
}

static uint64_t part_of(uint64_t threshold)
{
    return threshold >= NEVER ? NEVER : (threshold - 1) / EAGER_DIVISOR + 1;
}

static uint64_t count_since(const em_profile *profile, struct watch *watch, uint32_t counter)
{
    const uint64_t count = emi_profile_count(profile, counter);
    if (!watch)
        return count;
    /* The collector was reset, or a racing thread stored an older count. */
    watch->bases[counter] = smaller(watch->bases[counter], count);
    return count - watch->bases[counter];
}

struct progress emi_progress(const em_profile *profile, struct thresholds thresholds)
{
    struct watch *watch = find(profile);
    const struct history *history = profile->method->history;
    struct progress progress = {thresholds, count_since(profile, watch, 0), 0, EM_NO_KEY};
    if (watch && watch->mode == WATCH_LOOPS)
        progress.thresholds.entry = UINT64_MAX;
    else if (watch)
        progress.thresholds =
            scale(thresholds, UINT64_C(1) << (history->failures + history->invalidations));
    else if (history && !list_is_empty(&history->in_eager))
        progress.thresholds =
            (struct thresholds){part_of(thresholds.entry), part_of(thresholds.backedge)};
    for (uint32_t i = 0; i < profile->backedge_count; i++) {
        const uint64_t count = count_since(profile, watch, 1 + i);
        if (count > progress.top_backedge) {
            progress.top_backedge = count;
            progress.backedge = profile_key(profile, i);
        }
    }
    return progress;
}

bool emi_is_watched(const em_profile *profile)
{
    const struct watch *watch = find(profile);
    return !watch || watch->mode != WATCH_NOTHING;
}

static void set_mode(struct watch *watch, enum watch_mode mode)
{
    const em_profile *profile = watch->profile;
    if (mode == watch->mode)
        return;
    watch->mode = mode;
    for (uint32_t i = 0; i <= profile->backedge_count; i++)
        watch->bases[i] = emi_profile_count(profile, i);
    emi_profile_arm(profile, mode != WATCH_NOTHING);
    emi_cell_arm(profile_cell(profile), 0, 1, mode == WATCH_ALL);
}

bool emi_watch_end(struct history *history, const em_profile *profile)
{
    struct watch *watch = find(profile);
    if (!watch) {
        watch = emi_arena_take(&history->method->loader->arena,
                               sizeof *watch + (1U + profile->backedge_count) * sizeof(uint64_t));
        if (!watch)
            return false;
        *watch = (struct watch){history->watches, profile, WATCH_ALL};
        history->watches = watch;
    }
    set_mode(watch, WATCH_NOTHING);
    return true;
}

uint32_t emi_loop_level(const struct history *history)
{
    const struct method *method = history->method;
    const em_step *step =
        emi_step_if_open(method_manager(method), emi_step_at(method, method->level));
    if (step && step->osr)
        return history->osr_jobs < MAX_OSR_JOBS ? method->level : NO_LEVEL;
    return history->has_given_up ? NO_LEVEL : emi_next_level(method, method->level);
}

static enum watch_mode wanted_mode(const struct history *history, const em_profile *profile)
{
    const struct method *method = history->method;
    const uint32_t level = emi_level_of(method, profile_collector(profile));
    if (level < method->level)
        return emi_loop_level(history) != NO_LEVEL ? WATCH_LOOPS : WATCH_NOTHING;
    if (level > method->level || history->has_given_up || emi_next_level(method, level) == NO_LEVEL)
        return WATCH_NOTHING;
    return WATCH_ALL;
}

/* A profile that has never been hot needs a watch too, unless its one report is due already. */
static bool must_back_off(const struct history *history, const em_profile *profile)
{
    if (history->failures + history->invalidations == 0 || find(profile))
        return false;
    const struct progress progress =
        emi_progress(profile, emi_thresholds(profile_collector(profile), 0));
    return !is_hot(&progress);
}

bool emi_watch_again(struct history *history)
{
    if (history->method->loader->is_purged)
        return false;
    bool can_promote = false;
    for (const em_profile *profile = history->method->profiles; profile; profile = profile->next) {
        if (!kind_can_be_hot(profile_kind(profile)))
            continue;
        const enum watch_mode mode = wanted_mode(history, profile);
        if (mode == WATCH_ALL && must_back_off(history, profile))
            emi_watch_end(history, profile);
        struct watch *watch = find(profile);
        if (watch)
            set_mode(watch, mode);
        can_promote |=
            mode == WATCH_ALL && profile_collector(profile)->counting != EM_COUNTING_DISABLED;
    }
    return can_promote;
}

uint32_t emi_watch_or_climb(struct history *history)
{
    const struct method *method = history->method;
    const bool is_first_code = history->installed == level_bit(method->level);
    if (emi_watch_again(history) || history->has_given_up || is_first_code)
        return NO_LEVEL;
    return emi_next_level(method, method->level);
}
