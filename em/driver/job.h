/* One compile, on the stack of the thread that does it. Only that thread touches it, but for
 * `is_cancelled` and, under the lock, `in_manager`. */
#ifndef EM_DRIVER_JOB_H
#define EM_DRIVER_JOB_H

#include "em/state/method.h"
#include "port/arena.h"

enum {
    MAX_CALLEES = 512,
    MAX_PHASES = 16,
    PHASE_NAME_SIZE = 32
};

struct job {
    em_job shown; /* the step can write this, so the EM never reads it */
    em_manager *em;
    struct request request;
    uint64_t code_id;
    struct method *method;
    const struct step_config *config;
    const em_step *step;
    void *code;
    struct link in_manager;
    atomic_bool is_cancelled;

    struct loader **pinned; /* besides its own */
    size_t pinned_count;
    size_t pinned_capacity;

    bool has_compiled; /* so it takes no more notes */
    bool is_timed;     /* a first run is timed only if it fails, or notes phases or inlining */

    /* These are set only once it is timed. */
    uint64_t started_at;
    uint64_t ended_at;
    uint64_t opening_time; /* of the step's plug-in */
    uint64_t compile_time; /* in the step's `compile` */
    uint64_t core_time;    /* the part of that in which this thread ran */
    uint64_t phase_started_at;
    em_named_count *phase; /* under way, or NULL */
    uint32_t phase_count;
    uint32_t inlines[EM_INLINE_EVENTS];
    struct arena callee_memory;
    em_callee_record *callees; /* room for MAX_CALLEES, or NULL */
    uint32_t callee_count;
    uint32_t callees_lost;
    em_named_count phases[MAX_PHASES];
    char phase_names[MAX_PHASES][PHASE_NAME_SIZE];
};

/* `serial` counts the recompiles from 1, and is 0 for a first run. */
void emi_job_init(struct job *job, struct method *method, const struct step_config *config,
                  struct request request, uint64_t serial);

/* Opens the step and compiles. Never under the lock. `error` is not NULL. */
em_status emi_job_compile(struct job *job, em_error *error);

/* Installs or discards the code. Never under the lock. */
void emi_job_deliver(const struct job *job, bool install);

/* The event of a timed job that has ended; a row of the compile CSV if it compiled. Never under the
 * lock. */
em_event emi_job_report(const struct job *job, em_event_kind kind, const em_method_info *info);

/* Frees what a timed job's event points to, once that has been logged. */
void emi_job_free_notes(struct job *job);

/* These need the lock. Pinning returns false if memory runs out. */
bool emi_job_pin(struct job *job, struct loader *loader);
void emi_job_unpin_all(struct job *job);

static inline uint64_t code_id_of(uint64_t serial, uint32_t level)
{
    return serial * MAX_LEVELS + level;
}

static inline uint32_t level_of_code(uint64_t code_id)
{
    return code_id % MAX_LEVELS;
}

static inline struct job *job_of(em_job *shown)
{
    return (struct job *)shown;
}

#endif
