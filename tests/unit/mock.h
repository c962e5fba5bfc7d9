/* A mock VM, with a clock that the test moves and an allocator that counts and can fail.
 *
 * Every method is `for (i = 0; i < n; i++) s += i`. Its edges are 0 (into the loop), 1 (into the
 * body), 2 (out) and 3 (the backedge); its one value site is 7. */
#ifndef TESTS_MOCK_H
#define TESTS_MOCK_H

#include "tests/unit/harness.h"

#include <stdatomic.h>

/* Chains for mock_open. Each ends so that more keys can follow. */
#define TWO_STEPS                                                                                  \
    "chains=main\nmain.jits=BASE,OPT\nBASE.file=mock\nOPT.file=mock\nBASE.genProfile=P\n"          \
    "OPT.useProfile=P\nP.profilerType=EDGE_PROFILER\nP.entryThreshold=100\n"                       \
    "P.backedgeThreshold=1000\nP.tbsTimeout=10ms\n"
#define THREE_STEPS                                                                                \
    "chains=main\nmain.jits=BASE,MID,OPT\nBASE.file=mock\nMID.file=mock\nOPT.file=mock\n"          \
    "BASE.genProfile=EB\nMID.genProfile=P,V\nOPT.useProfile=P,V\nEB.profilerType=EB_PROFILER\n"    \
    "EB.entryThreshold=10\nEB.backedgeThreshold=100\nEB.tbsTimeout=10ms\n"                         \
    "P.profilerType=EDGE_PROFILER\nP.entryThreshold=100\nP.backedgeThreshold=1000\n"               \
    "P.tbsTimeout=10ms\nV.profilerType=VALUE_PROFILER\n"
#define EVERY_KIND                                                                                 \
    "chains=main\nmain.jits=BASE,OPT\nBASE.file=mock\nOPT.file=mock\n"                             \
    "BASE.genProfile=P,EB,V,B,T\nOPT.useProfile=P,V\nP.profilerType=EDGE_PROFILER\n"               \
    "P.entryThreshold=100\nP.tbsTimeout=10ms\nEB.profilerType=EB_PROFILER\nEB.mode=SYNC\n"         \
    "V.profilerType=VALUE_PROFILER\nB.profilerType=BLOCK_PROFILER\nT.profilerType=TRACE_"          \
    "PROFILER\n"

enum {
    BACKEDGE = 3,
    SITE = 7,
    CHECKSUM = 1234,
    MOCK_METHODS = 4096,
    MOCK_LOADERS = 16
};

struct mock_loader {
    char name[16]; /* a loader is also a value, with this name */
    _Atomic uint32_t releases;
    atomic_bool is_released;
};

struct mock_method {
    char name[64];
    struct mock_loader *loader;
    uint32_t checksum;
    _Atomic uint32_t level;
    _Atomic uint32_t hot_calls, compiles, installs, discards, reverts;
    em_job job;                                                /* the last */
    _Atomic(em_profile *) profiles[4][EM_COLLECTOR_TRACE + 1]; /* by level and kind */
};

struct mock {
    em_manager *em;
    em_host host;
    em_allocator allocator;
    _Atomic uint64_t now;
    _Atomic int64_t bytes;
    _Atomic int64_t fail_in;  /* the allocation that takes this to 0 fails */
    _Atomic uint32_t misuses; /* callbacks for a released method */
    _Atomic uint32_t threads_started, threads_ended, collects, unchains, closes;
    char warnings[2048];
    struct mock_method *compiled[MOCK_METHODS]; /* in order; not kept with threads */
    size_t compiled_count;

    uint32_t more_bytes; /* than the 21 of a method */
    bool threads_race;
    bool plants_nothing; /* the test makes the profiles */
    em_status (*on_compile)(em_job *job, em_error *error);
    void (*on_install)(const em_job *job);
    void (*on_revert)(struct mock_method *method);
    void (*on_hot)(struct mock_method *method);
    void (*on_describe)(struct mock_method *method);
    void (*on_release)(struct mock_loader *loader);

    struct mock_loader loaders[MOCK_LOADERS];
    struct mock_method methods[MOCK_METHODS];
};

extern struct mock vm;

/* Clears `vm` and fills its host. */
void mock_reset(void);
em_status mock_create(const char *config, em_error *error);

/* Both of those, and adds the loaders. */
void mock_open(const char *config);

/* Destroys the EM, and checks that nothing is left. */
void mock_close(void);

/* Names method `index` "m<index>" and starts it. */
em_status mock_try_start(size_t index, size_t loader, em_error *error);
struct mock_method *mock_start(size_t index, size_t loader);

/* Counts as the code of `level`, or the installed code, would. */
void mock_run_at(const struct mock_method *method, uint32_t level, uint64_t calls, uint64_t loops);
void mock_run(const struct mock_method *method, uint64_t calls, uint64_t loops);

/* Lets 10 ms pass and ticks; settling also drains. */
void mock_tick(void);
void mock_settle(void);

uint64_t stat_of(const char *name);
const char *why(struct mock_method *method);
em_state state_of(struct mock_method *method);

/* A fresh snapshot, which the next call or mock_close frees. */
const em_snapshot *snapshot_now(void);
const em_method_record *record_of(const em_snapshot *snapshot, const struct mock_method *method);

/* The events of a fresh snapshot, as words. */
const char *story(void);

/* A report's text, valid until the next call. */
const char *report_text(const em_snapshot *snapshot, em_report_kind kind,
                        const em_report_options *options);

/* Yields until it is so. A wait of minutes ends the whole run, as it may be on any thread. */
#define AWAIT(condition)                                                                           \
    for (uint32_t pauses = 0; !(condition); pauses++)                                              \
    mock_pause(pauses, #condition)
void mock_pause(uint32_t pauses, const char *condition);

#endif
