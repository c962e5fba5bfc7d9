#include "em/parts/code_map.h"

#include "port/error.h"
#include "profilers/index.h"

struct range {
    em_code code;
    struct link in_loader; /* or among the removed */
    uint32_t levels;
    range_link next[];
};

static uintptr_t start_of(const struct range *range)
{
    return (uintptr_t)range->code.start;
}

static size_t range_bytes(uint32_t levels)
{
    return sizeof(struct range) + levels * sizeof(range_link);
}

/* The last range that starts before `limit`, or NULL. path[i], if wanted, is the link after it. */
static struct range *last_before(struct code_map *map, uintptr_t limit, range_link **path)
{
    struct range *last = NULL;
    range_link *links = map->first;
    for (uint32_t level = CODE_LEVELS; level-- > 0;) {
        for (struct range *next = links[level]; next && start_of(next) < limit;
             next = links[level]) {
            last = next;
            links = next->next;
        }
        if (path)
            path[level] = &links[level];
    }
    return last;
}

void emi_code_map_init(struct code_map *map, struct heap *heap)
{
    map->heap = heap;
    list_init(&map->removed);
}

void emi_code_map_sweep(struct code_map *map)
{
    while (map->readers == 0 && !list_is_empty(&map->removed)) {
        struct range *range = ITEM_OF(list_pop(&map->removed), struct range, in_loader);
        emi_free(map->heap, range, range_bytes(range->levels));
    }
}

em_status emi_code_map_add(struct code_map *map, const em_code *code, struct link *owned,
                           em_error *error)
{
    const uintptr_t start = (uintptr_t)code->start;
    range_link *path[CODE_LEVELS];
    const struct range *before = last_before(map, start + code->length, path);
    if (before && start_of(before) + before->code.length > start)
        return FAIL(error, EM_ERROR_EXISTS, "the code at %p overlaps the code at %p", code->start,
                    before->code.start);
    /* One range in four reaches the next level. */
    const uint64_t bits = index_hash(code->start) >> 32 | UINT64_C(1) << 2 * (CODE_LEVELS - 1);
    const uint32_t levels = 1 + (uint32_t)__builtin_ctzll(bits) / 2;
    struct range *range = emi_allocate(map->heap, range_bytes(levels));
    if (!range)
        return FAIL_MEMORY(error);
    range->code = *code;
    range->levels = levels;
    list_append(owned, &range->in_loader);
    for (uint32_t level = 0; level < levels; level++) {
        range->next[level] = *path[level];
        *path[level] = range;
    }
    return EM_OK;
}

static bool remove_at(struct code_map *map, uintptr_t start)
{
    range_link *path[CODE_LEVELS];
    last_before(map, start, path);
    struct range *range = *path[0];
    if (!range || start_of(range) != start)
        return false;
    for (uint32_t level = range->levels; level-- > 0;)
        *path[level] = range->next[level];
    list_remove(&range->in_loader);
    list_append(&map->removed, &range->in_loader);
    return true;
}

bool emi_code_map_remove(struct code_map *map, const void *start)
{
    const bool found = remove_at(map, (uintptr_t)start);
    emi_code_map_sweep(map);
    return found;
}

void emi_code_map_purge(struct code_map *map, struct link *owned)
{
    while (!list_is_empty(owned))
        remove_at(map, start_of(ITEM_OF(owned->next, struct range, in_loader)));
    emi_code_map_sweep(map);
}

bool emi_code_map_find(struct code_map *map, const void *address, em_code *code)
{
    map->readers++;
    const struct range *range = last_before(map, (uintptr_t)address + 1, NULL);
    const bool found = range && (uintptr_t)address - start_of(range) < range->code.length;
    if (found)
        *code = range->code;
    map->readers--;
    return found;
}
