/* A pass over one collector's slabs, a slab at a time.
 *
 * Three sieves keep a pass from touching profiles. The vector scan passes over a group of counters
 * unless one has reached the threshold and has changed. A counter must be armed. And a cell that a
 * visit has put off must have counted as much more as that visit asked for. */
#include "port/number.h"
#include "profilers/slab.h"

#include <string.h>

enum {
    GROUPS_AT_ONCE = 32
};

static uint64_t cell_sum(struct cell cell)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < cell.slab->cell_size; i++)
        sum = add_capped(sum, emi_slab_read(cell.slab, cell_counters(cell) + i));
    return sum;
}

/* Without memory, the cell is only visited more often. */
static void put_off(struct slab_set *set, struct cell cell, uint64_t until)
{
    struct slab *slab = cell.slab;
    if (!slab->due)
        slab->due = emi_allocate(set->heap, slab->cell_count * sizeof *slab->due);
    if (slab->due)
        slab->due[cell.index] = until;
}

/* Returns false to end the pass. */
static bool check_counter(struct scan *scan, struct slab *slab, size_t at)
{
    const struct cell cell = {slab, (uint32_t)at / slab->cell_size};
    const uint32_t counter = (uint32_t)at % slab->cell_size;
    const uint64_t threshold = counter == 0 ? scan->thresholds.entry : scan->thresholds.backedge;
    em_profile *profile = slab->owners[cell.index];
    if (emi_slab_read(slab, &slab->counters[at]) < threshold) {
        /* The rest of its count may come in stripes that the scan does not see. */
        if (slab->stripes > 1)
            slab->seen[at / GROUP] = 0;
        return true;
    }
    if (profile == scan->last)
        return true;
    scan->last = profile;
    const uint64_t sum = cell_sum(cell);
    if (slab->due && sum < slab->due[cell.index]) {
        if (slab->stripes > 1)
            slab->seen[at / GROUP] = 0;
        return true;
    }
    const uint64_t more = scan->visit(scan->context, profile);
    if (more == VISIT_AGAIN || more == VISIT_STOP)
        emi_cell_wake(cell);
    else if (emi_cell_is_armed(cell, counter))
        put_off(scan->set, cell, add_capped(sum, more));
    if (more == VISIT_STOP)
        scan->set->resume = (uint32_t)at - counter;
    return more != VISIT_STOP;
}

static bool check_group(struct scan *scan, struct slab *slab, size_t group, size_t from)
{
    const uint64_t least = smaller(scan->thresholds.entry, scan->thresholds.backedge);
    for (uint64_t armed = slab->armed[group]; armed; armed &= armed - 1) {
        const size_t at = group * GROUP + (size_t)__builtin_ctzll(armed);
        if (slab->stripes == 1 && __atomic_load_n(&slab->counters[at], __ATOMIC_RELAXED) < least)
            continue;
        if (at < from) {
            slab->seen[group] = 0;
        } else if (!check_counter(scan, slab, at)) {
            slab->seen[group] = 0;
            return false;
        }
    }
    return true;
}

/* For a sum of stripes to reach a threshold, one stripe must hold its share. */
static bool scan_slab(struct scan *scan, struct slab *slab, size_t from)
{
    const uint64_t least = smaller(scan->thresholds.entry, scan->thresholds.backedge);
    const uint64_t share = (least - 1) / slab->stripes + 1;
    const size_t end = slab->stride / GROUP;
    for (size_t group = from / GROUP; slab->armed_groups > 0 && group < end;) {
        uint64_t sums[GROUPS_AT_ONCE] = {0};
        const size_t groups = smaller(GROUPS_AT_ONCE, end - group);
        for (size_t stripe = 0; stripe < slab->stripes; stripe++)
            scan->set->scan(slab->counters + stripe * slab->stride + group * GROUP, groups, share,
                            sums);
        for (size_t g = 0; g < groups; g++, group++) {
            if (sums[g] == slab->seen[group])
                continue;
            slab->seen[group] = sums[g];
            if (sums[g] && !check_group(scan, slab, group, from))
                return false;
        }
    }
    return true;
}

void emi_scan_begin(struct scan *scan)
{
    scan->last = NULL;
    scan->set->pass++;
}

enum scan_progress emi_scan_next(struct scan *scan)
{
    struct slab_set *set = scan->set;
    if (list_is_empty(&set->slabs))
        return SCAN_DONE;
    struct slab *slab = ITEM_OF(set->slabs.next, struct slab, in_set);
    if (slab->pass == set->pass)
        return SCAN_DONE;
    const uint32_t from = set->resume;
    set->resume = 0;
    scan->last = NULL;
    if (!scan_slab(scan, slab, from))
        return SCAN_STOPPED;
    /* The slab goes to the back. If only its end was scanned, it comes round again. */
    if (from == 0)
        slab->pass = set->pass;
    list_remove(&slab->in_set);
    list_append(&set->slabs, &slab->in_set);
    return SCAN_MORE;
}
