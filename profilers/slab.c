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
    const size_t words = 2 * (stride / GROUP) + cell_count + stride * set->stripes;
    const size_t bytes = sizeof(struct slab) + CACHE_LINE + words * sizeof(uint64_t);
    struct slab *slab = emi_allocate(set->heap, bytes);
    if (!slab)
        return NULL;
    slab->bytes = bytes;
    slab->pass = set->pass;
    slab->cell_size = cell_size;
    slab->stride = (uint32_t)stride;
    slab->stripes = set->stripes;
    slab->cell_count = (uint32_t)cell_count;
    slab->armed = (void *)(slab + 1);
    slab->seen = slab->armed + stride / GROUP;
    slab->owners = (void *)(slab->seen + stride / GROUP);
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
        if (set->slabs.next == &slab->in_set)
            set->resume = 0;
        list_remove(&slab->in_set);
        emi_free(set->heap, slab->due, slab->cell_count * sizeof *slab->due);
        list_remove(&slab->in_class);
        emi_free(set->heap, slab, slab->bytes);
        return;
    }
    emi_cell_arm(cell, 0, slab->cell_size, false);
    emi_cell_wake(cell);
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
    const size_t start = (size_t)cell.index * slab->cell_size + first;
    for (size_t at = start, bits = 0; at < start + count; at += bits) {
        bits = smaller(start + count - at, GROUP - at % GROUP);
        const uint64_t mask = UINT64_MAX >> (GROUP - bits) << at % GROUP;
        uint64_t *word = &slab->armed[at / GROUP];
        slab->armed_groups -= *word != 0;
        *word = armed ? *word | mask : *word & ~mask;
        slab->armed_groups += *word != 0;
    }
}

void emi_cell_wake(struct cell cell)
{
    struct slab *slab = cell.slab;
    const size_t start = (size_t)cell.index * slab->cell_size;
    for (size_t group = start / GROUP; group * GROUP < start + slab->cell_size; group++)
        slab->seen[group] = 0;
    if (slab->due)
        slab->due[cell.index] = 0;
}

uint64_t emi_slab_read(const struct slab *slab, const em_counter *counter)
{
    uint64_t count = 0;
    for (uint32_t stripe = 0; stripe < slab->stripes; stripe++, counter += slab->stride)
        count = add_capped(count, __atomic_load_n(counter, __ATOMIC_RELAXED));
    return count;
}
