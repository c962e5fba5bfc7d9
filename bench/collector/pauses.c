/* Whether libem stays quick as its load grows: a tick among promoted methods, a long queue, and how
 * long the EM's own work makes a VM's thread wait. */
#include "bench/collector/bench.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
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
    double waits[MOST_WAITS];
} probe;

/* A VM's thread that starts a method and unloads its loader, again and again. */
static void *start_and_unload(void *unused)
{
    while (probe.goes_on && probe.count < MOST_WAITS) {
        probe.next += LOADER_METHODS;
        const double start = nanoseconds();
        libem.add_loader(loader_of(probe.next));
        libem.create(loader_of(probe.next), method_at(probe.next));
        const double started = nanoseconds();
        libem.unload(loader_of(probe.next));
        probe.waits[probe.count++] = started - start;
        probe.waits[probe.count++] = nanoseconds() - started;
        usleep(100);
    }
    return unused;
}

static void measure_waits(const char *during, void (*work)(void))
{
    pthread_t thread;
    char name[64];
    probe.count = 0;
    probe.goes_on = true;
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
