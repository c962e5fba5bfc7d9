#include "profilers/collector.h"

#include "port/error.h"
#include "profilers/profile.h"

/* Takes away a part of each count, and loses no atomic add that comes meanwhile. */
static void reduce(const em_profile *profile, uint64_t divisor)
{
    for (uint32_t i = 0; i <= profile->key_count; i++) {
        em_counter *counter = emi_profile_address(profile, i);
        for (size_t stripe = 0; stripe < profile->slab->stripes; stripe++) {
            em_counter *part = counter + stripe * profile->slab->stride;
            uint64_t count = __atomic_load_n(part, __ATOMIC_RELAXED);
            while (count >= divisor &&
                   !__atomic_compare_exchange_n(part, &count, count - count / divisor, true,
                                                __ATOMIC_RELAXED, __ATOMIC_RELAXED))
                continue;
        }
    }
    emi_cell_wake(profile_cell(profile));
}

void emi_profile_decay(const em_profile *profile)
{
    if (!profile->is_hot)
        reduce(profile, 2);
}

void emi_profile_reset(const em_profile *profile)
{
    const struct kind *kind = profile_collector(profile)->kind;
    if (kind->has_counters)
        reduce(profile, 1);
    if (kind->reset)
        kind->reset(profile);
}

bool em_collector_is_counting(const em_collector *collector)
{
    return collector && collector->is_counting;
}

em_status em_collector_describe(const em_collector *collector, em_collector_info *info,
                                em_error *error)
{
    REQUIRE(collector && info, error);
    const struct collector_config *config = collector->config;
    const em_collector_info known = {.name = config->name,
                                     .kind = (em_collector_kind)config->kind,
                                     .mode = (em_counter_mode)config->mode,
                                     .counting = collector->counting,
                                     .sync = config->sync,
                                     .entry_threshold = config->entry_threshold,
                                     .backedge_threshold = config->backedge_threshold,
                                     .may_estimate = collector->may_estimate};
    return FILL_SIZED(info, &known, em_collector_info, backedge_threshold, error);
}
