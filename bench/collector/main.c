/* Usage: collector [METHODS]
 * Each run of each collector has a process of its own, so that both start on a fresh heap. The runs
 * alternate, and a figure is their median. */
#include "bench/collector/bench.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

const uint32_t keys[KEYS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
const uint8_t backedges[KEYS] = {[5] = 1, [12] = 1};

enum measure {
    CREATE,
    LOOKUP,
    TICK,
    UNLOAD,
    UNLOAD_ALONE,
    BYTES,
    MEASURES
};

static const char *const names[MEASURES] = {"create", "lookup",       "tick",
                                            "unload", "unload_alone", "bytes"};

enum {
    DEFAULT_METHODS = 100000,
    MOST_METHODS = 10000000,
    SAMPLES = 21
};

em_method method_at(size_t index)
{
    return (em_method)(UINT64_C(0x7F0000000000) + index * 96);
}

em_loader loader_of(size_t method_index)
{
    return (em_loader)(UINT64_C(0x7E0000000000) + method_index / LOADER_METHODS * 256);
}

void create_all(const struct subject *subject, size_t count)
{
    for (size_t first = 0; first < count; first += LOADER_METHODS) {
        em_loader loader = loader_of(first);
        subject->add_loader(loader);
        for (size_t i = first; i < first + LOADER_METHODS && i < count; i++)
            subject->create(loader, method_at(i));
    }
}

em_method *shuffled_methods(size_t count)
{
    uint16_t seed[3] = {1, 2, 3};
    em_method *methods = calloc(count, sizeof *methods);
    require(methods, "memory");
    for (size_t i = 0; i < count; i++) {
        const size_t other = (size_t)nrand48(seed) % (i + 1);
        methods[i] = methods[other];
        methods[other] = method_at(i);
    }
    return methods;
}

double nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int compare_doubles(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

double quantile(double *samples, size_t count, double share)
{
    qsort(samples, count, sizeof *samples, compare_doubles);
    return samples[(size_t)((double)(count - 1) * share + 0.5)];
}

void print_row(const char *measure, double ours, double theirs)
{
    if (theirs > 0)
        printf("%s,%.2f,%.2f,%.2f\n", measure, ours, theirs, theirs / ours);
    else
        printf("%s,%.2f,,\n", measure, ours);
    fflush(stdout);
}

void require(bool condition, const char *what)
{
    if (condition)
        return;
    fprintf(stderr, "collector: failed: %s\n", what);
    _exit(1);
}

static double bytes_in_use(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

/* The process ends next, so the subject stays open. */
static void measure(const struct subject *subject, size_t count, double figures[MEASURES])
{
    em_method *order = shuffled_methods(count);
    double samples[SAMPLES];
    double alone[SAMPLES];
    subject->open();
    const double bytes = bytes_in_use();
    double start = nanoseconds();
    create_all(subject, count);
    figures[CREATE] = (nanoseconds() - start) / (double)count;
    figures[BYTES] = (bytes_in_use() - bytes) / (double)count;
    const size_t passes = count > DEFAULT_METHODS ? 1 : 5;
    for (size_t i = 0; i < passes; i++) {
        start = nanoseconds();
        require(subject->look_up(order, count) == count, "a look-up");
        samples[i] = (nanoseconds() - start) / (double)count;
    }
    figures[LOOKUP] = quantile(samples, passes, 0.5);
    for (size_t i = 0; i < SAMPLES; i++) {
        start = nanoseconds();
        subject->tick();
        samples[i] = nanoseconds() - start;
    }
    figures[TICK] = quantile(samples, SAMPLES, 0.5);
    for (size_t i = 0; i < SAMPLES; i++) {
        start = nanoseconds();
        subject->unload(loader_of(i * (count / SAMPLES)));
        alone[i] = nanoseconds() - start;
        subject->tick();
        samples[i] = nanoseconds() - start;
    }
    figures[UNLOAD] = quantile(samples, SAMPLES, 0.5);
    figures[UNLOAD_ALONE] = quantile(alone, SAMPLES, 0.5);
    require(subject->look_up(&(em_method){method_at(0)}, 1) == 0, "an unload");
    free(order);
}

/* medians[0] is libem's, and medians[1] the baseline's. */
static void compare(size_t count, size_t runs, double medians[2][MEASURES])
{
    double samples[2][MEASURES][RUNS];
    double *shared = mmap(NULL, sizeof(double[MEASURES]), PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(shared != MAP_FAILED, "mmap");
    for (size_t turn = 0; turn < 2 * runs; turn++) {
        const pid_t child = fork();
        if (child == 0) {
            measure(turn % 2 ? &baseline : &libem, count, shared);
            _exit(0);
        }
        int status = 1;
        require(waitpid(child, &status, 0) == child && status == 0, "a run");
        for (size_t i = 0; i < MEASURES; i++)
            samples[turn % 2][i][turn / 2] = shared[i];
    }
    for (size_t i = 0; i < 2 * MEASURES; i++)
        medians[i % 2][i / 2] = quantile(samples[i % 2][i / 2], runs, 0.5);
    munmap(shared, sizeof(double[MEASURES]));
}

int main(int argc, char **argv)
{
    char *rest = NULL;
    const size_t count = argc > 1 ? strtoul(argv[1], &rest, 10) : DEFAULT_METHODS;
    if (argc > 2 || (rest && *rest) || count < 10000 || count > MOST_METHODS) {
        fputs("Usage: scripts/bench collector [METHODS], from 10000 to 10000000\n", stderr);
        return 2;
    }
    double medians[2][MEASURES];
    puts("measure,libem,baseline,ratio");
    compare(count, RUNS, medians);
    for (size_t i = 0; i < MEASURES; i++)
        print_row(names[i], medians[0][i], medians[1][i]);
    if (argc > 1)
        return 0;
    double large[2][MEASURES];
    compare(10 * count, 3, large);
    for (size_t i = 0; i < MEASURES; i++) {
        char name[64];
        snprintf(name, sizeof name, "%s_growth_to_1m", names[i]);
        print_row(name, large[0][i] / medians[0][i], large[1][i] / medians[1][i]);
    }
    run_extras(count);
    run_pauses(count);
    return 0;
}
