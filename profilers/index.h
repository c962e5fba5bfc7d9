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
    uint32_t depth;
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

static inline uint64_t index_place(uint64_t hash, uint32_t depth)
{
    return hash >> 20 & ((UINT64_C(1) << depth) - 1);
}

static inline struct segment *index_segment(const struct index *index, uint64_t hash)
{
    struct directory *directory = atomic_load(&index->directory);
    return atomic_load(&directory->segments[index_place(hash, directory->depth)]);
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

/* The handle's row, or NULL. Only a writer may trust it, until its next addition. */
static inline index_cell *index_row(const struct index *index, const void *handle)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    const uint64_t hash = index_hash(handle);
    struct segment *segment = index_segment(index, hash);
    uint32_t bucket = index_bucket(hash);
    for (uint32_t tries = 0; tries < SEGMENT_BUCKETS; tries++) {
        const uint64_t unlike = atomic_load(&segment->tags[bucket]) ^ (index_tag(hash) * ones);
        for (uint64_t hits = (unlike - ones) & ~unlike & (ones << 7); hits; hits &= hits - 1) {
            const size_t place = (size_t)bucket * BUCKET_ROWS + (size_t)__builtin_ctzll(hits) / 8;
            index_cell *row = &segment->cells[place * index->width];
            if (atomic_load(row) == handle)
                return row;
        }
        if (atomic_load(&segment->spills[bucket]) == 0)
            break;
        bucket = (bucket + 1) % SEGMENT_BUCKETS;
    }
    return NULL;
}

static inline void index_set(index_cell *row, uint32_t column, void *value)
{
    atomic_store_explicit(&row[1 + column], value, memory_order_release);
}

/* One column of the handle's row, or NULL. */
static inline void *index_get(const struct index *index, const void *handle, uint32_t column)
{
    for (;;) {
        const uint32_t version = atomic_load(&index->version);
        index_cell *row = index_row(index, handle);
        void *value = row ? atomic_load(&row[1 + column]) : NULL;
        if (__builtin_expect(atomic_load(&index->version) == (version & ~1U), 1))
            return value;
        emi_thread_yield();
    }
}

#endif
