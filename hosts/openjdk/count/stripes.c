#include "hosts/openjdk/count/stripes.h"

#include "hosts/openjdk/count/notes.h"
#include "hosts/openjdk/count/probes.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards all changes */
static uint32_t threads_in[MAX_STRIPES];

/* Every cell below both counts is mapped, and never moves. */
static uint64_t *cells[MAX_CHUNKS][MAX_STRIPES];
static _Atomic uint32_t stripe_count = 1;
static uint32_t chunk_count;

/* Only the pages that are counted in take memory. */
static bool map_cell(uint32_t chunk, uint32_t stripe)
{
    const size_t size = CHUNK_SIZE * sizeof(uint64_t);
    if (cells[chunk][stripe])
        return true;
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return false;
    /* Or, where cells lie side by side, one count would take two megabytes. */
    madvise(memory, size, MADV_NOHUGEPAGE);
    cells[chunk][stripe] = memory;
    return true;
}

static const char *add_chunk(JNIEnv *jni)
{
    static jlong addresses[MAX_STRIPES];
    for (uint32_t stripe = 0; stripe < stripe_count; stripe++) {
        if (!map_cell(chunk_count, stripe))
            return "there is no address space left for its counters";
    }
    for (uint32_t stripe = 0; stripe < MAX_STRIPES; stripe++)
        addresses[stripe] =
            (jlong)(uintptr_t)cells[chunk_count][stripe < stripe_count ? stripe : 0];
    if (!probes_add_chunk(jni, chunk_count, addresses))
        return "the Java heap has no room for its probes' switches";
    chunk_count++;
    return NULL;
}

const char *stripes_extend(JNIEnv *jni, uint32_t id_end)
{
    const char *fault = NULL;
    pthread_mutex_lock(&lock);
    while (!fault && chunk_count * CHUNK_SIZE < id_end)
        fault = add_chunk(jni);
    pthread_mutex_unlock(&lock);
    return fault;
}

static bool add_stripe(JNIEnv *jni)
{
    bool is_mapped = stripe_count < MAX_STRIPES;
    for (uint32_t chunk = 0; is_mapped && chunk < chunk_count; chunk++)
        is_mapped = map_cell(chunk, stripe_count);
    for (uint32_t chunk = 0; is_mapped && chunk < chunk_count; chunk++)
        probes_set_stripe(jni, chunk, stripe_count, cells[chunk][stripe_count]);
    stripe_count += is_mapped;
    return is_mapped;
}

/* A free stripe, or a new one, or else the one with the fewest threads. */
static uint32_t choose_stripe(JNIEnv *jni)
{
    uint32_t best = 0;
    for (uint32_t stripe = 1; stripe < stripe_count; stripe++) {
        if (threads_in[stripe] == 0)
            return stripe;
        if (best == 0 || threads_in[stripe] < threads_in[best])
            best = stripe;
    }
    if (add_stripe(jni))
        return stripe_count - 1;
    notes_add(NOTE_SHARED_COUNTERS);
    return best;
}

void stripes_join(JNIEnv *jni, jthread thread)
{
    pthread_mutex_lock(&lock);
    if (probes_thread_stripe(jni, thread) == 0) {
        const uint32_t stripe = choose_stripe(jni);
        threads_in[stripe]++;
        probes_give_stripe(jni, thread, stripe);
    }
    pthread_mutex_unlock(&lock);
}

void stripes_leave(JNIEnv *jni, jthread thread)
{
    const uint32_t stripe = probes_thread_stripe(jni, thread);
    if (stripe == 0)
        return;
    probes_give_stripe(jni, thread, 0);
    pthread_mutex_lock(&lock);
    threads_in[stripe]--;
    pthread_mutex_unlock(&lock);
}

void stripes_adopt_threads(JNIEnv *jni)
{
    jint count = 0;
    jthread *threads = NULL;
    if ((*agent.jvmti)->GetAllThreads(agent.jvmti, &count, &threads) != JVMTI_ERROR_NONE)
        return;
    (*jni)->EnsureLocalCapacity(jni, count + 16);
    for (jint i = 0; i < count; i++)
        stripes_join(jni, threads[i]);
    (*agent.jvmti)->Deallocate(agent.jvmti, (unsigned char *)threads);
}

void stripes_sum(uint32_t first_id, uint32_t count, uint64_t *restrict totals)
{
    memset(totals, 0, count * sizeof *totals);
    while (count > 0) {
        const uint32_t start = first_id % CHUNK_SIZE;
        const uint32_t length = count < CHUNK_SIZE - start ? count : CHUNK_SIZE - start;
        for (uint32_t stripe = 0, used = stripe_count; stripe < used; stripe++) {
            const uint64_t *restrict counts = cells[first_id / CHUNK_SIZE][stripe] + start;
            for (uint32_t i = 0; i < length; i++)
                totals[i] += counts[i];
        }
        first_id += length;
        totals += length;
        count -= length;
    }
}

void stripes_clear(uint32_t id)
{
    for (uint32_t stripe = 0, used = stripe_count; stripe < used; stripe++) {
        uint64_t *counter = &cells[id / CHUNK_SIZE][stripe][id % CHUNK_SIZE];
        /* Writing a zero over a zero would bring its page into memory. */
        if (*counter)
            *counter = 0;
    }
}
