/* An EM's state. The store's lock guards all of it, unless a member says otherwise.
 *
 * A function in em/ whose comment says "unlocks" is entered and left with the lock, and lets it go
 * around its callbacks. What such a function holds on to meanwhile, it has pinned. */
#ifndef EM_STATE_H
#define EM_STATE_H

#include "em/code_map.h"
#include "em/events.h"
#include "em/orders.h"
#include "em/queue.h"
#include "em/stats.h"
#include "em/steps.h"
#include "port/log.h"
#include "port/number.h"
#include "profilers/store.h"
#include "reports/save.h"

#include <em/manager.h>

/* When a collector next needs the timeout thread. */
struct schedule {
    uint64_t scan;
    uint64_t decay;
    uint64_t window; /* opens or closes */
    struct log log;
};

struct worker {
    em_manager *em;
    struct thread thread;
    uint32_t number; /* 0 for the timeout thread */
};

struct em_manager {
    struct store store;
    em_config *config;
    const struct policy_config *policy;
    char *plugin_directory;
    uint64_t created_at;
    struct log log;

    struct steps steps;
    struct queue queue;
    struct orders orders;
    struct events events;
    struct code_map code;
    struct schedule schedules[MAX_COLLECTORS];
    uint64_t next_save;
    uint64_t stats[STAT_COUNT];

    struct link activities;
    struct link jobs;  /* recompiles under way */
    struct link eager; /* histories of methods that are known to be hot: see em/watch.h */
    struct link ready; /* purged loaders that nothing pins */
    uint32_t holds;    /* while there are any, no loader is released */
    bool is_ticking;
    bool must_tick;
    bool is_stopped;
    bool has_reported;

    struct worker workers[1 + MAX_COMPILER_THREADS];
    uint32_t threads_started;
    uint32_t threads_running;
    struct condition timer_wake;
    struct condition work_wake;
    struct condition changed; /* work or a thread has ended, or a plug-in has opened */

    em_snapshot *saved;     /* from em.profile.in; fixed */
    struct mutex keep_lock; /* guards `kept`, and is taken before the store's */
    em_snapshot *kept;      /* the counts of unloaded methods */
    struct saver saver;     /* of em.profile.out; it has its own lock */
    FILE *compile_csv;      /* fixed, and guarded by its own lock */
};

static inline em_manager *manager_of(const struct store *store)
{
    return (em_manager *)(uintptr_t)store; /* its first member */
}

static inline void lock(em_manager *em)
{
    mutex_lock(&em->store.lock);
}

static inline void unlock(em_manager *em)
{
    mutex_unlock(&em->store.lock);
}

/* The time since em_create, by the host's clock. Never under the lock. */
uint64_t emi_now(const em_manager *em);

/* Tells the host and the log. Never under the lock. */
PRINTF_LIKE(2) void emi_warn(const em_manager *em, const char *format, ...);

#endif
