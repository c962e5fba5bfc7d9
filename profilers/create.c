/* Making a profile from a compiler's keys. */
#include "port/error.h"
#include "profilers/profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Keys in rising order, with their marks. */
struct shape {
    const uint32_t *keys;
    const uint8_t *marks; /* NULL if all are backedges, or none */
    uint32_t count;
    uint32_t backedges;
    uint32_t checksum;
    bool is_array; /* the compiler gave no keys, and indexes the counters itself */
};

static int compare_pairs(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* A first run pays for the loops over keys and marks, so they take several at a time. */
typedef uint32_t four_keys __attribute__((vector_size(4 * sizeof(uint32_t))));

static bool is_rising(const struct shape *shape)
{
    four_keys falls = {0};
    uint32_t i = 1;
    for (; i + 4 <= shape->count; i += 4) {
        four_keys before;
        four_keys after;
        memcpy(&before, &shape->keys[i - 1], sizeof before);
        memcpy(&after, &shape->keys[i], sizeof after);
        falls |= (four_keys)(before >= after);
    }
    while (i < shape->count && shape->keys[i - 1] < shape->keys[i])
        i++;
    return i >= shape->count && !(falls[0] | falls[1] | falls[2] | falls[3]);
}

static uint32_t count_marks(const uint8_t *marks, uint32_t count)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    const uint64_t low_bits = 0x7F * ones;
    uint32_t marked = 0;
    uint32_t i = 0;
    for (uint64_t word = 0; i + sizeof word <= count; i += sizeof word) {
        memcpy(&word, &marks[i], sizeof word);
        const uint64_t one_for_each_mark = (((word & low_bits) + low_bits) | word) >> 7 & ones;
        marked += (uint32_t)(one_for_each_mark * ones >> 56);
    }
    for (; i < count; i++)
        marked += marks[i] != 0;
    return marked;
}

static size_t scratch_bytes(const struct shape *shape)
{
    return shape->count * (sizeof(uint64_t) + sizeof(uint32_t) + sizeof(uint8_t));
}

static em_status sort_shape(struct shape *shape, uint64_t *pairs, em_error *error)
{
    if (!pairs)
        return FAIL_MEMORY(error);
    uint32_t *keys = (void *)(pairs + shape->count);
    uint8_t *marks = (void *)(keys + shape->count);
    for (uint32_t i = 0; i < shape->count; i++)
        pairs[i] = (uint64_t)(shape->is_array ? i : shape->keys[i]) << 1 |
                   (shape->marks && shape->marks[i]);
    qsort(pairs, shape->count, sizeof *pairs, compare_pairs);
    for (uint32_t i = 0; i < shape->count; i++) {
        keys[i] = (uint32_t)(pairs[i] >> 1);
        marks[i] = pairs[i] & 1;
        if (i > 0 && keys[i] == keys[i - 1])
            return FAIL(error, EM_ERROR_ARGUMENT, "key %" PRIu32 " is given twice", keys[i]);
    }
    shape->keys = keys;
    shape->marks = shape->marks ? marks : NULL;
    return EM_OK;
}

static em_status read_spec(const struct kind *kind, const em_profile_spec *given,
                           struct shape *shape, em_error *error)
{
    static const uint32_t any_loop = EM_NO_KEY;
    em_profile_spec copy = {0};
    const em_profile_spec *spec = given && given->size == sizeof copy ? given : &copy;
    if (given && spec != given)
        TRY(COPY_SIZED(&copy, given, em_profile_spec, checksum, error));
    *shape = (struct shape){spec->keys, NULL, spec->key_count, 0, spec->checksum};
    shape->is_array = shape->count > 0 && !shape->keys;
    if (shape->count > EM_MAX_KEYS)
        return FAIL(error, EM_ERROR_LIMIT, "a profile may have %d keys, not %" PRIu32, EM_MAX_KEYS,
                    shape->count);
    if (shape->count > 0 && !kind->takes_keys)
        return FAIL(error, EM_ERROR_ARGUMENT, "entry-backedge and trace profiles have no keys");
    if (kind->backedges == BACKEDGES_ONE)
        *shape = (struct shape){&any_loop, NULL, 1, 1, spec->checksum};
    if (kind->backedges == BACKEDGES_MARKED) {
        shape->marks = spec->backedges;
        shape->backedges = shape->marks ? count_marks(shape->marks, shape->count) : shape->count;
    }
    if (shape->is_array && shape->marks && memchr(shape->marks, 0, shape->backedges))
        return FAIL(error, EM_ERROR_ARGUMENT, "where keys is NULL, the backedges must come first");
    return EM_OK;
}

static void write_key(em_profile *profile, uint32_t place, uint32_t key)
{
    void *keys = profile + 1;
    if (profile->has_wide_keys)
        ((uint32_t *)keys)[place] = key;
    else
        ((uint16_t *)keys)[place] = (uint16_t)key;
}

