#include "hosts/openjdk/counters.h"

#include "hosts/openjdk/probes.h"
#include "hosts/openjdk/stripes.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    EXACT_SIZES = 32, /* longer runs are rounded up to a power of two */
    SIZE_CLASSES = EXACT_SIZES + 32,
    SCAN_SIZE = 512 /* counters summed at a time, so that the sums stay in the cache */
};

/* All by id. */
struct tables {
    uint64_t stripes[MAX_STRIPES][MAX_PROBES];
    uint64_t totals[MAX_PROBES]; /* over all stripes, as last read */
    uint64_t copied[MAX_PROBES]; /* the totals that the EM has been given */
    struct method *owners[MAX_PROBES];
    uint32_t next_free[MAX_PROBES]; /* at the first id of a free run */
};

/* It guards all here but `stripes`, which probes write at any time. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct tables *tables;
static uint32_t free_runs[SIZE_CLASSES]; /* lists that end at id 0, which is never given out */
static uint32_t id_end = 1;

uint64_t *counters_reserve(void)
{
    void *memory = mmap(NULL, sizeof *tables, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    /* Or each thread's first count would take two megabytes. */
    madvise(memory, sizeof *tables, MADV_NOHUGEPAGE);
    tables = memory;
    return tables->stripes[0];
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
    tables->next_free[first_id] = *list;
    *list = first_id;
}

static const char *take_run(JNIEnv *jni, uint32_t count, uint32_t *first_id)
{
    uint32_t *list = free_list(&count);
    if (!*list && count > MAX_PROBES - id_end)
        return "all 4,194,304 probes are in use";
    *first_id = *list ? *list : id_end;
    if (!probes_switch(jni, *first_id, count, true))
        return "the Java heap has no room for its probes' switches";
    if (*list)
        *list = tables->next_free[*first_id];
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
        tables->owners[first_id + i] = method;
    pthread_mutex_unlock(&lock);
}

/* These reads race with the probes. An aligned 64-bit count is read whole. */
static void read_totals(uint32_t first_id, uint32_t count)
{
    uint64_t *restrict totals = &tables->totals[first_id];
    memcpy(totals, &tables->stripes[0][first_id], count * sizeof *totals);
    for (uint32_t stripe = 1, used = stripes_used(); stripe < used; stripe++) {
        const uint64_t *restrict counts = &tables->stripes[stripe][first_id];
        for (uint32_t i = 0; i < count; i++)
            totals[i] += counts[i];
    }
}

/* Returns the new hits of probes that are switched off. */
static uint64_t copy_counts(const struct method *method)
{
    const uint64_t *totals = &tables->totals[method->first_id];
    uint64_t *copied = &tables->copied[method->first_id];
    uint64_t stale_hits = 0;
    read_totals(method->first_id, method->probe_count);
    for (uint32_t i = 0; method->is_switched_off && i < method->probe_count; i++)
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
        probes_switch(jni, method->first_id, method->probe_count, false);
    }
    pthread_mutex_unlock(&lock);
}

static void clear_id(uint32_t id)
{
    /* Writing a zero over a zero would bring its page into memory. */
    for (uint32_t stripe = 0, used = stripes_used(); stripe < used; stripe++) {
        if (tables->stripes[stripe][id])
            tables->stripes[stripe][id] = 0;
    }
    tables->copied[id] = 0;
    tables->owners[id] = NULL;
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
    if (memcmp(&tables->totals[first_id], &tables->copied[first_id], count * sizeof(uint64_t)) == 0)
        return 0;
    for (uint32_t id = first_id; id < first_id + count; id++) {
        if (tables->totals[id] != tables->copied[id] && tables->owners[id])
            stale_hits += copy_counts(tables->owners[id]);
    }
    return stale_hits;
}

/* The lock is let go between ranges, so that classes can load meanwhile. */
uint64_t counters_collect(void)
{
    uint64_t stale_hits = 0;
    for (uint32_t id = 0, left = 1; left > 0;) {
        pthread_mutex_lock(&lock);
        const uint32_t count = id_end - id < SCAN_SIZE ? id_end - id : SCAN_SIZE;
        stale_hits += collect_range(id, count);
        id += count;
        left = id_end - id;
        pthread_mutex_unlock(&lock);
    }
    return stale_hits;
}
