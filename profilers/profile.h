/* A profile's layout. In its loader's arena stand this header, its keys, and a body.
 *
 * The keys are two sorted runs: the backedges, then the rest. They take 16 bits each if all fit.
 * If the keys are 0 to n - 1, as most compilers' are, only the first run is stored.
 * Counter 0 is the entry counter, and counter 1 + i is key i's. The entry and backedge counters are
 * in a slab's cell and the others in the body; striped or as an array, all are in the cell.
 * An entry-backedge profile is an edge profile with one backedge, EM_NO_KEY.
 * The body starts with whatever the profile's kind keeps: see kind.h. */
#ifndef PROFILERS_PROFILE_H
#define PROFILERS_PROFILE_H

#include "profilers/kind.h"

struct em_profile {
    struct stored_method *method;
    em_profile *next;
    struct slab *slab; /* NULL for values and traces */
    uint32_t checksum;
    uint32_t key_count;
    uint32_t backedge_count : 29;
    uint32_t is_array : 1; /* each key is its own place */
    uint32_t has_dense_keys : 1;
    uint32_t has_wide_keys : 1;
    uint16_t cell;
    uint8_t collector;
    atomic_bool is_hot;
};

static inline em_collector *profile_collector(const em_profile *profile)
{
    return &profile->method->loader->store->collectors[profile->collector];
}

static inline em_collector_kind profile_kind(const em_profile *profile)
{
    return (em_collector_kind)profile_collector(profile)->config->kind;
}

/* The method's next older profile of the same kind, or NULL. */
static inline const em_profile *profile_next_of_kind(const em_profile *profile)
{
    const em_profile *next = profile->next;
    while (next && profile_kind(next) != profile_kind(profile))
        next = next->next;
    return next;
}

static inline struct cell profile_cell(const em_profile *profile)
{
    return (struct cell){profile->slab, profile->cell};
}

/* The key at a place. Beyond the backedges, only if the keys are not dense. */
static inline uint32_t profile_key(const em_profile *profile, uint32_t index)
{
    const void *keys = profile + 1;
    return profile->has_wide_keys ? ((const uint32_t *)keys)[index]
                                  : ((const uint16_t *)keys)[index];
}

static inline size_t profile_key_bytes(uint32_t count, bool wide)
{
    return round_up(count * (wide ? sizeof(uint32_t) : sizeof(uint16_t)), 8);
}

/* A const profile has fixed keys; what is in its body still changes. */
static inline void *profile_body(const em_profile *profile)
{
    const union {
        const em_profile *fixed;
        char *bytes;
    } after = {profile + 1};
    const uint32_t stored = profile->has_dense_keys ? profile->backedge_count : profile->key_count;
    return after.bytes + profile_key_bytes(stored, profile->has_wide_keys);
}

/* The place of a key, or -1. */
int32_t emi_profile_place(const em_profile *profile, uint32_t key);

/* The reverse. */
uint32_t emi_profile_key(const em_profile *profile, uint32_t place);

/* These are for a profile that has counters. A count is over all stripes. */
em_counter *emi_profile_address(const em_profile *profile, uint32_t counter);
uint64_t emi_profile_count(const em_profile *profile, uint32_t counter);
uint64_t emi_profile_top_backedge(const em_profile *profile);

/* Writes each key's count, the backedges first and each run by rising key. Returns their end. */
em_key_count *emi_profile_list(const em_profile *profile, em_key_count *counts);

/* For qsort and bsearch, of items that start with a 32-bit key. */
int emi_compare_keys(const void *left, const void *right);

/* The sum of the entry and backedge counts: how much the method has run. */
uint64_t emi_profile_activity(const em_profile *profile);

/* Arms or disarms the entry and backedge counters, if it has any. Needs the lock. */
void emi_profile_arm(const em_profile *profile, bool armed);

#endif
