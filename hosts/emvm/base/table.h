/* A table of names, in the collected heap. It keeps its items alive, and never loses one. Any
 * thread may use it, and a zeroed one is empty. */
#ifndef EMVM_TABLE_H
#define EMVM_TABLE_H

#include <stddef.h>
#include <stdint.h>

struct table {
    struct table_entry **buckets;
    uint32_t size;
    uint32_t count;
};

void *table_find(const struct table *table, const char *name);

/* Returns the item that has this name from now on: the first to be added. `name` is not copied. */
void *table_add(struct table *table, const char *name, void *item);

/* The items, ended by NULL, in collected memory. */
void **table_items(const struct table *table);

static inline uint32_t hash_bytes(const void *bytes, size_t size)
{
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 16777619U;
    return hash;
}

#endif
