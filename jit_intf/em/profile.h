/* Collectors, profiles and counters.
 *
 * A collector lives as long as its EM. A profile, and the address of each of its counters, stays
 * valid and fixed until the method's loader is released.
 *
 *   kind            keys                               becomes hot
 *   edge            the compiler's edges               yes
 *   entry-backedge  none: see em_profile_backedges     yes
 *   block           the compiler's block ids           no
 *   value           sites: see <em/value.h>            no
 *   trace           none: see <em/trace.h>             no
 */
#ifndef EM_PROFILE_H
#define EM_PROFILE_H

#include <em/base.h>
#include <stdio.h>

EM_BEGIN_DECLS

/* The most keys that one profile can have. */
#define EM_MAX_KEYS 1048576

typedef uint64_t em_counter;

/* How running code must add to a collector's counters. */
typedef enum em_counter_mode {
    EM_COUNTERS_PLAIN,  /* load, add, store: the cheapest, but racing threads lose counts */
    EM_COUNTERS_ATOMIC, /* an atomic add */
    EM_COUNTERS_STRIPED /* an atomic add to counter[(thread % stripes) * stride] */
} em_counter_mode;

typedef enum em_counting {
    EM_COUNTING_CONTINUOUS,
    EM_COUNTING_PERIODIC, /* in short windows */
    EM_COUNTING_DISABLED
} em_counting;

typedef struct em_collector_info {
    size_t size;
    const char *name;
    em_collector_kind kind;
    em_counter_mode mode;
    em_counting counting;
    bool sync; /* running code calls em_profile_reached at a threshold */
    uint64_t entry_threshold;
    uint64_t backedge_threshold;
    /* The policy weighs time, and no profile or report is configured. So a host that takes no
     * snapshots may count for part of the time, and add an estimate for the rest. */
    bool may_estimate;
} em_collector_info;

/* The collector of this name in the configuration, or NULL. */
em_collector *em_collector_find(em_manager *em, const char *name);

em_status em_collector_describe(const em_collector *collector, em_collector_info *info,
                                em_error *error);

/* Whether code should count at this moment. It takes no lock. */
bool em_collector_is_counting(const em_collector *collector);

/* Queues a work order that changes the mode, and calls the host's `counting_changed` if counting
 * starts or stops. */
em_status em_collector_set_counting(em_collector *collector, em_counting counting, em_error *error);

/* Sets all the collector's counts to zero. */
em_status em_collector_reset(em_collector *collector, em_error *error);

typedef struct em_profile_spec {
    size_t size;
    /* Distinct, in any order. NULL stands for 0 to key_count - 1, with any backedges first, and
     * makes the counters one array: key k's is em_profile_counter(profile, 0) + k. */
    const uint32_t *keys;
    /* For an edge profile: not zero where keys[i] is a backedge. NULL makes every key one. */
    const uint8_t *backedges;
    uint32_t key_count;
    uint32_t checksum;
} em_profile_spec;

/* Makes a profile, at zero, for a method that has been started. `spec` is copied; NULL means no
 * keys. If there is one already, the status is EM_ERROR_EXISTS and `profile` gets that one; but
 * if its checksum or number of keys differs, the status is EM_ERROR_STALE. */
em_status em_profile_create(em_collector *collector, em_method method, const em_profile_spec *spec,
                            em_profile **profile, em_error *error);

/* The method's profile, or NULL. It takes no lock. */
em_profile *em_profile_find(const em_collector *collector, em_method method);

/* The address of the entry counter, of a key's counter, and of an entry-backedge profile's one
 * counter for all loops. NULL if the profile has no such counter. They take no lock. */
em_counter *em_profile_entries(const em_profile *profile);
em_counter *em_profile_counter(const em_profile *profile, uint32_t key);
em_counter *em_profile_backedges(const em_profile *profile);

/* What it takes to add to a profile's counters. It never changes. */
typedef struct em_counter_layout {
    em_counter_mode mode;
    uint32_t stripes; /* a power of two; 1 unless striped */
    uint32_t stride;  /* counters from one stripe to the next */
} em_counter_layout;

em_counter_layout em_profile_layout(const em_profile *profile);

/* Adds to a counter as its layout asks; compiled code does the same inline. `thread` is any small
 * number that differs between threads. Returns the new count, which is that of one stripe.
 * The library also exports it under this name, for languages that do not read C headers. */
static inline uint64_t em_count(em_counter *counter, uint64_t amount, em_counter_layout layout,
                                uint32_t thread)
{
    if (layout.mode == EM_COUNTERS_PLAIN) {
        const uint64_t count = __atomic_load_n(counter, __ATOMIC_RELAXED) + amount;
        __atomic_store_n(counter, count, __ATOMIC_RELAXED);
        return count;
    }
    counter += (size_t)(thread & (layout.stripes - 1)) * layout.stride;
    return __atomic_add_fetch(counter, amount, __ATOMIC_RELAXED);
}

/* Checks this profile now, as a scan would. Under a SYNC collector, running code calls it each time
 * a count reaches a multiple of its threshold; `backedge` is the key of the loop that it is in, or
 * EM_NO_KEY. The compile is queued, and the call does not wait for it. */
em_status em_profile_reached(em_profile *profile, uint32_t backedge, em_error *error);

/* The next entry count at which that call is due; UINT64_MAX if it never is, and for NULL. */
uint64_t em_profile_due(const em_profile *profile);

typedef struct em_profile_info {
    size_t size;
    em_method method;
    uint32_t checksum;
    uint32_t counter_count; /* without the entry counter */
    bool hot;
    uint64_t entries;
    uint64_t top_backedge; /* the highest backedge count */
    uint64_t total;        /* the sum of all counters, the entry counter too */
} em_profile_info;

em_status em_profile_describe(const em_profile *profile, em_profile_info *info, em_error *error);

/* Writes one line: name, hot or cold, entries, counters, highest backedge count and total cost. */
em_status em_profile_dump(const em_profile *profile, FILE *out, em_error *error);

/* Gives a block profile the compiler's schedule and code listings, for the block report. They are
 * copied, and replace earlier ones; either may be NULL. */
em_status em_profile_attach(em_profile *profile, const char *schedule, const char *code,
                            em_error *error);

EM_END_DECLS

#endif
