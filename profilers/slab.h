/* Dense storage for the counters that can make a profile hot.
 *
 * A profile has one cell: its entry counter, then its backedge counters. A slab holds cells of one
 * size side by side, so a tick scans plain arrays. A counter takes part only while it is armed.
 * Striped counters repeat the whole array for each stripe, so two stripes never share a cache line.
 * Everything here needs the store's lock, but for reading and writing counters. */
#ifndef PROFILERS_SLAB_H
#define PROFILERS_SLAB_H

#include "port/heap.h"
#include "port/list.h"
#include "profilers/scan.h"

enum {
    CELL_CLASSES = 33
};

struct slab {
    em_counter *counters;
    uint32_t cell_size;
    uint32_t stride; /* counters in one stripe */
    uint32_t stripes;
    uint32_t cell_count;
    uint32_t used;
    uint32_t first_free; /* no cell before this one is free */
    uint32_t armed_count;
    uint64_t *armed;     /* a bit for each counter */
    em_profile **owners; /* for each cell; NULL if it is free */
    struct link in_set;
    struct link in_class; /* while it has room */
    size_t bytes;
};

struct cell {
    struct slab *slab;
    uint32_t index;
};

/* One collector's slabs. */
struct slab_set {
    struct heap *heap;
    scan_function *scan;
    uint32_t stripes;
    uint32_t resume; /* the counter of the first slab at which the next scan starts */
    struct link slabs;
    struct link with_room[CELL_CLASSES];
};

void emi_slabs_init(struct slab_set *set, struct heap *heap, uint32_t stripes);

/* The stride of every cell that is not large enough for a slab of its own. */
uint32_t emi_slabs_stride(const struct slab_set *set);

/* A cell of `size` counters, zeroed and not armed. Its slab is NULL if memory runs out. */
struct cell emi_cell_take(struct slab_set *set, uint32_t size, em_profile *owner);
void emi_cell_free(struct slab_set *set, struct cell cell);

/* Arms or disarms counters first .. first + count - 1 of a cell. */
void emi_cell_arm(struct cell cell, uint32_t first, uint32_t count, bool armed);
bool emi_cell_is_armed(struct cell cell, uint32_t counter);

static inline em_counter *cell_counters(struct cell cell)
{
    return cell.slab->counters + (size_t)cell.index * cell.slab->cell_size;
}

/* A counter of this slab, over all stripes. */
uint64_t emi_slab_read(const struct slab *slab, const em_counter *counter);

struct thresholds {
    uint64_t entry;
    uint64_t backedge;
};

/* Visits each profile with an armed counter at or above its threshold. A visit may arm and disarm.
 * If it returns false the scan ends, and the next starts with that profile, so none starves. */
void emi_slabs_scan(struct slab_set *set, struct thresholds thresholds,
                    bool (*visit)(void *context, em_profile *profile), void *context);

#endif
