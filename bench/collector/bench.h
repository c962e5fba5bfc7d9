/* The collector benchmark: two collectors behind one interface, and the helpers to time them. */
#ifndef BENCH_COLLECTOR_BENCH_H
#define BENCH_COLLECTOR_BENCH_H

#include <em/em.h>

enum {
    KEYS = 16,
    LOADER_METHODS = 100,
    ENTRY_THRESHOLD = 10000,
    BACKEDGE_THRESHOLD = 100000,
    RUNS = 5
};

extern const uint32_t keys[KEYS];
extern const uint8_t backedges[KEYS];

struct subject {
    void (*open)(void);
    void (*add_loader)(em_loader loader);
    void (*create)(em_loader loader, em_method method);
    /* Returns how many it found. */
    size_t (*look_up)(const em_method *methods, size_t count);
    void (*tick)(void);
    void (*unload)(em_loader loader);
};

extern const struct subject baseline;
extern const struct subject libem;

/* The EM behind `libem`. `settings` come before its configuration, and so beat it. */
extern struct libem_state {
    em_manager *em;
    em_collector *edges;
    void (*on_hot)(void);
} state;
void libem_open(const char *settings, bool has_real_clock);
void libem_close(void);

/* Handles as a VM's would be: the addresses of structs that stand side by side. */
em_method method_at(size_t index);
em_loader loader_of(size_t method_index);
void create_all(const struct subject *subject, size_t count);

/* The first `count` methods, in a seeded random order. The caller frees them. */
em_method *shuffled_methods(size_t count);

double nanoseconds(void);

/* Sorts the samples. */
double quantile(double *samples, size_t count, double share);

/* A baseline of 0 leaves it and the ratio empty. */
void print_row(const char *measure, double ours, double theirs);
void require(bool condition, const char *what);

void run_extras(size_t count);
void run_pauses(size_t count);

#endif
