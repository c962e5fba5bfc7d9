/* Costs that the classic design has nothing to compare with. Where a row has a baseline, it is
 * libem itself in the plainer case, as the row's comment says. */
#include "bench/collector/bench.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define SHORT_PERIOD "P.tbsTimeout=10ms\n"

enum {
    ADDS = 10000000,
    DELAYS = 500,
    PERIOD_US = 10000
};

static em_method *order;
static size_t order_count;

/* The time for `threads` threads, each doing `operations` in `work`, per operation. */
static double time_threads(void *(*work)(void *), uintptr_t threads, size_t operations)
{
    double samples[RUNS];
    for (size_t run = 0; run < RUNS; run++) {
        pthread_t started[2];
        const double start = nanoseconds();
        for (uintptr_t t = 0; t < threads; t++)
            require(pthread_create(&started[t], NULL, work, (void *)t) == 0, "a thread");
        for (uintptr_t t = 0; t < threads; t++)
            pthread_join(started[t], NULL);
        samples[run] = (nanoseconds() - start) / (double)operations;
    }
    return quantile(samples, RUNS, 0.5);
}

static void *look_up_much(void *thread)
{
    for (size_t done = 0; done < ADDS; done += order_count)
        require(libem.look_up(order, order_count) == order_count, "a look-up");
    return thread;
}

static void *find_code(void *thread)
{
    em_code code;
    for (size_t i = 0; i < order_count; i++)
        require(em_code_find(state.em, (char *)order[i] + 10, &code), "a code look-up");
    return thread;
}

static void measure_lookups(size_t count)
{
    libem.open();
    create_all(&libem, count);
    /* Against one thread. */
    print_row("lookup_two_threads", time_threads(look_up_much, 2, ADDS),
              time_threads(look_up_much, 1, ADDS));
    for (size_t i = 0; i < count; i++)
        require(em_code_add(state.em, &(em_code){method_at(i), method_at(i), 64, NULL}, NULL) ==
                    EM_OK,
                "em_code_add");
    print_row("code_map_lookup", time_threads(find_code, 1, count), 0);
    libem_close();
}

/* Each thread counts the entries of a method of its own; the two are neighbours. */
static void *count_much(void *thread)
{
    const em_profile *profile = em_profile_find(state.edges, method_at((uintptr_t)thread));
    em_counter *counter = em_profile_entries(profile);
    const em_counter_layout layout = em_profile_layout(profile);
    for (size_t i = 0; i < ADDS; i++)
        em_count(counter, 1, layout, (uint32_t)(uintptr_t)thread);
    return thread;
}

/* Against one thread. */
static void measure_sharing(const char *measure, const char *settings)
{
    libem_open(settings, false);
    create_all(&libem, 2);
    print_row(measure, time_threads(count_much, 2, ADDS), time_threads(count_much, 1, ADDS));
    libem_close();
}

static em_value_site *site;

/* Nine samples in ten are of one class, as at most call sites. */
static void *record_much(void *thread)
{
    static const uintptr_t classes[10] = {8, 8, 8, 16, 8, 8, 8, 8, 8, 8};
    for (size_t i = 0; i < ADDS / 10; i++) {
        for (size_t j = 0; j < 10; j++)
            em_value_record(site, classes[j]);
    }
    return thread;
}

static void measure_values(void)
{
    const em_profile_spec spec = {.size = sizeof spec, .keys = keys, .key_count = 1};
    em_profile *profile = NULL;
    libem_open("A.genProfile=P,V\nV.profilerType=VALUE_PROFILER\n", false);
    create_all(&libem, 1);
    require(em_profile_create(em_collector_find(state.em, "V"), method_at(0), &spec, &profile,
                              NULL) == EM_OK,
            "a value profile");
    site = em_value_site_find(profile, keys[0]);
    print_row("value_record", time_threads(record_much, 1, ADDS), 0);
    libem_close();
}

static _Atomic double reported_at;

static void note_time(void)
{
    reported_at = nanoseconds();
}

static double cpu_nanoseconds(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec * 1e9 + (double)used.tv_nsec;
}

static void start_threads(const char *settings, size_t count)
{
    libem_open(settings, true);
    create_all(&libem, count);
    state.on_hot = note_time;
    require(em_start(state.em, NULL) == EM_OK, "em_start");
}

static void measure_idling(const char *measure, const char *settings, size_t count)
{
    start_threads(settings, count);
    const double cpu = cpu_nanoseconds();
    const double start = nanoseconds();
    sleep(2);
    print_row(measure, 100 * (cpu_nanoseconds() - cpu) / (nanoseconds() - start), 0);
    libem_close();
}

static void measure_delay(size_t count)
{
    uint16_t seed[3] = {4, 5, 6};
    double delays[DELAYS];
    start_threads(SHORT_PERIOD, count);
    for (size_t i = 0; i < DELAYS; i++) {
        usleep((useconds_t)nrand48(seed) % PERIOD_US);
        const em_profile *profile = em_profile_find(state.edges, order[i]);
        const double crossed_at = nanoseconds();
        em_count(em_profile_entries(profile), ENTRY_THRESHOLD, em_profile_layout(profile), 0);
        while (reported_at < crossed_at)
            usleep(200);
        delays[i] = (reported_at - crossed_at) / (PERIOD_US * 1e3);
    }
    print_row("delay_p99_periods", quantile(delays, DELAYS, 0.99), 0);
    libem_close();
}

void run_extras(size_t count)
{
    order = shuffled_methods(count);
    order_count = count;
    measure_lookups(count);
    measure_sharing("add_two_threads_plain", "");
    measure_sharing("add_two_threads_atomic", "P.counters=ATOMIC\n");
    measure_sharing("add_two_threads_striped", "P.counters=STRIPED\n");
    measure_values();
    measure_idling("idle_cpu_percent", "", count);
    measure_idling("idle_cpu_percent_at_10ms", SHORT_PERIOD, count);
    measure_delay(count);
    free(order);
}
