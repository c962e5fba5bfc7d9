/* Reading a profile: from keys to counters, and from counters to counts. */
#include "profilers/profile.h"

#include "port/error.h"
#include "port/file.h"
#include "port/number.h"

#include <em/report.h>
#include <inttypes.h>

/* The first place from `low` whose key, less `slope` times the place, is not below `key`. */
static uint32_t search(const em_profile *profile, uint32_t low, uint32_t high, uint32_t key,
                       uint32_t slope)
{
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (profile_key(profile, middle) - slope * middle < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int32_t emi_profile_place(const em_profile *profile, uint32_t key)
{
    const uint32_t backedges = profile->backedge_count;
    const uint32_t before = search(profile, 0, backedges, key, 0);
    if (before < backedges && profile_key(profile, before) == key)
        return (int32_t)before;
    if (profile->has_dense_keys)
        return key < profile->key_count ? (int32_t)(backedges + key - before) : -1;
    const uint32_t place = search(profile, backedges, profile->key_count, key, 0);
    return place < profile->key_count && profile_key(profile, place) == key ? (int32_t)place : -1;
}

uint32_t emi_profile_key(const em_profile *profile, uint32_t place)
{
    const uint32_t backedges = profile->backedge_count;
    if (place < backedges || !profile->has_dense_keys)
        return profile_key(profile, place);
    /* A backedge's key less its place is the number of other keys below it. */
    const uint32_t rank = place - backedges;
    return rank + search(profile, 0, backedges, rank + 1, 1);
}

em_counter *emi_profile_address(const em_profile *profile, uint32_t counter)
{
    if (counter <= profile->backedge_count || profile->is_array || profile->slab->stripes > 1)
        return cell_counters(profile_cell(profile)) + counter;
    em_counter *rest =
        (void *)((char *)profile_body(profile) + profile_collector(profile)->kind->fixed_bytes);
    return rest + (counter - 1 - profile->backedge_count);
}

uint64_t emi_profile_count(const em_profile *profile, uint32_t counter)
{
    return emi_slab_read(profile->slab, emi_profile_address(profile, counter));
}

uint64_t emi_profile_top_backedge(const em_profile *profile)
{
    uint64_t top = 0;
    for (uint32_t i = 1; i <= profile->backedge_count; i++)
        top = larger(top, emi_profile_count(profile, i));
    return top;
}

em_key_count *emi_profile_list(const em_profile *profile, em_key_count *counts)
{
    for (uint32_t i = 0; i < profile->key_count; i++)
        *counts++ = (em_key_count){emi_profile_key(profile, i), i < profile->backedge_count,
                                   emi_profile_count(profile, 1 + i)};
    return counts;
}

int emi_compare_keys(const void *left, const void *right)
{
    return compare_numbers(*(const uint32_t *)left, *(const uint32_t *)right);
}

static uint64_t sum_through(const em_profile *profile, uint32_t last)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i <= last; i++)
        sum = add_capped(sum, emi_profile_count(profile, i));
    return sum;
}

uint64_t emi_profile_activity(const em_profile *profile)
{
    return sum_through(profile, profile->backedge_count);
}

void emi_profile_arm(const em_profile *profile, bool armed)
{
    if (kind_can_be_hot(profile_kind(profile)))
        emi_cell_arm(profile_cell(profile), 0, 1U + profile->backedge_count, armed);
}

em_profile *em_profile_find(const em_collector *collector, em_method method)
{
    return collector ? index_get(&collector->store->methods, method, 1 + collector->index) : NULL;
}

em_counter *em_profile_entries(const em_profile *profile)
{
    return profile && profile->slab ? emi_profile_address(profile, 0) : NULL;
}

em_counter *em_profile_counter(const em_profile *profile, uint32_t key)
{
    const int32_t place = profile && profile->slab ? emi_profile_place(profile, key) : -1;
    return place >= 0 ? emi_profile_address(profile, 1 + (uint32_t)place) : NULL;
}

em_counter *em_profile_backedges(const em_profile *profile)
{
    return em_profile_counter(profile, EM_NO_KEY);
}

em_counter_layout em_profile_layout(const em_profile *profile)
{
    if (!profile)
        return (em_counter_layout){EM_COUNTERS_PLAIN, 1, 0};
    const em_collector *collector = profile_collector(profile);
    return (em_counter_layout){(em_counter_mode)collector->config->mode, collector->slabs.stripes,
                               profile->slab ? profile->slab->stride
                                             : emi_slabs_stride(&collector->slabs)};
}

em_status em_profile_describe(const em_profile *profile, em_profile_info *info, em_error *error)
{
    REQUIRE(profile && info, error);
    em_profile_info known = {.method = profile->method->handle,
                             .checksum = profile->checksum,
                             .counter_count = profile->key_count,
                             .hot = profile->is_hot};
    if (profile->slab) {
        known.entries = emi_profile_count(profile, 0);
        known.top_backedge = emi_profile_top_backedge(profile);
        known.total = sum_through(profile, profile->key_count);
    }
    return FILL_SIZED(info, &known, em_profile_info, total, error);
}

em_status em_profile_dump(const em_profile *profile, FILE *out, em_error *error)
{
    REQUIRE(out, error);
    em_profile_info info = {.size = sizeof info};
    TRY(em_profile_describe(profile, &info, error));
    const em_method_info method = emi_describe(profile->method->loader->store, info.method);
    char name[EM_MESSAGE_SIZE];
    char printable[EM_MESSAGE_SIZE];
    snprintf(name, sizeof name, METHOD_FORMAT, METHOD_NAME(method));
    em_printable(name, printable, sizeof printable);
    fprintf(out,
            "%s %s entries=%" PRIu64 " counters=%" PRIu32 " top_backedge=%" PRIu64 " total=%" PRIu64
            "\n",
            printable, info.hot ? "hot" : "cold", info.entries, info.counter_count,
            info.top_backedge, info.total);
    return emi_file_flush(out, "the dump", error);
}
