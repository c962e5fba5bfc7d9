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
    uint32_t armed_groups;
    uint32_t pass;       /* the last that scanned it */
    uint64_t *seen;      /* for each group, the scan's last sum; 0 to have it looked at again */
    uint64_t *due;       /* for each cell, the sum of its counters that earns a visit; or NULL */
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
    uint32_t pass;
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

/* Has the next scan look at a cell afresh, even if it has counted nothing since the last. */
void emi_cell_wake(struct cell cell);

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

/* A visit returns how many more counts the profile needs before the next, or one of these. */
#define VISIT_AGAIN UINT64_C(0) /* in the next pass */
#define VISIT_STOP UINT64_MAX   /* and start with this profile next time, so that none starves */

/* A pass visits each profile with an armed counter that is at or above its threshold, and has grown
 * since the last visit. A visit may arm and disarm. A set has one pass at a time. */
struct scan {
    struct slab_set *set;
    struct thresholds thresholds;
    uint64_t (*visit)(void *context, em_profile *profile);
    void *context;
    const em_profile *last; /* the scan's own */
};

enum scan_progress {
    SCAN_MORE,
    SCAN_STOPPED, /* by a visit; the pass may be continued */
    SCAN_DONE
};

void emi_scan_begin(struct scan *scan);

/* Scans one slab. The lock may be let go between calls. */
enum scan_progress emi_scan_next(struct scan *scan);

#endif
