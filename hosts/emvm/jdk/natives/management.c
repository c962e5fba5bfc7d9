/* java.lang.management: the heap, threads and time. The JDK calls these through a table, whose
 * layout is that of HotSpot's jmm.h. A figure that emvm does not keep is -1. */
#include "hosts/emvm/base/gc.h"
#include "hosts/emvm/jdk/natives/natives.h"
#include "hosts/emvm/runtime/stack.h"

#include <unistd.h>

enum {
    JMM_VERSION = 0x20030000,
    TABLE_SIZE = 40,
    HAS_CPU_TIMES = 3 << 3,
    MILLISECOND = 1000000
};

enum attribute {
    LIVE_THREADS = 4,
    DAEMON_THREADS = 6,
    START_TIME = 7,
    UPTIME = 11,
    MEASURES_CPU_TIME = 24,
    FLAG_COUNT = 104,
    PROCESS_ID = 201
};

static int64_t start_time;

__attribute__((constructor)) static void note_start(void)
{
    start_time = clock_read(CLOCK_MONOTONIC);
}

static int64_t refuse(struct thread *thread)
{
    throw_unsupported(thread, "this part of java.lang.management");
    return 0;
}

static int32_t version(void)
{
    return JMM_VERSION;
}

static int32_t optional_support(UNUSED struct thread *thread, uint32_t *bits)
{
    *bits = HAS_CPU_TIMES;
    return 0;
}

static struct object *no_pools(struct thread *thread)
{
    return boot_array(thread, "java/lang/management/MemoryPoolMXBean", 0);
}

static struct object *no_managers(struct thread *thread)
{
    return boot_array(thread, "java/lang/management/MemoryManagerMXBean", 0);
}

/* All that is outside the heap is in pools, of which there are none. */
static struct object *memory_usage(struct thread *thread, bool of_heap)
{
    GC_word size = 0;
    GC_word unused = 0;
    if (of_heap)
        GC_get_heap_usage_safe(&size, &unused, NULL, NULL, NULL);
    const size_t limit = size > gc_heap_limit() ? size : gc_heap_limit();
    value arguments[9] = {[1].j = -1,
                          [3].bits = size - unused,
                          [5].bits = size,
                          [7].j = of_heap ? (int64_t)limit : -1};
    return construct(thread, "java/lang/management/MemoryUsage", "(JJJJ)V", arguments);
}

static int64_t count_threads(struct thread *thread, bool only_daemons)
{
    struct object *all = thread_list(thread);
    int64_t count = 0;
    for (int32_t i = 0; all && i < all->length; i++)
        count += !only_daemons || MEMBER(ELEMENTS(all, struct object *)[i], "daemon", bool);
    return count;
}

static int64_t number(struct thread *thread, UNUSED struct object *owner, enum attribute attribute)
{
    const int64_t uptime = clock_read(CLOCK_MONOTONIC) - start_time;
    switch (attribute) {
    case LIVE_THREADS:
    case DAEMON_THREADS:
        return count_threads(thread, attribute == DAEMON_THREADS);
    case START_TIME:
        return (clock_read(CLOCK_REALTIME) - uptime) / MILLISECOND;
    case UPTIME:
        return uptime / MILLISECOND;
    case FLAG_COUNT:
        return 0;
    case PROCESS_ID:
        return getpid();
    default:
        return -1;
    }
}

static bool is_on(UNUSED struct thread *thread, enum attribute attribute)
{
    return attribute == MEASURES_CPU_TIME;
}

static struct object *find_thread(struct object *all, int64_t id)
{
    for (int32_t i = 0; all && i < all->length; i++) {
        if (MEMBER(ELEMENTS(all, struct object *)[i], "tid", int64_t) == id)
            return ELEMENTS(all, struct object *)[i];
    }
    return NULL;
}

/* User time is not told apart from system time. An id of 0 is the caller's. */
static int64_t cpu_time(struct thread *thread, int64_t id)
{
    struct object *object = id ? find_thread(thread_list(thread), id) : thread->object;
    clockid_t clock = 0;
    pthread_mutex_lock(&thread_lock);
    const struct thread *other = object ? THREAD_OF(object) : NULL;
    const bool is_known =
        other && other->handle && pthread_getcpuclockid(other->handle, &clock) == 0;
    const int64_t time = is_known ? clock_read(clock) : -1;
    pthread_mutex_unlock(&thread_lock);
    return time;
}

static struct object *describe(struct thread *thread, struct object *object, int32_t depth)
{
    const int32_t most = depth < 0 || depth > MAX_TRACE_DEPTH ? MAX_TRACE_DEPTH : depth;
    struct object *trace = object ? stack_trace_of(thread, object, most) : NULL;
    if (!trace)
        return NULL;
    value arguments[14] = {[1].ref = object, [2].i = THREAD_STATUS(object),
                           [5].j = -1,       [7].j = -1,
                           [9].j = -1,       [11].j = -1,
                           [13].ref = trace};
    return construct(thread, "java/lang/management/ThreadInfo",
                     "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ"
                     "[Ljava/lang/StackTraceElement;)V",
                     arguments);
}

/* Without `ids`, it describes all threads. Without `infos`, it makes that. */
static struct object *describe_threads(struct thread *thread, struct object *ids, int32_t depth,
                                       struct object *infos)
{
    struct object *all = thread_list(thread);
    if (all && !infos)
        infos = boot_array(thread, "java/lang/management/ThreadInfo",
                           (uint32_t)(ids ? ids : all)->length);
    for (int32_t i = 0; all && infos && i < infos->length && !thread->exception; i++) {
        struct object *object =
            ids ? find_thread(all, ELEMENTS(ids, int64_t)[i]) : ELEMENTS(all, struct object *)[i];
        ELEMENTS(infos, struct object *)[i] = describe(thread, object, depth);
    }
    return infos;
}

static struct object *dump_threads(struct thread *thread, struct object *ids, UNUSED bool monitors,
                                   UNUSED bool synchronizers, int32_t depth)
{
    return describe_threads(thread, ids, depth, NULL);
}

JVM_PLAIN(void *, GetManagement, void)
{
    static void *table[TABLE_SIZE] = {
        [2] = version,     [3] = optional_support, [4] = describe_threads, [5] = no_pools,
        [6] = no_managers, [11] = memory_usage,    [12] = number,          [13] = is_on,
        [17] = cpu_time,   [19] = native_zero,     [27] = cpu_time,        [33] = dump_threads};
    for (size_t i = 0; i < TABLE_SIZE; i++)
        table[i] = table[i] ? table[i] : (void *)refuse;
    return table;
}
