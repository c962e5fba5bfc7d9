/* A site is a small table of values and counts, and a count of misses.
 *
 * A slot's count is exact from the moment its value entered. Whatever leaves the table goes to
 * "other", so shares are always of all samples.
 *
 * A slot that holds another loader's value is on that loader's list, so an unload finds it without
 * a search. Such slots change only under the store's lock, which is taken after the site's flag. */
#ifndef PROFILERS_KINDS_VALUE_SITE_H
#define PROFILERS_KINDS_VALUE_SITE_H

#include "profilers/profile.h"

#include <em/value.h>

#define LOAD(place) atomic_load_explicit(&(place), memory_order_relaxed)
#define STORE(place, value) atomic_store_explicit(&(place), (value), memory_order_relaxed)

/* The value of a slot that has been emptied. As a sample, it counts as "other". */
#define EMPTY UINTPTR_MAX

struct slot {
    _Atomic uintptr_t value;
    _Atomic uint64_t count; /* 0 if the slot is empty */
};

/* One for each slot, after them all, so that the slots share cache lines. */
struct tie {
    struct link in_loader;
    _Atomic(struct stored_loader *) loader;
    em_value_site *site;
};

struct em_value_site {
    uint8_t size;
    uint8_t strategy;
    bool is_atomic;
    atomic_bool is_busy;
    _Atomic uint64_t misses;
    _Atomic uint64_t evicted;
    _Atomic uint64_t reviewed_at; /* in misses; or in samples, for TNV_DIVIDED */
    _Atomic uint64_t review_due;  /* in misses */
    const em_profile *profile;
    struct slot slots[];
};

static inline struct tie *ties_of(em_value_site *site)
{
    return (void *)(site->slots + site->size);
}

static inline void empty_slot(em_value_site *site, size_t slot)
{
    atomic_fetch_add(&site->evicted, atomic_exchange(&site->slots[slot].count, 0));
    STORE(site->slots[slot].value, EMPTY);
}

static inline void untie(struct tie *tie)
{
    list_remove(&tie->in_loader);
    STORE(tie->loader, NULL);
}

#endif
