#include "em/state.h"

#include <em/code.h>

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

void emi_code_sweep(em_manager *em)
{
    while (em->code.readers == 0 && !list_is_empty(&em->code.removed)) {
        struct range *range = ITEM_OF(list_pop(&em->code.removed), struct range, in_loader);
        emi_free(&em->store.live, range, range_bytes(range->levels));
    }
}

static em_status add(em_manager *em, const em_code *code, em_error *error)
{
    struct method *method = NULL;
    TRY(emi_method_find(&em->store, code->method, &method, error));
    const uintptr_t start = (uintptr_t)code->start;
    range_link *path[CODE_LEVELS];
    const struct range *before = last_before(&em->code, start + code->length, path);
    if (before && start_of(before) + before->code.length > start)
        return FAIL(error, EM_ERROR_EXISTS, "the code at %p overlaps the code at %p", code->start,
                    before->code.start);
    /* One range in four reaches the next level. */
    const uint64_t bits = index_hash(code->start) >> 32 | UINT64_C(1) << 2 * (CODE_LEVELS - 1);
    const uint32_t levels = 1 + (uint32_t)__builtin_ctzll(bits) / 2;
    struct range *range = emi_allocate(&em->store.live, range_bytes(levels));
    if (!range)
        return FAIL_MEMORY(error);
    range->code = *code;
    range->levels = levels;
    list_append(&method->loader->code, &range->in_loader);
    for (uint32_t level = 0; level < levels; level++) {
        range->next[level] = *path[level];
        *path[level] = range;
    }
    return EM_OK;
}

static bool remove_at(em_manager *em, uintptr_t start)
{
    range_link *path[CODE_LEVELS];
    last_before(&em->code, start, path);
    struct range *range = *path[0];
    if (!range || start_of(range) != start)
        return false;
    for (uint32_t level = range->levels; level-- > 0;)
        *path[level] = range->next[level];
    list_remove(&range->in_loader);
    list_append(&em->code.removed, &range->in_loader);
    return true;
}

void emi_code_purge(em_manager *em, struct loader *loader)
{
    while (!list_is_empty(&loader->code))
        remove_at(em, start_of(ITEM_OF(loader->code.next, struct range, in_loader)));
    emi_code_sweep(em);
}

em_status em_code_add(em_manager *em, const em_code *code, em_error *error)
{
    REQUIRE(em && code && code->length > 0, error);
    REQUIRE(code->length <= UINTPTR_MAX - (uintptr_t)code->start, error);
    lock(em);
    const em_status status = add(em, code, error);
    unlock(em);
    return status;
}

em_status em_code_remove(em_manager *em, const void *start, em_error *error)
{
    REQUIRE(em, error);
    lock(em);
    const bool found = remove_at(em, (uintptr_t)start);
    emi_code_sweep(em);
    unlock(em);
    return found ? EM_OK : FAIL(error, EM_ERROR_NOT_FOUND, "no code starts at %p", start);
}

bool em_code_find(em_manager *em, const void *address, em_code *code)
{
    if (!em || !code)
        return false;
    em->code.readers++;
    const struct range *range = last_before(&em->code, (uintptr_t)address + 1, NULL);
    const bool found = range && (uintptr_t)address - start_of(range) < range->code.length;
    if (found)
        *code = range->code;
    em->code.readers--;
    return found;
}
