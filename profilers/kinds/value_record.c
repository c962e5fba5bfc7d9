/* Counting a value at a site. A miss costs one increment until a review is due:
 *   - TNV_FIRST_N replaces the weakest slot once the misses since the last review match its count.
 *     Reviews grow rarer as samples add up, and are jittered, so no rhythm hides a value.
 *   - TNV_DIVIDED clears the weakest slots, its clear part, every vpClearInterval samples. */
#include "port/number.h"
#include "profilers/kinds/value_site.h"

static inline void increment(const em_value_site *site, _Atomic uint64_t *count)
{
    if (site->is_atomic)
        atomic_fetch_add_explicit(count, 1, memory_order_relaxed);
    else
        STORE(*count, LOAD(*count) + 1);
}

static inline bool count_hit(em_value_site *site, uintptr_t value)
{
    for (struct slot *slot = site->slots; slot < site->slots + site->size; slot++) {
        if (LOAD(slot->value) == value && LOAD(slot->count) > 0) {
            increment(site, &slot->count);
            return true;
        }
    }
    return false;
}

/* Counts the sample, unless it has a claim to a slot. */
static inline bool count_sample(em_value_site *site, uintptr_t value)
{
    if (count_hit(site, value))
        return true;
    if (LOAD(site->misses) >= LOAD(site->review_due) || value == EMPTY)
        return false;
    increment(site, &site->misses);
    return true;
}

static uint64_t total_of(const em_value_site *site)
{
    uint64_t total = add_capped(LOAD(site->misses), LOAD(site->evicted));
    for (size_t slot = 0; slot < site->size; slot++)
        total = add_capped(total, LOAD(site->slots[slot].count));
    return total;
}

/* The slot with the lowest count, apart from those whose bits are in `skipped`. */
static size_t weakest(const em_value_site *site, uint32_t skipped)
{
    size_t found = 0;
    uint64_t lowest = UINT64_MAX;
    for (size_t slot = 0; slot < site->size; slot++) {
        if (!(skipped >> slot & 1) && LOAD(site->slots[slot].count) < lowest) {
            lowest = LOAD(site->slots[slot].count);
            found = slot;
        }
    }
    return found;
}

static void review_first_n(em_value_site *site)
{
    const size_t slot = weakest(site, 0);
    const uint64_t misses = LOAD(site->misses);
    if (subtract_capped(misses + 1, LOAD(site->reviewed_at)) >= LOAD(site->slots[slot].count))
        empty_slot(site, slot);
    const uint64_t total = total_of(site);
    const uint64_t jitter = total * UINT64_C(0x9E3779B97F4A7C15) >> 62;
    STORE(site->reviewed_at, misses);
    STORE(site->review_due,
          misses + larger(LOAD(site->slots[slot].count), total / 64) + 2 + jitter);
}

static void review_divided(em_value_site *site, const struct collector_config *config)
{
    const uint64_t total = total_of(site);
    const uint64_t since = subtract_capped(total, LOAD(site->reviewed_at));
    if (since < config->clear_interval) {
        /* Hits bring the clear nearer too, so look again well before it could be due. */
        STORE(site->review_due, LOAD(site->misses) + (config->clear_interval - since) / 16);
        return;
    }
    uint32_t cleared = 0;
    for (uint64_t i = 0; i < config->clear_size; i++) {
        const size_t slot = weakest(site, cleared);
        empty_slot(site, slot);
        cleared |= 1U << slot;
    }
    STORE(site->reviewed_at, total);
}

/* Returns false if the value's loader is unknown, and so could go unnoticed. */
static bool fill_slot(em_value_site *site, size_t slot, uintptr_t value, em_loader handle)
{
    const struct stored_loader *own = site->profile->method->loader;
    struct store *store = own->store;
    struct tie *tie = &ties_of(site)[slot];
    const bool is_foreign = handle && handle != own->handle;
    const bool needs_lock = is_foreign || LOAD(tie->loader);
    struct stored_loader *loader = NULL;
    if (needs_lock) {
        mutex_lock(&store->lock);
        empty_slot(site, slot);
        untie(tie);
        if (is_foreign && emi_loader_find(store, handle, &loader, NULL) == EM_OK)
            list_append(&loader->values, &tie->in_loader);
        STORE(tie->loader, loader);
    }
    if (loader || !is_foreign) {
        STORE(site->slots[slot].value, value);
        atomic_fetch_add(&site->evicted, atomic_exchange(&site->slots[slot].count, 1));
    }
    if (needs_lock)
        mutex_unlock(&store->lock);
    return loader || !is_foreign;
}

static void insert(em_value_site *site, uintptr_t value, em_loader loader)
{
    const struct collector_config *config = profile_collector(site->profile)->config;
    if (LOAD(site->slots[weakest(site, 0)].count) > 0) {
        if (config->algorithm == VALUES_DIVIDED)
            review_divided(site, config);
        else
            review_first_n(site);
    }
    const size_t slot = weakest(site, 0);
    if (LOAD(site->slots[slot].count) > 0 || !fill_slot(site, slot, value, loader))
        increment(site, &site->misses);
}

/* Under the FLAGGED strategies a busy site is not waited for, and the sample counts as "other". */
static bool enter(em_value_site *site)
{
    while (site->strategy != UPDATE_UNSAFE &&
           atomic_exchange_explicit(&site->is_busy, true, memory_order_acquire)) {
        if (site->strategy == UPDATE_FLAGGED_ALL || site->strategy == UPDATE_FLAGGED_INSERT) {
            atomic_fetch_add(&site->evicted, 1);
            return false;
        }
        emi_thread_yield();
    }
    return true;
}

static void leave(em_value_site *site)
{
    atomic_store_explicit(&site->is_busy, false, memory_order_release);
}

__attribute__((noinline)) static void record_new(em_value_site *site, uintptr_t value)
{
    if (value == EMPTY) {
        site->evicted++;
        return;
    }
    const em_host *host = &site->profile->method->loader->store->host;
    em_loader loader = host->value_loader ? host->value_loader(host->context, value) : NULL;
    if (!enter(site))
        return;
    if (!count_hit(site, value))
        insert(site, value, loader);
    leave(site);
}

__attribute__((noinline)) static void record_guarded(em_value_site *site, uintptr_t value)
{
    if (!enter(site))
        return;
    const bool counted = count_sample(site, value);
    leave(site);
    if (!counted)
        record_new(site, value);
}

static bool guards_every_sample(const em_value_site *site)
{
    return site->strategy == UPDATE_LOCKED || site->strategy == UPDATE_FLAGGED_ALL;
}

em_value_count *em_value_site_first(em_value_site *site)
{
    _Static_assert(offsetof(struct slot, count) == offsetof(em_value_count, count),
                   "hosts see a slot as an em_value_count");
    return site && !site->is_atomic && !guards_every_sample(site) ? (void *)site->slots : NULL;
}

void em_value_record(em_value_site *site, uintptr_t value)
{
    if (!site)
        return;
    if (guards_every_sample(site))
        record_guarded(site, value);
    else if (!count_sample(site, value))
        record_new(site, value);
}
