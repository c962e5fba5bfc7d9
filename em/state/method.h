/* The EM's records of loaders and methods, and what the machine and the policy see of them.
 * Everything here needs the lock. */
#ifndef EM_STATE_METHOD_H
#define EM_STATE_METHOD_H

#include "em/parts/watch.h"
#include "em/policy/speeds.h"
#include "em/state/manager.h"

struct loader {
    struct stored_loader stored;
    em_manager *em;
    uint32_t pins;
    bool has_tiering; /* one of its methods has */
    uint64_t kept_as; /* its number among those whose counts are kept; 0 until they are */
    struct link in_ready;
    struct link code;
    struct link dependents;
};

/* How a method's first run went, unless it has been removed since. */
enum phase {
    PHASE_STARTING,
    PHASE_RUNNING,
    PHASE_FAILED, /* it may be started again */
    PHASE_SKIPPED,
    PHASE_FILTERED,
    PHASE_REMOVED
};

enum {
    LINE_BITS = 21, /* enough for a configuration of 1 MiB */
    SIZE_BITS = 21
};

struct method {
    struct stored_method stored;
    struct tiering *tiering;
    uint32_t filter_line : LINE_BITS;
    uint32_t phase : 3;
    uint32_t first_level : 6;
    uint32_t is_reported : 1; /* by em_method_report */
    uint32_t chain : 8;
    uint32_t is_inlined : 1;
    uint32_t is_matched : 1;            /* against the saved profile */
    uint32_t is_stale : 1;              /* its saved profile is of other code */
    uint32_t bytecode_size : SIZE_BITS; /* only for a policy that has estimates */
};

/* A method's code at one level. */
struct level_record {
    uint64_t first_code_id; /* the installed code is that of the jobs from this one to the last */
    uint64_t last_code_id;
    uint64_t sampled; /* time */
    uint64_t counted; /* the counts that the estimates have been told of */
    float timed;      /* the time of the runs that the host has timed */
    float timed_counts;
    struct comparison comparison;
    uint32_t wrong_guesses; /* of the installed code */
};

/* How fast a queued method runs. */
struct pace {
    const em_profile *source; /* whose counts tell, or NULL */
    uint64_t counts;
    uint64_t read_at;
    uint64_t grew_at;
    double rate; /* counts in a second */
};

/* Made when something first happens to a method. Most never need one. */
struct tiering {
    struct method *method;
    struct machine machine; /* written by emi_dispatch alone */
    struct queue_entry entry;
    struct pace pace;
    struct link in_asked;
    uint64_t asked_at;
    em_method_info info; /* set before its first event */
    struct job *job;
    struct watch *watches;
    struct link dependencies;
    char *cause;             /* of its setback, or of a first step's failure; may be NULL */
    const char *why_dropped; /* its last request or job */
    struct horizon horizon;  /* as the host gave it */
    struct history *history; /* NULL unless the host has given one */
    bool is_being_reported;  /* as hot, to its step */
    struct level_record levels[];
};

/* 0 if the host has not timed that code. */
static inline double timed_count_time(const struct level_record *record)
{
    return record->timed_counts > 0 ? (double)(record->timed / record->timed_counts) : 0;
}

static inline struct method *method_of(const em_profile *profile)
{
    return (struct method *)profile->method;
}

static inline struct loader *loader_of(const struct method *method)
{
    return (struct loader *)method->stored.loader;
}

static inline em_manager *manager_of(const struct method *method)
{
    return loader_of(method)->em;
}

/* Whether a collector's counts leave nothing out, and so can be set against time. */
static inline bool counts_are_whole(const em_collector *collector)
{
    return !collector->has_gaps && !collector->config->half_life;
}

static inline bool is_purged(const struct method *method)
{
    return method->stored.loader->is_purged || method->phase == PHASE_REMOVED;
}

static inline em_status find_method(em_manager *em, em_method handle, struct method **method,
                                    em_error *error)
{
    struct stored_method *stored = NULL;
    const em_status status = emi_method_find(&em->store, handle, &stored, error);
    *method = (struct method *)stored;
    return status;
}

static inline em_status find_loader(em_manager *em, em_loader handle, struct loader **loader,
                                    em_error *error)
{
    struct stored_loader *stored = NULL;
    const em_status status = emi_loader_find(&em->store, handle, &stored, error);
    *loader = (struct loader *)stored;
    return status;
}

static inline em_status find_running(em_manager *em, em_method handle, struct method **method,
                                     em_error *error)
{
    TRY(find_method(em, handle, method, error));
    if ((*method)->phase != PHASE_RUNNING)
        return FAIL(error, EM_ERROR_STATE, "no step has compiled method %p", handle);
    return EM_OK;
}

/* Made if need be; NULL if memory runs out. */
struct tiering *emi_tiering(struct method *method);

/* Keeps a copy, if memory allows. NULL frees the last, and needs no lock. */
void emi_tiering_set_cause(struct tiering *tiering, const char *cause);

/* The rest are for a method that is running. */

/* Its state, whether or not it has a tiering record. */
struct machine emi_method_machine(const struct method *method);

/* Its chain's steps, by level. */
const struct step_config *emi_method_steps(const struct method *method);
uint32_t emi_method_last_level(const struct method *method);

/* The level whose step fills this profile; MAX_LEVELS if there is none in the method's chain. */
uint32_t emi_profile_level(const em_profile *profile);

/* The newest profile that the code of this level fills and that can become hot, or NULL. */
const em_profile *emi_method_trigger(const struct method *method, uint32_t level);

/* What the code of the levels below this one has counted. */
uint64_t emi_method_counts_below(const struct method *method, uint32_t level);

struct chain_facts emi_method_facts(const struct method *method);
struct candidate emi_method_candidate(const struct method *method);
struct evidence emi_profile_evidence(const em_profile *profile);

/* Whether a scan should look at this profile. */
bool emi_profile_is_watched(const em_profile *profile);

#endif
