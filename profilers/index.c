#include "profilers/index.h"

enum {
    SEGMENT_ROWS = SEGMENT_BUCKETS * BUCKET_ROWS,
    FULL = SEGMENT_ROWS * 7 / 8,
    MOST_PLACES = 1 << 28
};

/* A reader that sees a store sees the change of version before it. */
#define PUBLISH(place, value) atomic_store_explicit((place), (value), memory_order_release)

static size_t segment_bytes(const struct index *index)
{
    return sizeof(struct segment) + (size_t)SEGMENT_ROWS * index->width * sizeof(index_cell);
}

static size_t directory_bytes(uint64_t last)
{
    return sizeof(struct directory) + (last + 1) * sizeof(void *);
}

static struct segment *add_segment(struct index *index)
{
    struct segment *segment = emi_allocate(index->heap, segment_bytes(index));
    if (segment) {
        segment->older = index->segments;
        index->segments = segment;
    }
    return segment;
}

bool emi_index_init(struct index *index, struct heap *heap, uint32_t columns)
{
    *index = (struct index){.heap = heap, .width = 1 + columns};
    struct directory *directory = emi_allocate(heap, directory_bytes(0));
    index->directory = directory;
    if (!directory || !add_segment(index))
        return false;
    directory->segments[0] = index->segments;
    return true;
}

void emi_index_destroy(struct index *index)
{
    for (struct segment *segment = index->segments, *older = NULL; segment; segment = older) {
        older = segment->older;
        emi_free(index->heap, segment, segment_bytes(index));
    }
    for (struct directory *each = index->directory, *older = NULL; each; each = older) {
        older = each->older;
        emi_free(index->heap, each, directory_bytes(each->last));
    }
}

index_cell *emi_index_search(const struct index *index, const void *handle)
{
    const uint64_t hash = index_hash(handle);
    struct segment *segment = index_segment(index, hash);
    uint32_t bucket = index_bucket(hash);
    for (uint32_t tries = 0; tries < SEGMENT_BUCKETS; tries++) {
        for (uint64_t hits = index_hits(segment, bucket, hash); hits; hits &= hits - 1) {
            index_cell *row = index_first_hit(index, segment, bucket, hits);
            if (atomic_load(row) == handle)
                return row;
        }
        if (atomic_load(&segment->spills[bucket]) == 0)
            break;
        bucket = (bucket + 1) % SEGMENT_BUCKETS;
    }
    return NULL;
}

void *emi_index_read(const struct index *index, const void *handle, uint32_t column)
{
    for (;;) {
        const uint32_t version = atomic_load(&index->version) & ~1U;
        index_cell *row = emi_index_search(index, handle);
        void *value = row ? atomic_load(&row[1 + column]) : NULL;
        if (atomic_load(&index->version) == version)
            return value;
        emi_thread_yield();
    }
}

/* Takes an empty row, whose columns are NULL. */
static index_cell *take_row(const struct index *index, struct segment *segment, void *handle)
{
    const uint64_t hash = index_hash(handle);
    for (uint32_t bucket = index_bucket(hash);; bucket = (bucket + 1) % SEGMENT_BUCKETS) {
        const uint64_t tags = segment->tags[bucket];
        const uint64_t empty = ~tags & UINT64_C(0x8080808080808080);
        if (empty) {
            const size_t slot = (size_t)__builtin_ctzll(empty) / 8;
            index_cell *row = &segment->cells[((size_t)bucket * BUCKET_ROWS + slot) * index->width];
            PUBLISH(row, handle);
            PUBLISH(&segment->tags[bucket], tags | index_tag(hash) << slot * 8);
            segment->used++;
            return row;
        }
        PUBLISH(&segment->spills[bucket], (uint8_t)(segment->spills[bucket] + 1));
    }
}

static void clear_row(const struct index *index, struct segment *segment, index_cell *row)
{
    const size_t place = (uint32_t)(row - segment->cells) / index->width;
    const size_t last = place / BUCKET_ROWS;
    for (size_t at = index_bucket(index_hash(*row)); at != last; at = (at + 1) % SEGMENT_BUCKETS)
        PUBLISH(&segment->spills[at], (uint8_t)(segment->spills[at] - 1));
    PUBLISH(&segment->tags[last],
            segment->tags[last] & ~(UINT64_C(0xFF) << place % BUCKET_ROWS * 8));
    for (uint32_t i = 0; i < index->width; i++)
        PUBLISH(&row[i], NULL);
    segment->used--;
}

static bool deepen(struct index *index)
{
    struct directory *old = index->directory;
    const size_t half = old->last + 1;
    struct directory *directory =
        half < MOST_PLACES ? emi_allocate(index->heap, directory_bytes(2 * half - 1)) : NULL;
    if (!directory)
        return false;
    directory->older = old;
    directory->last = 2 * half - 1;
    for (size_t i = 0; i < 2 * half; i++)
        atomic_init(&directory->segments[i], old->segments[i & old->last]);
    PUBLISH(&index->directory, directory);
    return true;
}

/* Moves a row to the segment that now owns it. One that stays is placed again if it had spilled. */
static void rehome(const struct index *index, struct segment *from, size_t place)
{
    index_cell *row = &from->cells[place * index->width];
    void *handle = *row;
    const uint64_t hash = index_hash(handle);
    struct segment *to = index_segment(index, hash);
    if (!handle || (to == from && index_bucket(hash) == place / BUCKET_ROWS))
        return;
    index_cell *moved = take_row(index, to, handle);
    for (uint32_t i = 1; i < index->width; i++)
        PUBLISH(&moved[i], row[i]);
    clear_row(index, from, row);
}

static bool split(struct index *index, uint64_t hash)
{
    struct segment *full = index_segment(index, hash);
    const uint64_t bit = UINT64_C(1) << full->depth;
    if (bit > index->directory->last && !deepen(index))
        return false;
    struct segment *sibling = add_segment(index);
    if (!sibling)
        return false;
    struct directory *directory = index->directory;
    PUBLISH(&index->version, index->version + 1);
    for (uint64_t i = index_place(hash, bit - 1) | bit; i <= directory->last; i += 2 * bit)
        PUBLISH(&directory->segments[i], sibling);
    sibling->depth = ++full->depth;
    for (size_t place = 0; place < SEGMENT_ROWS; place++)
        rehome(index, full, place);
    PUBLISH(&index->version, index->version + 1);
    return true;
}

bool emi_index_add(struct index *index, void *handle, void *value)
{
    const uint64_t hash = index_hash(handle);
    while (index_segment(index, hash)->used >= FULL) {
        if (!split(index, hash))
            return false;
    }
    index_set(take_row(index, index_segment(index, hash), handle), 0, value);
    return true;
}

void emi_index_remove(struct index *index, const void *handle)
{
    clear_row(index, index_segment(index, index_hash(handle)), index_row(index, handle));
    /* The row may be taken again, and a reader that matched its old handle must notice. */
    PUBLISH(&index->version, index->version + 2);
}
