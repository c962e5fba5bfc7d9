/* Memory from the host's allocator, with a count of the bytes in use. */
#ifndef PORT_HEAP_H
#define PORT_HEAP_H

#include <em/base.h>
#include <stdatomic.h>

#define CACHE_LINE 64

struct heap {
    em_allocator allocator;
    _Atomic size_t bytes;
};

/* NULL means malloc. */
em_status emi_heap_init(struct heap *heap, const em_allocator *allocator, em_error *error);

/* Zeroed memory, or NULL. */
void *emi_allocate(struct heap *heap, size_t bytes);

/* NULL is allowed. The block may be the one that holds the heap itself. */
void emi_free(struct heap *heap, void *block, size_t bytes);

/* Makes room for `wanted` items in an array that has `*capacity`. Returns the array, which may have
 * moved, or NULL with the old one intact. */
void *emi_reserve(struct heap *heap, void *items, size_t item_size, size_t *capacity,
                  size_t wanted);

char *emi_copy_text(struct heap *heap, const char *text);
void emi_free_text(struct heap *heap, char *text);

static inline size_t round_up(size_t value, size_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

/* The first address on a cache line's boundary, at most CACHE_LINE bytes on. */
static inline void *align_to_line(void *address)
{
    return (char *)address + (-(uintptr_t)address & (CACHE_LINE - 1));
}

#endif
