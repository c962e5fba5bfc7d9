/* Value profiles: a site for each key. */
#include "profilers/kinds/value.h"

#include "port/error.h"
#include "port/number.h"
#include "profilers/kinds/kinds.h"
#include "profilers/kinds/value_site.h"

#include <inttypes.h>

static size_t table_size(const struct collector_config *config)
{
    return config->steady_size + (config->algorithm == VALUES_DIVIDED ? config->clear_size : 0);
}

static size_t site_bytes(const struct collector_config *config)
{
    return sizeof(em_value_site) + table_size(config) * (sizeof(struct slot) + sizeof(struct tie));
}

static em_value_site *site_at(const em_profile *profile, uint32_t place)
{
    const size_t bytes = site_bytes(profile_collector(profile)->config);
    return (void *)((char *)profile_body(profile) + place * bytes);
}

static void init(const em_profile *profile)
{
    const struct collector_config *config = profile_collector(profile)->config;
    for (uint32_t place = 0; place < profile->key_count; place++) {
        em_value_site *site = site_at(profile, place);
        site->size = (uint8_t)table_size(config);
        site->strategy = (uint8_t)config->strategy;
        site->is_atomic = config->mode != EM_COUNTERS_PLAIN;
        site->profile = profile;
        for (struct tie *tie = ties_of(site); tie < ties_of(site) + site->size; tie++) {
            STORE(site->slots[tie - ties_of(site)].value, EMPTY);
            list_init(&tie->in_loader);
            tie->site = site;
        }
    }
}

/* Moves the counts of this loader's values to "other", in every other loader's sites. */
static void evict(struct stored_loader *loader)
{
    for (struct link *link = NULL; (link = list_pop(&loader->values));) {
        struct tie *tie = ITEM_OF(link, struct tie, in_loader);
        empty_slot(tie->site, (size_t)(tie - ties_of(tie->site)));
        STORE(tie->site->review_due, 0);
        untie(tie);
    }
}

static void detach(const em_profile *profile)
{
    for (uint32_t place = 0; place < profile->key_count; place++) {
        em_value_site *site = site_at(profile, place);
        for (size_t slot = 0; slot < site->size; slot++)
            untie(&ties_of(site)[slot]);
    }
}

static void reset(const em_profile *profile)
{
    for (uint32_t place = 0; place < profile->key_count; place++) {
        em_value_site *site = site_at(profile, place);
        for (size_t slot = 0; slot < site->size; slot++)
            empty_slot(site, slot);
        site->misses = site->evicted = site->reviewed_at = site->review_due = 0;
    }
}

void emi_values_read(const em_profile *profile, uint32_t place, em_values *values,
                     struct stored_loader *loaders[EM_MAX_VALUES])
{
    em_value_site *site = site_at(profile, place);
    *values = (em_values){.other = add_capped(LOAD(site->misses), LOAD(site->evicted))};
    values->total = values->other;
    struct stored_loader *owners[EM_MAX_VALUES];
    loaders = loaders ? loaders : owners;
    for (size_t slot = 0; slot < site->size; slot++) {
        const uint64_t count = atomic_load(&site->slots[slot].count);
        const uintptr_t value = LOAD(site->slots[slot].value);
        values->total = add_capped(values->total, count);
        /* A hit that races with an eviction can leave a count in the emptied slot. */
        if (count == 0 || value == EMPTY) {
            values->other = add_capped(values->other, count);
            continue;
        }
        uint32_t at = values->count++;
        for (; at > 0 && values->top[at - 1].count < count; at--) {
            values->top[at] = values->top[at - 1];
            loaders[at] = loaders[at - 1];
        }
        values->top[at] = (em_value_count){value, count};
        loaders[at] = LOAD(ties_of(site)[slot].loader);
    }
}

em_value_site *em_value_site_find(const em_profile *profile, uint32_t key)
{
    if (!profile || profile_kind(profile) != EM_COLLECTOR_VALUE)
        return NULL;
    const int32_t place = emi_profile_place(profile, key);
    return place >= 0 ? site_at(profile, (uint32_t)place) : NULL;
}

em_status em_value_read(const em_profile *profile, uint32_t key, em_values *values, em_error *error)
{
    REQUIRE(values && profile && profile_kind(profile) == EM_COLLECTOR_VALUE, error);
    const int32_t place = emi_profile_place(profile, key);
    if (place < 0)
        return FAIL(error, EM_ERROR_NOT_FOUND, "the profile has no site with key %" PRIu32, key);
    struct mutex *lock = &profile_collector(profile)->store->lock;
    mutex_lock(lock);
    emi_values_read(profile, (uint32_t)place, values, NULL);
    mutex_unlock(lock);
    return EM_OK;
}

static const char *name_value(const em_host *host, struct reading *reading, uintptr_t value)
{
    const char *name = host->value_name ? host->value_name(host->context, value) : NULL;
    char *number = name ? NULL : reading_take(reading, 24, 1);
    if (number)
        snprintf(number, 24, "%" PRIuPTR, value);
    return name ? name : number;
}

static void read_sites(const em_profile *newest, struct reading *reading)
{
    struct store *store = profile_collector(newest)->store;
    em_site_record *sites = reading_take(reading, newest->key_count, sizeof *sites);
    reading->record.sites = sites;
    for (uint32_t place = 0; sites && place < newest->key_count; place++) {
        em_values values;
        mutex_lock(&store->lock);
        emi_values_read(newest, place, &values, NULL);
        mutex_unlock(&store->lock);
        em_named_count *named = reading_take(reading, values.count, sizeof *named);
        for (uint32_t i = 0; named && i < values.count; i++)
            named[i] = (em_named_count){name_value(&store->host, reading, values.top[i].value),
                                        values.top[i].count};
        if (values.total > 0)
            sites[reading->record.site_count++] =
                (em_site_record){emi_profile_key(newest, place), values.count, named, values.other};
    }
}

const struct kind emi_value_kind = {.takes_keys = true,
                                    .key_bytes = site_bytes,
                                    .init = init,
                                    .reset = reset,
                                    .detach = detach,
                                    .forget = evict,
                                    .read = read_sites};