static void write_keys(em_profile *profile, struct shape shape)
{
    uint32_t place = 0;
    for (uint32_t i = 0; place < shape.backedges; i++) {
        if (!shape.marks || shape.marks[i])
            write_key(profile, place++, shape.keys[i]);
    }
    for (uint32_t i = 0; !profile->has_dense_keys && place < shape.count; i++) {
        if (!shape.marks || !shape.marks[i])
            write_key(profile, place++, shape.keys[i]);
    }
}

/* How many of its counters are in a cell. */
static uint32_t cell_size(const em_collector *collector, const struct shape *shape)
{
    if (!collector->kind->has_counters)
        return 0;
    return 1 + (collector->slabs.stripes > 1 || shape->is_array ? shape->count : shape->backedges);
}

static size_t body_bytes(const em_collector *collector, const struct shape *shape)
{
    const struct kind *kind = collector->kind;
    const size_t counters = kind->has_counters ? 1 + shape->count - cell_size(collector, shape) : 0;
    return kind->fixed_bytes + counters * sizeof(em_counter) +
           (kind->key_bytes ? shape->count * kind->key_bytes(collector->config) : 0);
}

static em_profile *build(em_collector *collector, struct stored_method *method,
                         const struct shape *shape)
{
    const bool wide = shape->count > 0 && shape->keys[shape->count - 1] > UINT16_MAX;
    const bool dense = shape->count > 0 && shape->keys[shape->count - 1] == shape->count - 1;
    const uint32_t stored = dense ? shape->backedges : shape->count;
    const size_t bytes =
        sizeof(em_profile) + profile_key_bytes(stored, wide) + body_bytes(collector, shape);
    em_profile *profile = emi_arena_take(&method->loader->arena, bytes);
    if (!profile)
        return NULL;
    const uint32_t size = cell_size(collector, shape);
    const struct cell cell =
        size > 0 ? emi_cell_take(&collector->slabs, size, profile) : (struct cell){NULL, 0};
    if (size > 0 && !cell.slab)
        return NULL;
    *profile = (em_profile){.method = method,
                            .next = method->profiles,
                            .slab = cell.slab,
                            .checksum = shape->checksum,
                            .key_count = shape->count,
                            .backedge_count = shape->backedges & (2 * EM_MAX_KEYS - 1),
                            .is_array = shape->is_array,
                            .has_dense_keys = dense,
                            .has_wide_keys = wide,
                            .cell = (uint16_t)cell.index,
                            .collector = (uint8_t)collector->index};
    write_keys(profile, *shape);
    if (collector->kind->init)
        collector->kind->init(profile);
    emi_profile_arm(profile, true);
    return profile;
}

static em_status add_locked(em_collector *collector, em_method handle, const struct shape *shape,
                            em_profile **profile, em_error *error)
{
    struct store *store = collector->store;
    index_cell *row = index_row(&store->methods, handle);
    struct stored_method *method = NULL;
    if (!row)
        return emi_method_find(store, handle, &method, error);
    method = row[1];
    em_profile *known = row[2 + collector->index];
    if (known && (known->checksum != shape->checksum || known->key_count != shape->count ||
                  known->is_array != shape->is_array))
        return FAIL(error, EM_ERROR_STALE, "%s has a profile of other code for method %p",
                    collector->config->name, handle);
    *profile = known;
    if (known)
        return FAIL(error, EM_ERROR_EXISTS, "%s has a profile for method %p already",
                    collector->config->name, handle);
    *profile = build(collector, method, shape);
    if (!*profile)
        return FAIL_MEMORY(error);
    method->profiles = *profile;
    method->loader->profile_count++;
    store->profiles_created++;
    index_set(row, 1 + collector->index, *profile);
    return EM_OK;
}

static em_status add(em_collector *collector, em_method method, const struct shape *shape,
                     em_profile **profile, em_error *error)
{
    if (collector->kind->takes_keys && shape->count > 0 &&
        shape->keys[shape->count - 1] == EM_NO_KEY)
        return FAIL(error, EM_ERROR_ARGUMENT, "EM_NO_KEY cannot be a key");
    mutex_lock(&collector->store->lock);
    const em_status status = add_locked(collector, method, shape, profile, error);
    mutex_unlock(&collector->store->lock);
    return status;
}

em_status em_profile_create(em_collector *collector, em_method method, const em_profile_spec *spec,
                            em_profile **profile, em_error *error)
{
    REQUIRE(profile, error);
    *profile = NULL;
    REQUIRE(collector && method, error);
    struct shape shape;
    TRY(read_spec(collector->kind, spec, &shape, error));
    if (!shape.is_array && is_rising(&shape))
        return add(collector, method, &shape, profile, error);
    struct heap *heap = &collector->store->fixed;
    uint64_t *scratch = emi_allocate(heap, scratch_bytes(&shape));
    em_status status = sort_shape(&shape, scratch, error);
    if (status == EM_OK)
        status = add(collector, method, &shape, profile, error);
    emi_free(heap, scratch, scratch_bytes(&shape));
    return status;
}
