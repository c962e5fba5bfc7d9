/* A table from a host's handle to a row of pointers, read without a lock.
 *
 * It is an extendible hash table: a directory points at segments, and a full segment splits in two.
 * So no insertion pauses for long, and nothing that a reader can reach is freed before the index
 * is. A reader checks `version` before and after, and tries again if rows went or moved meanwhile.
 * Writers hold the store's lock. */
#ifndef PROFILERS_INDEX_H
#define PROFILERS_INDEX_H

#include "port/heap.h"
#include "port/thread.h"

enum {
    BUCKET_ROWS = 8,
    BUCKET_BITS = 5,
    SEGMENT_BUCKETS = 1 << BUCKET_BITS
};

/* A row is its handle, then its columns. */
typedef _Atomic(void *) index_cell;

struct segment {
    _Atomic uint64_t tags[SEGMENT_BUCKETS];  /* a byte of each row's hash; 0 for an empty row */
    _Atomic uint8_t spills[SEGMENT_BUCKETS]; /* rows that passed this bucket when it was full */
    struct segment *older;
    uint32_t depth; /* bits of hash that its rows share */
    uint32_t used;
    index_cell cells[];
};

struct directory {
    struct directory *older;
    uint64_t last; /* the highest place: a power of two, less 1 */
    _Atomic(struct segment *) segments[];
};

struct index {
    _Atomic uint32_t version; /* odd while rows move */
    uint32_t width;           /* cells in a row */
    _Atomic(struct directory *) directory;
    struct segment *segments;
    struct heap *heap;
};

/* Returns false if memory runs out. */
bool emi_index_init(struct index *index, struct heap *heap, uint32_t columns);
void emi_index_destroy(struct index *index);

/* Adds a row for a new handle, with `value` in column 0. Returns false if memory runs out. */
bool emi_index_add(struct index *index, void *handle, void *value);

/* The handle must have a row. */
void emi_index_remove(struct index *index, const void *handle);

static inline uint64_t index_hash(const void *handle)
{
    uint64_t hash = (uintptr_t)handle * UINT64_C(0x9E3779B97F4A7C15);
    hash ^= hash >> 32;
    return hash * UINT64_C(0xD6E8FEB86659FD93);
}

/* The hash gives, from its top: the bucket, the tag, and the place in the directory. */
static inline uint32_t index_bucket(uint64_t hash)
{
    return (uint32_t)(hash >> (64 - BUCKET_BITS));
}

static inline uint64_t index_tag(uint64_t hash)
{
    return (hash >> 52 & 0x7F) | 0x80;
}

static inline uint64_t index_place(uint64_t hash, uint64_t last)
{
    return hash >> 20 & last;
}

static inline struct segment *index_segment(const struct index *index, uint64_t hash)
{
    struct directory *directory = atomic_load(&index->directory);
    return atomic_load(&directory->segments[index_place(hash, directory->last)]);
}

/* Starts to fetch what adding or removing the handle will write. It needs no lock. */
static inline void index_prefetch(const struct index *index, const void *handle)
{
    const uint64_t hash = index_hash(handle);
    const struct segment *segment = index_segment(index, hash);
    const size_t first = (size_t)index_bucket(hash) * BUCKET_ROWS;
    __builtin_prefetch(&segment->tags[index_bucket(hash)], 1);
    __builtin_prefetch(&segment->used, 1);
    for (size_t row = 0; row < BUCKET_ROWS; row += 2)
        __builtin_prefetch(&segment->cells[(first + row) * index->width], 1);
}

/* The top bit of each byte of a bucket's tags that may be the hash's. The lowest is sure to be. */
static inline uint64_t index_hits(const struct segment *segment, uint32_t bucket, uint64_t hash)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    const uint64_t unlike = atomic_load(&segment->tags[bucket]) ^ (index_tag(hash) * ones);
    return (unlike - ones) & ~unlike & (ones << 7);
}

static inline index_cell *index_first_hit(const struct index *index, struct segment *segment,
                                          uint32_t bucket, uint64_t hits)
{
    const uint32_t place = bucket * BUCKET_ROWS + (uint32_t)__builtin_ctzll(hits) / 8;
    return &segment->cells[(size_t)place * index->width];
}

/* The handle's row if it is the first that a search would try, as nine in ten are; else NULL.
 * It has no loop and few instructions, so the cache misses of successive look-ups overlap. */
static inline index_cell *index_guess(const struct index *index, const void *handle)
{
    const uint64_t hash = index_hash(handle);
    struct segment *segment = index_segment(index, hash);
    const uint64_t hits = index_hits(segment, index_bucket(hash), hash);
    if (!hits)
        return NULL;
    index_cell *row = index_first_hit(index, segment, index_bucket(hash), hits);
    return atomic_load(row) == handle ? row : NULL;
}

/* The handle's row, or NULL. Only a writer may trust it, until its next addition. */
index_cell *emi_index_search(const struct index *index, const void *handle);

/* The same, and quicker for a handle that is there. */
static inline index_cell *index_row(const struct index *index, const void *handle)
{
    index_cell *row = index_guess(index, handle);
    return row ? row : emi_index_search(index, handle);
}

static inline void index_set(index_cell *row, uint32_t column, void *value)
{
    atomic_store_explicit(&row[1 + column], value, memory_order_release);
}

/* One column of the handle's row, or NULL. */
void *emi_index_read(const struct index *index, const void *handle, uint32_t column);

/* The same, and quicker for a handle that is there. */
static inline void *index_get(const struct index *index, const void *handle, uint32_t column)
{
    const uint32_t version = atomic_load(&index->version) & ~1U;
    index_cell *row = index_guess(index, handle);
    if (row) {
        void *value = atomic_load(&row[1 + (size_t)column]);
        if (atomic_load(&index->version) == version)
            return value;
    }
    return emi_index_read(index, handle, column);
}

#endif
