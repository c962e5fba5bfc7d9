#include "port/heap.h"

#include "port/error.h"

#include <stdlib.h>
#include <string.h>

static void *system_allocate(void *context, size_t bytes)
{
    (void)context;
    return malloc(bytes);
}

static void system_free(void *context, void *block, size_t bytes)
{
    (void)context;
    (void)bytes;
    free(block);
}

em_status emi_heap_init(struct heap *heap, const em_allocator *allocator, em_error *error)
{
    atomic_init(&heap->bytes, 0);
    heap->allocator = (em_allocator){sizeof(em_allocator), NULL, system_allocate, system_free};
    if (!allocator)
        return EM_OK;
    TRY(COPY_SIZED(&heap->allocator, allocator, em_allocator, free, error));
    if (!heap->allocator.allocate || !heap->allocator.free)
        return FAIL(error, EM_ERROR_ARGUMENT, "an allocator needs both allocate and free");
    return EM_OK;
}

void *emi_allocate(struct heap *heap, size_t bytes)
{
    void *block = heap->allocator.allocate(heap->allocator.context, bytes);
    if (!block)
        return NULL;
    atomic_fetch_add_explicit(&heap->bytes, bytes, memory_order_relaxed);
    return memset(block, 0, bytes);
}

void emi_free(struct heap *heap, void *block, size_t bytes)
{
    if (!block)
        return;
    atomic_fetch_sub_explicit(&heap->bytes, bytes, memory_order_relaxed);
    heap->allocator.free(heap->allocator.context, block, bytes);
}

void *emi_reserve(struct heap *heap, void *items, size_t item_size, size_t *capacity, size_t wanted)
{
    if (items && wanted <= *capacity)
        return items;
    const size_t grown = wanted + *capacity + 8;
    void *moved = emi_allocate(heap, grown * item_size);
    if (!moved)
        return NULL;
    if (items)
        memcpy(moved, items, *capacity * item_size);
    emi_free(heap, items, *capacity * item_size);
    *capacity = grown;
    return moved;
}

char *emi_copy_text(struct heap *heap, const char *text)
{
    const size_t bytes = strlen(text) + 1;
    char *copy = emi_allocate(heap, bytes);
    return copy ? memcpy(copy, text, bytes) : NULL;
}

void emi_free_text(struct heap *heap, char *text)
{
    if (text)
        emi_free(heap, text, strlen(text) + 1);
}
