/* Zeroed memory that is freed all at once. As in the rest of emvm, a lack of it ends the process.
 */
#ifndef EMVM_CODE_POOL_H
#define EMVM_CODE_POOL_H

#include "hosts/emvm/vm.h"

#include <stdlib.h>

struct pool {
    struct pool *next;
};

#define TAKE(pool, type, count) ((type *)pool_take(pool, (count) * sizeof(type)))

static inline void *pool_take(struct pool *pool, size_t size)
{
    struct pool *block = calloc(1, sizeof *block + size);
    if (!block)
        fatal("the compiler is out of memory");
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
