/* What has happened to a method since its first run. Most methods never need one.
 * Everything here needs the lock. */
#ifndef EM_HISTORY_H
#define EM_HISTORY_H

#include "em/state.h"

/* Stands for "there is no such level". */
#define NO_LEVEL UINT32_MAX

enum request_state {
    REQUEST_NONE,
    REQUEST_PROMOTING, /* its step is being told; a place in the queue is reserved */
    REQUEST_QUEUED,
    REQUEST_RUNNING
};

/* A method has at most one compile waiting or under way, so queueing needs no memory. */
struct request {
    struct link in_queue;
    enum request_state state;
    em_job_reason reason;
    uint32_t level;
    bool osr;
    uint32_t backedge;
    const em_profile *source; /* whose counts give its rate, or NULL */
    uint64_t queued_at;
    uint64_t activity; /* the source's counts when they last grew */
    uint64_t active_at;
    uint64_t sampled_at;
    double rate; /* counts in a second */
};

struct history {
    struct method *method;
    em_method_info info; /* set before its first event */
    struct request request;
    struct job *job;
    struct watch *watches;
    struct link dependencies;
    struct link in_eager;
    char *cause; /* of the last failure, invalidation or drop; may be NULL */

    uint64_t installed; /* a bit for each level that has valid code */
    uint64_t refused;   /* a bit for each level that will never compile it */
    uint32_t highest;   /* the highest level that it has ever had */
    uint32_t failures;  /* in a row, at one level */
    uint32_t invalidations;
    uint32_t osr_jobs; /* since the last install */
    uint32_t forced;   /* the level to go to when the running job ends; 0 for none */
    bool has_given_up;
    bool is_switching; /* an install or a revert is under way */
    bool needs_revert;
};

/* The method's history, made if need be; NULL if memory runs out. */
struct history *emi_history(struct method *method);

/* After a first run that has succeeded, forgets any that failed. */
void emi_history_restart(const struct method *method);

/* Frees what the loader's arena does not hold. Needs no lock. */
void emi_history_free(const struct method *method);

/* Keeps a copy, if memory allows. */
PRINTF_LIKE(2) void emi_history_set_cause(struct history *history, const char *format, ...);

/* Logs an event for the method. `level` gives its step. */
void emi_history_event(const struct history *history, uint32_t level, em_event *event);

const struct step_config *emi_step_at(const struct method *method, uint32_t level);
uint32_t emi_last_level(const struct method *method);

/* The level of the step that fills a collector; NO_LEVEL if that is in another chain. */
uint32_t emi_level_of(const struct method *method, const em_collector *collector);

/* The first level after this one that has not refused the method, or NO_LEVEL. */
uint32_t emi_next_level(const struct method *method, uint32_t level);

static inline uint64_t level_bit(uint32_t level)
{
    return UINT64_C(1) << level;
}

static inline em_manager *method_manager(const struct method *method)
{
    return manager_of(method->loader->store);
}

#endif
