#include "profilers/slab.h"

#include "port/number.h"

enum {
    SLAB_COUNTERS = 2048,
    STRIPE_COUNTERS = 512,
    EXACT_SIZES = 8,
    LARGEST_SHARED = 512 /* a larger cell has a slab to itself */
};

void emi_slabs_init(struct slab_set *set, struct heap *heap, uint32_t stripes)
{
    *set = (struct slab_set){.heap = heap, .scan = emi_scan_choose(), .stripes = stripes};
    list_init(&set->slabs);
    for (size_t i = 0; i < CELL_CLASSES; i++)
        list_init(&set->with_room[i]);
}

uint32_t emi_slabs_stride(const struct slab_set *set)
{
    return set->stripes > 1 ? STRIPE_COUNTERS : SLAB_COUNTERS;
}

/* Sizes go 1 to 8, then in four steps to each power of two: 10, 12, 14, 16, 20, ... 512.
 * Rounds `size` up to the next of those and returns its class, or 0 past the last. */
static uint32_t classify(uint32_t *size)
{
    if (*size <= EXACT_SIZES)
        return *size;
    if (*size > LARGEST_SHARED)
        return 0;
    const uint32_t shift = 29 - (uint32_t)__builtin_clz(*size - 1);
    const uint32_t steps = ((*size - 1) >> shift) + 1;
    *size = steps << shift;
    return 4 * shift + steps;
}

static struct slab *add_slab(struct slab_set *set, uint32_t cell_size)
{
    const size_t stride = larger(emi_slabs_stride(set), round_up(cell_size, GROUP));
    const size_t cell_count = cell_size > LARGEST_SHARED ? 1 : stride / cell_size;
    const size_t words = stride / GROUP + cell_count + stride * set->stripes;
    const size_t bytes = sizeof(struct slab) + CACHE_LINE + words * sizeof(uint64_t);
    struct slab *slab = emi_allocate(set->heap, bytes);
    if (!slab)
        return NULL;
    slab->bytes = bytes;
    slab->cell_size = cell_size;
    slab->stride = (uint32_t)stride;
    slab->stripes = set->stripes;
    slab->cell_count = (uint32_t)cell_count;
    slab->armed = (void *)(slab + 1);
    slab->owners = (void *)(slab->armed + stride / GROUP);
    slab->counters = align_to_line(slab->owners + cell_count);
    list_append(&set->slabs, &slab->in_set);
    return slab;
}

struct cell emi_cell_take(struct slab_set *set, uint32_t size, em_profile *owner)
{
    struct link *with_room = &set->with_room[classify(&size)];
    if (list_is_empty(with_room)) {
        struct slab *fresh = add_slab(set, size);
        if (!fresh)
            return (struct cell){NULL, 0};
        list_append(with_room, &fresh->in_class);
    }
    struct slab *slab = ITEM_OF(with_room->next, struct slab, in_class);
    while (slab->owners[slab->first_free])
        slab->first_free++;
    slab->owners[slab->first_free] = owner;
    if (++slab->used == slab->cell_count)
        list_remove(&slab->in_class);
    return (struct cell){slab, slab->first_free++};
}

void emi_cell_free(struct slab_set *set, struct cell cell)
{
    struct slab *slab = cell.slab;
    if (--slab->used == 0) {
        list_remove(&slab->in_set);
        list_remove(&slab->in_class);
        emi_free(set->heap, slab, slab->bytes);
        return;
    }
    emi_cell_arm(cell, 0, slab->cell_size, false);
    em_counter *counters = cell_counters(cell);
    for (uint32_t stripe = 0; stripe < slab->stripes; stripe++, counters += slab->stride) {
        for (uint32_t i = 0; i < slab->cell_size; i++)
            __atomic_store_n(&counters[i], 0, __ATOMIC_RELAXED);
    }
    slab->owners[cell.index] = NULL;
    slab->first_free = (uint32_t)smaller(slab->first_free, cell.index);
    uint32_t size = slab->cell_size;
    if (list_is_empty(&slab->in_class))
        list_append(&set->with_room[classify(&size)], &slab->in_class);
}

bool emi_cell_is_armed(struct cell cell, uint32_t counter)
{
    const size_t at = (size_t)cell.index * cell.slab->cell_size + counter;
    return cell.slab->armed[at / GROUP] >> at % GROUP & 1;
}

