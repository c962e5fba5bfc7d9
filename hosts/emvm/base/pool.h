/* Zeroed memory that is freed all at once. */
#ifndef EMVM_POOL_H
#define EMVM_POOL_H

#include "hosts/emvm/base/memory.h"

struct pool {
    struct pool *next;
};

#define TAKE(pool, type, count) ((type *)pool_take(pool, (count) * sizeof(type)))

static inline void *pool_take(struct pool *pool, size_t size)
{
    struct pool *block = allocate(sizeof *block + size);
    block->next = pool->next;
    pool->next = block;
    return block + 1;
}

static inline void pool_free(struct pool pool)
{
    while (pool.next) {
        struct pool *block = pool.next;
        pool.next = block->next;
        free(block);
    }
}

#endif
