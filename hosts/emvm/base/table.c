#include "hosts/emvm/base/table.h"

#include "hosts/emvm/base/gc.h"

#include <string.h>

struct table_entry {
    const char *name;
    void *item;
    struct table_entry *next;
    uint32_t hash;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *look_up(const struct table *table, const char *name, uint32_t hash)
{
    const struct table_entry *entry = table->size ? table->buckets[hash & (table->size - 1)] : NULL;
    while (entry && (entry->hash != hash || strcmp(entry->name, name) != 0))
        entry = entry->next;
    return entry ? entry->item : NULL;
}

static void insert(struct table *table, struct table_entry *entry)
{
    struct table_entry **first = &table->buckets[entry->hash & (table->size - 1)];
    entry->next = *first;
    *first = entry;
}

static void enlarge(struct table *table)
{
    const struct table old = *table;
    table->size = old.size ? 4 * old.size : 4;
    table->buckets = gc_allocate(table->size * sizeof(struct table_entry *));
    for (uint32_t i = 0; i < old.size; i++) {
        while (old.buckets[i]) {
            struct table_entry *entry = old.buckets[i];
            old.buckets[i] = entry->next;
            insert(table, entry);
        }
    }
}

void *table_find(const struct table *table, const char *name)
{
    const uint32_t hash = hash_bytes(name, strlen(name));
    pthread_mutex_lock(&lock);
    void *item = look_up(table, name, hash);
    pthread_mutex_unlock(&lock);
    return item;
}

void *table_add(struct table *table, const char *name, void *item)
{
    const uint32_t hash = hash_bytes(name, strlen(name));
    pthread_mutex_lock(&lock);
    void *first = look_up(table, name, hash);
    if (!first) {
        if (table->count++ == table->size)
            enlarge(table);
        struct table_entry *entry = gc_allocate(sizeof *entry);
        *entry = (struct table_entry){.name = name, .item = item, .hash = hash};
        insert(table, entry);
    }
    pthread_mutex_unlock(&lock);
    return first ? first : item;
}

void **table_items(const struct table *table)
{
    pthread_mutex_lock(&lock);
    void **items = gc_allocate((table->count + 1) * sizeof *items);
    void **next = items;
    for (uint32_t i = 0; i < table->size; i++) {
        for (const struct table_entry *entry = table->buckets[i]; entry; entry = entry->next)
            *next++ = entry->item;
    }
    pthread_mutex_unlock(&lock);
    return items;
}
