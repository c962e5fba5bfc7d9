#include "profilers/collector.h"

#include "port/error.h"
#include "profilers/profile.h"
#include "profilers/trace.h"
#include "profilers/value.h"

static void for_each_profile(const em_collector *collector, void (*change)(em_profile *profile))
{
    FOR_EACH_LINK (link, &collector->store->all_loaders) {
        const struct loader *loader = ITEM_OF(link, struct loader, in_store);
        for (const struct method *method = loader->methods; method; method = method->next) {
            for (em_profile *profile = method->profiles; profile; profile = profile->next) {
                if (profile->collector == collector->index)
                    change(profile);
            }
        }
    }
}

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
}

static void decay(em_profile *profile)
{
    if (!profile->is_hot)
        reduce(profile, 2);
}

void emi_collector_decay(const em_collector *collector)
{
    for_each_profile(collector, decay);
}

static void reset(em_profile *profile)
{
    if (profile->slab) {
        reduce(profile, 1);
    } else if (profile_kind(profile) == EM_COLLECTOR_VALUE) {
        emi_values_reset(profile);
    } else {
        for (const em_trace *trace = emi_traces(profile); trace; trace = trace->next)
            emi_trace_take(trace);
    }
}

em_status em_collector_reset(em_collector *collector, em_error *error)
{
    REQUIRE(collector, error);
    mutex_lock(&collector->store->lock);
    collector->has_gaps = true;
    for_each_profile(collector, reset);
    mutex_unlock(&collector->store->lock);
    return EM_OK;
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
                                     .backedge_threshold = config->backedge_threshold};
    return FILL_SIZED(info, &known, em_collector_info, backedge_threshold, error);
}
