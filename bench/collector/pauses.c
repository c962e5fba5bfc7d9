/* Whether libem stays quick as its load grows: a tick among promoted methods, a long queue, and how
 * long the EM's own work makes a VM's thread wait. */
#include "bench/collector/bench.h"

#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LONG_QUEUE "em.queue.size=65536\nem.queue.loadFactor=0\nem.queue.coldAfter=0\n"

enum {
    TICKS = 101,
    SHORT_QUEUE_LENGTH = 1000,
    LONG_QUEUE_LENGTH = 16000,
    TAKES = RUNS * LONG_QUEUE_LENGTH,
    MOST_WAITS = 1 << 20
};

static uint64_t figure(const char *name)
{
    uint64_t value = 0;
    require(em_stat(state.em, name, &value, NULL) == EM_OK, name);
    return value;
}

static void drain(void)
{
    require(em_drain(state.em, EM_FOREVER, NULL) == EM_OK, "em_drain");
}

/* Makes loops hot, by different amounts, in every `stride`th method from `first`. */
static void heat(size_t first, size_t stride, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const em_profile *profile = em_profile_find(state.edges, method_at(first + i * stride));
        *em_profile_counter(profile, keys[5]) = BACKEDGE_THRESHOLD + i * 7919 % 10007;
    }
}

static double idle_tick(size_t count, size_t promoted)
{
    double samples[TICKS];
    libem_open(LONG_QUEUE, false);
    create_all(&libem, count);
    heat(0, 10, promoted);
    for (size_t i = 0; i < TICKS; i++) {
        const double start = nanoseconds();
        libem.tick();
        samples[i] = nanoseconds() - start;
        drain();
    }
    require(figure("recompiled") == promoted, "promotion");
    libem_close();
    return quantile(samples, TICKS, 0.5);
}

/* All that the EM does for a queued method, with a compile that costs nothing. Every length takes
 * the same methods in all, so that the event log is as full. */
static double take(size_t count, size_t length)
{
    double samples[TAKES / SHORT_QUEUE_LENGTH];
    const size_t runs = TAKES / length;
    libem_open(LONG_QUEUE, false);
    create_all(&libem, count);
    for (size_t run = 0; run < runs; run++) {
        heat(run, runs, length);
        while (figure("queue_length") < length)
            libem.tick();
        const double start = nanoseconds();
        drain();
        samples[run] = (nanoseconds() - start) / (double)length;
    }
    libem_close();
    return quantile(samples, runs, 0.5);
}

static struct {
    atomic_bool goes_on;
    size_t next; /* a method that no call has had */
    size_t count;
    double longest_own; /* less the time in which it could have run, but had no core */
    double waits[MOST_WAITS];
} probe;

/* The nanoseconds for which a thread has stood in the kernel's run queue. */
static double time_without_core(int schedstat)
{
    char text[128] = "";
    require(pread(schedstat, text, sizeof text - 1, 0) > 0 && strchr(text, ' '), "schedstat");
    return strtod(strchr(text, ' '), NULL);
}

static void start_one(void)
{
    libem.add_loader(loader_of(probe.next));
    libem.create(loader_of(probe.next), method_at(probe.next));
}

static void unload_one(void)
{
    libem.unload(loader_of(probe.next));
}

static void time_call(void (*call)(void), int schedstat)
{
    const double without_core = time_without_core(schedstat);
    const double start = nanoseconds();
    call();
    const double wait = nanoseconds() - start;
    const double own = wait - (time_without_core(schedstat) - without_core);
    probe.waits[probe.count++] = wait;
    probe.longest_own = own > probe.longest_own ? own : probe.longest_own;
}

/* A VM's thread that starts a method and unloads its loader, again and again. */
static void *start_and_unload(void *unused)
{
    const int schedstat = open("/proc/thread-self/schedstat", O_RDONLY);
    while (probe.goes_on && probe.count < MOST_WAITS) {
        probe.next += LOADER_METHODS;
        time_call(start_one, schedstat);
        time_call(unload_one, schedstat);
        usleep(100);
    }
    close(schedstat);
    return unused;
}

static void measure_waits(const char *during, void (*work)(void))
{
    pthread_t thread;
    char name[64];
    probe.count = 0;
    probe.longest_own = 0;
    probe.goes_on = true;
    malloc_trim(0); /* or the probe's first call tidies up after the last measurement */
    require(pthread_create(&thread, NULL, start_and_unload, NULL) == 0, "a thread");
    usleep(2000);
    work();
    probe.goes_on = false;
    pthread_join(thread, NULL);
    require(probe.count > 0, "a wait");
    snprintf(name, sizeof name, "wait_p99_%s", during);
    print_row(name, quantile(probe.waits, probe.count, 0.99), 0);
    snprintf(name, sizeof name, "wait_longest_%s", during);
    print_row(name, quantile(probe.waits, probe.count, 1), 0);
    snprintf(name, sizeof name, "wait_longest_less_run_queue_%s", during);
    print_row(name, probe.longest_own, 0);
}

/* Uses a core but not the EM, to show what the machine alone adds. */
static void spin(void)
{
    for (const double end = nanoseconds() + 1e9; nanoseconds() < end;)
        continue;
}

static void tick_often(void)
{
    for (size_t i = 0; i < 10; i++)
        libem.tick();
}

static em_snapshot *snapshot;

static void take_snapshot(void)
{
    require(em_snapshot_take(state.em, 0, &snapshot, NULL) == EM_OK, "em_snapshot_take");
}

static void measure_all_waits(size_t count)
{
    probe.next = count;
    libem_open(LONG_QUEUE, false);
    create_all(&libem, count);
    measure_waits("no_work", spin);
    heat(0, count / LONG_QUEUE_LENGTH, LONG_QUEUE_LENGTH);
    measure_waits("ticks", tick_often);
    require(figure("queue_length") == LONG_QUEUE_LENGTH, "a long queue");
    measure_waits("drain", drain);
    measure_waits("snapshot", take_snapshot);
    require(em_snapshot_method(snapshot, count - 1), "a record for each method");
    em_snapshot_free(snapshot);
    libem_close();
    libem_open("P.halfLife=100ms\n", false);
    create_all(&libem, count);
    measure_waits("decay", tick_often);
    libem_close();
}

void run_pauses(size_t count)
{
    /* Against all cold. */
    print_row("tick_tenth_promoted", idle_tick(count, count / 10), idle_tick(count, 0));
    /* Against the short queue. */
    print_row("take_from_long_queue", take(count, LONG_QUEUE_LENGTH),
              take(count, SHORT_QUEUE_LENGTH));
    measure_all_waits(10 * count);
}
