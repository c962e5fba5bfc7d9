/* The classic design: one mutex, a balanced tree by method (the C library's red-black tree),
 * separately allocated keys and 32-bit counters, a scan of every counter, and a sweep per unload.
 */
#include "bench/collector/bench.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

struct profile {
    em_method method;
    em_loader loader;
    uint32_t *keys;
    uint32_t *counters;
    uint8_t *backedges;
    uint32_t count;
    uint32_t checksum;
    uint32_t entries;
    bool is_hot;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void *tree;
static struct profile **watched;
static size_t watched_count;
static size_t watched_capacity;

static int compare_methods(const void *left, const void *right)
{
    const uintptr_t a = (uintptr_t)((const struct profile *)left)->method;
    const uintptr_t b = (uintptr_t)((const struct profile *)right)->method;
    return (a > b) - (a < b);
}

static void *copy_of(const void *bytes, size_t size)
{
    void *copy = malloc(size);
    require(copy, "memory");
    return memcpy(copy, bytes, size);
}

static void open_baseline(void)
{
    watched_count = watched_capacity = 0;
}

/* It keeps nothing for a loader. */
static void add_loader(em_loader loader)
{
    (void)loader;
}

static void create(em_loader loader, em_method method)
{
    const struct profile made = {method,
                                 loader,
                                 copy_of(keys, sizeof keys),
                                 calloc(KEYS, sizeof(uint32_t)),
                                 copy_of(backedges, sizeof backedges),
                                 KEYS,
                                 1,
                                 0,
                                 false};
    struct profile *profile = copy_of(&made, sizeof made);
    pthread_mutex_lock(&mutex);
    if (watched_count == watched_capacity) {
        watched_capacity = 2 * watched_capacity + 16;
        watched = reallocarray(watched, watched_capacity, sizeof(void *));
    }
    require(watched && made.counters && tsearch(profile, &tree, compare_methods), "memory");
    watched[watched_count++] = profile;
    pthread_mutex_unlock(&mutex);
}

static size_t look_up(const em_method *methods, size_t count)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        pthread_mutex_lock(&mutex);
        found += tfind(&(struct profile){.method = methods[i]}, &tree, compare_methods) != NULL;
        pthread_mutex_unlock(&mutex);
    }
    return found;
}

static void tick(void)
{
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < watched_count; i++) {
        struct profile *profile = watched[i];
        bool is_hot = profile->entries >= ENTRY_THRESHOLD;
        for (uint32_t key = 0; key < profile->count && !is_hot; key++)
            is_hot = profile->counters[key] >= BACKEDGE_THRESHOLD && profile->backedges[key];
        if (is_hot)
            profile->is_hot = true;
    }
    pthread_mutex_unlock(&mutex);
}

static void free_profile(void *node)
{
    struct profile *profile = node;
    free(profile->keys);
    free(profile->counters);
    free(profile->backedges);
    free(profile);
}

static void unload(em_loader loader)
{
    size_t kept = 0;
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < watched_count; i++) {
        if (watched[i]->loader == loader) {
            tdelete(watched[i], &tree, compare_methods);
            free_profile(watched[i]);
        } else {
            watched[kept++] = watched[i];
        }
    }
    watched_count = kept;
    pthread_mutex_unlock(&mutex);
}

const struct subject baseline = {open_baseline, add_loader, create, look_up, tick, unload};
