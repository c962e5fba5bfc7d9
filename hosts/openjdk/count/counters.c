#include "hosts/openjdk/count/counters.h"

#include "hosts/openjdk/count/probes.h"
#include "hosts/openjdk/count/stripes.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXACT_SIZES = 32, /* longer runs are rounded up to a power of two */
    SIZE_CLASSES = EXACT_SIZES + 32,
    SCAN_SIZE = 512 /* counters summed at a time, so that the sums stay in the cache */
};

/* All by id. */
static struct {
    uint64_t *totals; /* over all stripes, as last read */
    uint64_t *copied; /* the totals that the EM has been given */
    struct method **owners;
    uint32_t *next_free; /* at the first id of a free run */
    uint32_t capacity;
} tables;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards all here */
static uint32_t free_runs[SIZE_CLASSES]; /* lists that end at id 0, which is never given out */
static uint32_t id_end = 1;

/* A table that cannot grow stays as it is, and sets `has_failed`. */
static void *grown(void *table, size_t item_size, uint32_t capacity, bool *has_failed)
{
    char *larger = realloc(table, capacity * item_size);
    *has_failed |= !larger;
    if (larger)
        memset(larger + tables.capacity * item_size, 0, (capacity - tables.capacity) * item_size);
    return larger ? larger : table;
}

static const char *make_room(JNIEnv *jni, uint32_t end)
{
    if (end > MAX_PROBES)
        return "all 4,194,304 probes are in use";
    if (end <= tables.capacity)
        return NULL;
    const uint32_t capacity = (end + CHUNK_SIZE - 1) / CHUNK_SIZE * CHUNK_SIZE;
    bool has_failed = false;
    tables.totals = grown(tables.totals, sizeof *tables.totals, capacity, &has_failed);
    tables.copied = grown(tables.copied, sizeof *tables.copied, capacity, &has_failed);
    tables.owners = grown(tables.owners, sizeof(void *), capacity, &has_failed);
    tables.next_free = grown(tables.next_free, sizeof *tables.next_free, capacity, &has_failed);
    const char *fault = has_failed ? "out of memory" : stripes_extend(jni, capacity);
    tables.capacity = fault ? tables.capacity : capacity;
    return fault;
}

/* Rounds `count` up to the size of its list's runs. */
static uint32_t *free_list(uint32_t *count)
{
    if (*count <= EXACT_SIZES)
        return &free_runs[*count];
    const uint32_t bits = 32 - (uint32_t)__builtin_clz(*count - 1);
    *count = 1U << bits;
    return &free_runs[EXACT_SIZES + bits];
}

static void free_run(uint32_t first_id, uint32_t count)
{
    uint32_t *list = free_list(&count);
    tables.next_free[first_id] = *list;
    *list = first_id;
}

static const char *take_run(JNIEnv *jni, uint32_t count, uint32_t *first_id)
{
    uint32_t *list = free_list(&count);
    const char *fault = *list ? NULL : make_room(jni, id_end + count);
    if (fault)
        return fault;
    *first_id = *list ? *list : id_end;
    probes_switch(jni, *first_id, count, SWITCH_ON);
    if (*list)
        *list = tables.next_free[*first_id];
    else
        id_end += count;
    return NULL;
}

const char *counters_take(JNIEnv *jni, uint32_t count, uint32_t *first_id)
{
    pthread_mutex_lock(&lock);
    const char *fault = take_run(jni, count, first_id);
    pthread_mutex_unlock(&lock);
    return fault;
}

void counters_give_back(uint32_t first_id, uint32_t count)
{
    pthread_mutex_lock(&lock);
    free_run(first_id, count);
    pthread_mutex_unlock(&lock);
}

void counters_attach(struct method *method, uint32_t first_id)
{
    pthread_mutex_lock(&lock);
    method->first_id = first_id;
    for (uint32_t i = 0; i < method->probe_count; i++)
        tables.owners[first_id + i] = method;
    pthread_mutex_unlock(&lock);
}

static void read_totals(uint32_t first_id, uint32_t count)
{
    stripes_sum(first_id, count, &tables.totals[first_id]);
}

/* Returns the new hits of probes that are switched off. */
static uint64_t copy_counts(struct method *method)
{
    const uint64_t *totals = &tables.totals[method->first_id];
    uint64_t *copied = &tables.copied[method->first_id];
    uint64_t stale_hits = 0;
    read_totals(method->first_id, method->probe_count);
    for (uint32_t i = 0; method->is_switched_off && method->has_switches && i < method->probe_count;
         i++)
        stale_hits += totals[i] > copied[i] ? totals[i] - copied[i] : 0;
    if (method->is_switched_off || method_add_counts(method, copied, totals))
        memcpy(copied, totals, method->probe_count * sizeof *copied);
    return stale_hits;
}

void counters_switch_off(JNIEnv *jni, struct method *method)
{
    pthread_mutex_lock(&lock);
    if (method->first_id) {
        copy_counts(method);
        method->is_switched_off = true;
        probes_switch(jni, method->first_id, method->probe_count, SWITCH_OFF);
    }
    pthread_mutex_unlock(&lock);
}

static void clear_id(uint32_t id)
{
    stripes_clear(id);
    tables.copied[id] = 0;
    tables.owners[id] = NULL;
}

void counters_detach(struct method *method)
{
    pthread_mutex_lock(&lock);
    if (method->first_id) {
        copy_counts(method);
        for (uint32_t i = 0; i < method->probe_count; i++)
            clear_id(method->first_id + i);
        free_run(method->first_id, method->probe_count);
        method->first_id = 0;
    }
    pthread_mutex_unlock(&lock);
}

static uint64_t collect_range(uint32_t first_id, uint32_t count)
{
    uint64_t stale_hits = 0;
    read_totals(first_id, count);
    if (memcmp(&tables.totals[first_id], &tables.copied[first_id], count * sizeof(uint64_t)) == 0)
        return 0;
    for (uint32_t id = first_id; id < first_id + count; id++) {
        if (tables.totals[id] != tables.copied[id] && tables.owners[id])
            stale_hits += copy_counts(tables.owners[id]);
    }
    return stale_hits;
}

/* The lock is let go between ranges, so that classes can load meanwhile. */
uint64_t counters_collect(void)
{
    uint64_t stale_hits = 0;
    for (uint32_t id = 1, left = 1; left > 0;) {
        pthread_mutex_lock(&lock);
        const uint32_t count = id_end - id < SCAN_SIZE ? id_end - id : SCAN_SIZE;
        stale_hits += count ? collect_range(id, count) : 0;
        id += count;
        left = id_end - id;
        pthread_mutex_unlock(&lock);
    }
    return stale_hits;
}
