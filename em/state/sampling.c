#include "em/state/sampling.h"

#include <em/sample.h>

uint64_t em_sample_period(const em_manager *em)
{
    return em ? em->settings->sample_period : 0;
}

void em_sample(em_manager *em, em_method method, uint32_t level, uint64_t time)
{
    if (em)
        emi_samples_put(&em->samples, (struct sample){method, time, level});
}

static struct run run_of(const struct tiering *tiering, uint32_t level)
{
    const struct level_record *record = &tiering->levels[level];
    const em_profile *profile = emi_method_trigger(tiering->method, level);
    const bool is_whole = profile && counts_are_whole(profile_collector(profile));
    return (struct run){level, tiering->method->bytecode_size,
                        is_whole ? emi_profile_activity(profile) : 0, record->sampled,
                        timed_count_time(record)};
}

/* Sets each level's code against the code that the method had before it. */
static void compare_levels(struct tiering *tiering)
{
    const struct method *method = tiering->method;
    const struct step_config *steps = emi_method_steps(method);
    const uint64_t all = emi_method_counts_below(method, MAX_LEVELS);
    struct run earlier = run_of(tiering, method->first_level);
    uint64_t below = earlier.counts;
    for (uint32_t level = earlier.level + 1; level <= tiering->machine.highest; level++) {
        const struct run later = run_of(tiering, level);
        if (later.counts == 0 && later.count_time == 0)
            continue;
        emi_speeds_compare(manager_of(method)->policy.estimates, steps, earlier, later,
                           subtract_capped(all, below), &tiering->levels[level].comparison);
        below = add_capped(below, later.counts);
        earlier = steps[level].only_profiles ? earlier : later;
    }
}

void emi_sampling_count(struct tiering *tiering, const em_profile *profile, uint32_t level,
                        uint64_t time)
{
    const struct method *method = tiering->method;
    struct estimates *estimates = manager_of(method)->policy.estimates;
    if (!estimates || !counts_are_whole(profile_collector(profile)))
        return;
    struct run news = run_of(tiering, level);
    const uint64_t told = tiering->levels[level].counted;
    tiering->levels[level].counted = news.counts;
    news.counts = subtract_capped(news.counts, told);
    news.sampled = time;
    if (news.count_time == 0)
        emi_speeds_add_run(estimates, emi_method_steps(method), news);
    else if (estimates->config->policy.sample_period == 0)
        emi_estimates_add_time(estimates,
                               emi_estimate_time(estimates, emi_method_steps(method), news));
    compare_levels(tiering);
}

void emi_sampling_account(struct tiering *tiering, uint32_t level, uint64_t time)
{
    const struct method *method = tiering->method;
    const em_profile *profile =
        manager_of(method)->policy.estimates ? emi_method_trigger(method, level) : NULL;
    if (!profile)
        return;
    emi_cell_wake(profile_cell(profile));
    emi_sampling_count(tiering, profile, level, time);
}

static void take(void *context, struct sample sample)
{
    em_manager *em = context;
    struct method *method = NULL;
    if (sample.method) {
        find_method(em, sample.method, &method, NULL);
        if (!method || method->phase != PHASE_RUNNING ||
            sample.level > emi_method_last_level(method) || !emi_tiering(method)) {
            em->stats[STAT_SAMPLES_LOST]++;
            return;
        }
    }
    uint64_t *time = method ? &method->tiering->levels[sample.level].sampled
                            : &em->stats[STAT_SAMPLED_OUTSIDE_NS];
    *time = add_capped(*time, sample.time);
    em->stats[STAT_SAMPLES]++;
    em->stats[STAT_SAMPLED_NS] = add_capped(em->stats[STAT_SAMPLED_NS], sample.time);
    struct estimates *estimates = em->policy.estimates;
    if (!estimates)
        return;
    emi_estimates_add_time(estimates, (double)sample.time);
    if (!method)
        return;
    estimates->steps[em->config->chains[method->chain].first_step + sample.level].in_window +=
        (double)sample.time;
    emi_sampling_account(method->tiering, sample.level, sample.time);
}

void emi_sampling_take(em_manager *em)
{
    em->stats[STAT_SAMPLES_LOST] += emi_samples_take(&em->samples, take, em);
}

static em_status take_timing(struct method *method, uint32_t level, uint64_t counts, uint64_t time,
                             em_error *error)
{
    struct estimates *estimates = manager_of(method)->policy.estimates;
    if (level > emi_method_last_level(method))
        return FAIL(error, EM_ERROR_ARGUMENT, "the method's chain has no level %u", level);
    if (!estimates || counts == 0 || time == 0)
        return EM_OK;
    struct tiering *tiering = emi_tiering(method);
    if (!tiering)
        return FAIL_MEMORY(error);
    struct level_record *record = &tiering->levels[level];
    const bool is_first = record->timed_counts == 0;
    record->timed += (float)time;
    record->timed_counts += (float)counts;
    if (is_first)
        emi_speeds_add_run(estimates, emi_method_steps(method), run_of(tiering, level));
    emi_sampling_account(tiering, level, 0);
    compare_levels(tiering);
    return EM_OK;
}

em_status em_sample_runs(em_manager *em, em_method method, uint32_t level, uint64_t counts,
                         uint64_t time, em_error *error)
{
    REQUIRE(em && method, error);
    struct method *found = NULL;
    lock(em);
    em_status status = find_running(em, method, &found, error);
    if (status == EM_OK)
        status = take_timing(found, level, counts, time, error);
    unlock(em);
    return status;
}
