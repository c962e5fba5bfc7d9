/* An EM's state. The store's lock guards all of it, unless a member says otherwise.
 *
 * Only em/state, em/output and em/driver see this struct, take the lock or call the host. A
 * function whose comment says "unlocks" is entered and left with the lock, and lets it go on the
 * way. What such a function holds on to meanwhile, it has pinned. */
#ifndef EM_STATE_MANAGER_H
#define EM_STATE_MANAGER_H

#include "em/parts/code_map.h"
#include "em/parts/event_log.h"
#include "em/parts/queue.h"
#include "em/parts/stats.h"
#include "em/state/steps.h"
#include "port/log.h"
#include "port/number.h"
#include "profilers/samples.h"
#include "profilers/store.h"
#include "reports/save.h"

#include <em/manager.h>
#include <em/origin.h>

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

/* Work orders: a bit for each collector, and one each for loading and saving a profile. One order
 * of each kind runs at a time. */
struct orders {
    uint64_t waiting;
    uint64_t running;
    uint64_t mode_changes; /* the rest of the waiting open or close a window */
    em_counting modes[MAX_COLLECTORS];
};

/* What a snapshot says of its process. */
struct origin {
    em_process process; /* its texts are fixed */
    /* What the parent of a fork had counted. It changes only while the process has one thread. */
    em_snapshot *inherited;
    atomic_bool has_reset; /* counts have been set to zero since */

    uintptr_t first_runner; /* the thread of the latest first run, or 0 */
    atomic_bool has_threads;
    atomic_bool may_race;
    atomic_bool has_raced_record;
};

/* The counts of unloaded methods. */
struct unloaded {
    em_snapshot *counts; /* NULL if none are kept */
    struct link waiting;
    uint64_t loaders; /* how many have left their records */
    bool is_in_use;
};

struct em_manager {
    struct store store;
    em_config *config;
    const struct policy_config *settings;
    struct policy policy;
    struct witness *witnesses; /* NULL unless the policy learns from time samples */
    uint64_t heard_at;
    char *plugin_directory;
    uint64_t created_at;
    struct log log;

    struct steps steps;
    struct queue queue;
    uint32_t reserved; /* places in the queue, for methods whose steps are being told */
    struct link asked; /* methods whose requests are with the VM */
    uint32_t asked_count;
    struct orders orders;
    struct event_log events;
    struct code_map code;
    struct schedule schedules[MAX_COLLECTORS];
    uint64_t next_save;
    bool has_save_failed; /* the latest at an interval, so the user has been told */
    uint64_t stats[STAT_COUNT];

    struct link activities;
    struct link jobs; /* recompiles under way */
    uint64_t jobs_begun;
    uint32_t holds;   /* while there are any, no loader is released */
    struct link held; /* loaders that wait only for that */
    bool is_telling;  /* a thread is giving the host its decisions */
    bool is_ticking;
    bool must_tick;
    bool is_pausing;
    bool has_paused;
    bool is_stopped;
    bool has_reported;
    uintptr_t reporter; /* the thread that is writing the last outputs, or 0 */

    struct worker workers[1 + MAX_COMPILER_THREADS];
    uintptr_t timer; /* the timeout thread, or 0 */
    atomic_bool has_had_threads;
    uint32_t threads_started;
    uint32_t threads_running;
    uint32_t threads_idle;   /* compiler threads that wait for work */
    uint32_t drainers;       /* threads that wait for them */
    uint32_t method_waiters; /* threads that wait for a call about a method to end */
    struct condition timer_wake;
    struct condition work_wake;
    struct condition changed; /* work, a revert or a thread has ended, or a plug-in has opened */

    char *saved_path;             /* em.profile.in, as it was meant in em_create */
    _Atomic(em_snapshot *) saved; /* the methods of em.profile.in; fixed once they are read */
    struct origin origin;
    struct unloaded unloaded;
    struct saver saver;     /* of em.profile.out; it has its own lock */
    FILE *compile_csv;      /* fixed, and guarded by its own lock */
    struct samples samples; /* filled without the lock */
};

static inline void lock(em_manager *em)
{
    mutex_lock(&em->store.lock);
}

static inline void unlock(em_manager *em)
{
    mutex_unlock(&em->store.lock);
}

/* For long work: unlocks, if another thread waits for the lock. */
static inline void give_way(em_manager *em)
{
    emi_mutex_give_way(&em->store.lock);
}

/* Unlocks. */
static inline void await_change(em_manager *em, uint64_t deadline)
{
    emi_condition_wait(&em->changed, &em->store.lock, deadline);
}

/* The requests that wait for a compiler, be it the EM's or the VM's. */
static inline uint32_t backlog(const em_manager *em)
{
    return em->queue.length + em->asked_count;
}

static inline bool queue_has_room(const em_manager *em)
{
    return !em->is_stopped && backlog(em) + em->reserved < em->settings->queue_size;
}

/* Never under the lock. */
static inline uint64_t host_clock(const em_manager *em)
{
    const em_host *host = &em->store.host;
    return host->now ? host->now(host->context) : emi_clock();
}

/* The time since em_create, by the host's clock. Never under the lock. */
uint64_t emi_now(const em_manager *em);

/* Tells the host and the log. Never under the lock. */
PRINTF_LIKE(2) void emi_warn(const em_manager *em, const char *format, ...);

/* Brings up to date the figures that are counted elsewhere. Needs the lock. */
void emi_stats_refresh(em_manager *em);

#endif
