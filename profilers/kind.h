/* What differs between the kinds of collector. The index, the storage, the scan and the purge are
 * the same for all, so a new kind is one file in kinds/ with one of these tables. */
#ifndef PROFILERS_KIND_H
#define PROFILERS_KIND_H

#include "profilers/store.h"

#include <em/snapshot.h>

/* Which of a profile's keys are backedges. */
enum backedge_rule {
    BACKEDGES_NONE,
    BACKEDGES_MARKED, /* by the compiler */
    BACKEDGES_ONE     /* it has one counter for all loops, under EM_NO_KEY */
};

/* A method's record for a snapshot, as it is put together. Its parts are in `scratch`. */
struct reading {
    em_method_record record;
    struct arena scratch;
    uint32_t flags; /* em_snapshot_take's */
    bool lacks_memory;
    uint32_t unknown_edges; /* of the graph: neither counted nor derived */
};

/* A function may be NULL. */
struct kind {
    bool takes_keys;
    bool has_counters; /* one for entries, and one for each key */
    enum backedge_rule backedges;

    /* The kind's own part of a profile's body, which comes before any counters. */
    size_t fixed_bytes;
    size_t (*key_bytes)(const struct collector_config *config);

    /* These three act on that part, and need the lock. */
    void (*init)(const em_profile *profile);
    void (*reset)(const em_profile *profile);
    void (*detach)(const em_profile *profile);

    /* Forgets what profiles of this kind hold of a loader that is being purged. It needs the lock,
     * and is called once for each collector of the kind. */
    void (*forget)(struct stored_loader *loader);

    /* Adds to the record. `newest` is the method's newest profile of this kind; older ones follow
     * it in the list. The caller holds back all releases, and does not have the lock. */
    void (*read)(const em_profile *newest, struct reading *reading);
};

/* Zeroed memory from the scratch arena, or NULL. */
static inline void *reading_take(struct reading *reading, size_t count, size_t size)
{
    void *items = emi_arena_take(&reading->scratch, count * size);
    reading->lacks_memory |= !items;
    return items;
}

#endif