void emi_cell_arm(struct cell cell, uint32_t first, uint32_t count, bool armed)
{
    struct slab *slab = cell.slab;
    for (uint32_t i = first; i < first + count; i++) {
        if (emi_cell_is_armed(cell, i) != armed) {
            const size_t at = (size_t)cell.index * slab->cell_size + i;
            slab->armed[at / GROUP] ^= UINT64_C(1) << at % GROUP;
            slab->armed_count = armed ? slab->armed_count + 1 : slab->armed_count - 1;
        }
    }
}

uint64_t emi_slab_read(const struct slab *slab, const em_counter *counter)
{
    uint64_t count = 0;
    for (uint32_t stripe = 0; stripe < slab->stripes; stripe++, counter += slab->stride)
        count = add_capped(count, __atomic_load_n(counter, __ATOMIC_RELAXED));
    return count;
}

struct scan {
    struct slab_set *set;
    struct thresholds thresholds;
    bool (*visit)(void *context, em_profile *profile);
    void *context;
    const em_profile *last;
};

/* Marks the counters that may have reached a threshold. For a sum of stripes to reach it, one
 * stripe must hold its share. */
static void find_candidates(const struct scan *scan, const struct slab *slab, size_t first_group,
                            size_t groups, uint64_t *candidates)
{
    const uint64_t lowest = smaller(scan->thresholds.entry, scan->thresholds.backedge);
    const uint64_t share = (lowest - 1) / slab->stripes + 1;
    const em_counter *counters = slab->counters + first_group * GROUP;
    scan->set->scan(counters, groups, share, candidates);
    for (size_t stripe = 1; stripe < slab->stripes; stripe++) {
        uint64_t more[SLAB_COUNTERS / GROUP];
        scan->set->scan(counters + stripe * slab->stride, groups, share, more);
        for (size_t g = 0; g < groups; g++)
            candidates[g] |= more[g];
    }
}

static bool check_counter(struct scan *scan, const struct slab *slab, size_t at)
{
    const bool is_entry = at % slab->cell_size == 0;
    const uint64_t threshold = is_entry ? scan->thresholds.entry : scan->thresholds.backedge;
    if (emi_slab_read(slab, &slab->counters[at]) < threshold)
        return true;
    em_profile *profile = slab->owners[at / slab->cell_size];
    if (profile == scan->last)
        return true;
    scan->last = profile;
    if (scan->visit(scan->context, profile))
        return true;
    scan->set->resume = (uint32_t)(at - at % slab->cell_size);
    return false;
}

/* Scans the counters from `from` up to `to`. Returns false if a visit ended the scan. */
static bool scan_slab(struct scan *scan, const struct slab *slab, size_t from, size_t to)
{
    const size_t end = round_up(smaller(to, slab->stride), GROUP) / GROUP;
    for (size_t group = from / GROUP; slab->armed_count > 0 && group < end;) {
        uint64_t candidates[SLAB_COUNTERS / GROUP];
        const size_t groups = smaller(LENGTH_OF(candidates), end - group);
        find_candidates(scan, slab, group, groups, candidates);
        for (size_t g = 0; g < groups; g++, group++) {
            uint64_t hits = candidates[g] ? candidates[g] & slab->armed[group] : 0;
            for (; hits; hits &= hits - 1) {
                const size_t at = group * GROUP + (size_t)__builtin_ctzll(hits);
                if (at >= from && at < to && !check_counter(scan, slab, at))
                    return false;
            }
        }
    }
    return true;
}

void emi_slabs_scan(struct slab_set *set, struct thresholds thresholds,
                    bool (*visit)(void *context, em_profile *profile), void *context)
{
    struct scan scan = {set, thresholds, visit, context, NULL};
    const size_t resume = set->resume;
    struct link *first = set->slabs.next;
    set->resume = 0;
    FOR_EACH_LINK (link, &set->slabs) {
        if (!scan_slab(&scan, ITEM_OF(link, struct slab, in_set), link == first ? resume : 0,
                       SIZE_MAX)) {
            /* Turns the circle, so that this slab is the first. */
            list_remove(&set->slabs);
            list_append(link, &set->slabs);
            return;
        }
    }
    if (first != &set->slabs)
        scan_slab(&scan, ITEM_OF(first, struct slab, in_set), 0, resume);
}
