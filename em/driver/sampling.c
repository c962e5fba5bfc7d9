#include "em/driver/sampling.h"

#include "em/policy/estimates.h"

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

void emi_sampling_count(struct tiering *tiering, const em_profile *profile, uint32_t level,
                        uint64_t time)
{
    const struct method *method = tiering->method;
    struct estimates *estimates = manager_of(method)->policy.estimates;
    /* Time beside counts that leave some of it out would make each count seem dear. */
    const em_collector *collector = profile_collector(profile);
    if (!estimates || collector->has_gaps || collector->config->half_life)
        return;
    struct level_record *record = &tiering->levels[level];
    const struct level_record *first = &tiering->levels[method->first_level];
    const uint64_t counts = emi_profile_activity(profile);
    emi_estimates_add_run(
        estimates, emi_method_steps(method),
        (struct run){level, method->bytecode_size, subtract_capped(counts, record->counted), time},
        (struct run){method->first_level, method->bytecode_size, first->counted, first->sampled});
    record->counted = counts;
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
    if (em->policy.estimates)
        emi_estimates_add_sample(em->policy.estimates, sample.time);
    if (method)
        emi_sampling_account(method->tiering, sample.level, sample.time);
}

void emi_sampling_take(em_manager *em)
{
    em->stats[STAT_SAMPLES_LOST] += emi_samples_take(&em->samples, take, em);
}
