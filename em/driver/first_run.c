/* A method's first compile: through the filters, to the first step that takes it. */
#include "em/driver/dispatch.h"
#include "em/driver/job.h"
#include "em/driver/preload.h"
#include "em/output/explain.h"
#include "em/output/origin.h"
#include "em/state/activity.h"

#include <inttypes.h>

#define LOW_BITS(count) ((1U << (count)) - 1)

struct start {
    em_manager *em;
    struct method *method;
    uint64_t ordinal;
    em_method_info info; /* class_name is NULL until it is needed */
    uint32_t filter_line;
    const struct step_config *compiled_by;
    const struct step_config *failed_in; /* the first that did */
    em_status passing;                   /* the first failure that need not last, or EM_OK */
    em_error failure;
};

static const em_method_info *describe(struct start *start)
{
    if (!start->info.class_name)
        start->info = emi_describe(&start->em->store, start->method->stored.handle);
    return &start->info;
}

static bool accepts(struct start *start, const struct chain_config *chain)
{
    if (chain->filter_count == 0)
        return true;
    const struct filter *filter =
        emi_filter_first(chain->filters, chain->filter_count, describe(start), start->ordinal);
    if (!filter || filter->accepts)
        return true;
    start->filter_line = filter->line;
    return false;
}

static void log_job(struct start *start, struct job *job, const char *failure)
{
    em_event event =
        emi_job_report(job, failure ? EM_EVENT_FAILED : EM_EVENT_COMPILED, describe(start));
    event.detail = failure;
    lock(start->em);
    emi_event_log_add(&start->em->events, &event, &start->info);
    unlock(start->em);
    emi_job_free_notes(job);
}

static void try_step(struct start *start, const struct step_config *config)
{
    struct job job;
    em_error later;
    em_error *error = start->failed_in ? &later : &start->failure;
    emi_job_init(&job, start->method, config, (struct request){.reason = EM_JOB_FIRST_RUN}, 0);
    const em_status status = emi_job_compile(&job, error);
    const bool has_code = status == EM_OK;
    if (start->passing == EM_OK && status != EM_ERROR_UNSUPPORTED)
        start->passing = status;
    if (has_code) {
        emi_job_deliver(&job, !is_purged(start->method));
        start->compiled_by = config;
    } else if (!start->failed_in) {
        start->failed_in = config;
    }
    if (job.is_timed)
        log_job(start, &job, has_code ? NULL : error->message);
    if (job.pinned) {
        lock(start->em);
        emi_job_unpin_all(&job);
        unlock(start->em);
    }
}

static bool is_over(const struct start *start)
{
    return start->compiled_by || is_purged(start->method);
}

static void try_chains(struct start *start)
{
    const em_config *config = start->em->config;
    for (uint32_t i = 0; i < config->chain_count && !is_over(start); i++) {
        const struct chain_config *chain = &config->chains[i];
        if (!accepts(start, chain))
            continue;
        for (uint32_t level = 0; level < chain->step_count && !is_over(start); level++)
            try_step(start, &config->steps[chain->first_step + level]);
    }
}

static void keep_failure(const struct start *start)
{
    struct tiering *tiering = emi_tiering(start->method);
    char cause[EM_MESSAGE_SIZE];
    snprintf(cause, sizeof cause, "%s: %s", start->failed_in->name, start->failure.message);
    if (tiering)
        emi_tiering_set_cause(tiering, cause);
}

static void begin_running(const struct start *start)
{
    struct method *method = start->method;
    method->phase = PHASE_RUNNING;
    method->chain = (uint8_t)start->compiled_by->chain;
    method->first_level = start->compiled_by->level & (MAX_LEVELS - 1);
    if (start->em->policy.estimates)
        method->bytecode_size =
            smaller(start->info.bytecode_size, LOW_BITS(SIZE_BITS)) & LOW_BITS(SIZE_BITS);
    if (!method->tiering)
        return;
    emi_tiering_set_cause(method->tiering, NULL);
    emi_dispatch(method->tiering,
                 (struct event){.kind = EVENT_STARTED, .level = method->first_level},
                 &(struct occasion){0});
}

static em_status conclude(struct start *start, em_error *error)
{
    struct method *method = start->method;
    method->filter_line = start->filter_line & LOW_BITS(LINE_BITS);
    if (is_purged(method))
        return FAIL(error, EM_ERROR_STALE, "the loader was unloaded during the method's first run");
    if (start->compiled_by)
        begin_running(start);
    if (start->failed_in)
        keep_failure(start);
    if (start->compiled_by)
        return EM_OK;
    start->em->stats[start->failed_in ? STAT_METHODS_SKIPPED : STAT_METHODS_FILTERED]++;
    if (start->failed_in) {
        method->phase = start->passing != EM_OK ? PHASE_FAILED : PHASE_SKIPPED;
        return FAIL(error,
                    start->passing == EM_ERROR_MEMORY ? EM_ERROR_MEMORY
                    : start->passing != EM_OK         ? EM_ERROR_COMPILE
                                                      : EM_ERROR_UNSUPPORTED,
                    "%s: %s", start->failed_in->name, start->failure.message);
    }
    method->phase = PHASE_FILTERED;
    em_explanation explanation;
    emi_explain(method, &explanation);
    return FAIL(error, EM_ERROR_UNSUPPORTED, "%s", explanation.text);
}

static em_status add_or_retry(struct loader *loader, em_method handle, struct method **method,
                              em_error *error)
{
    struct stored_method *stored = NULL;
    const em_status status = emi_method_add(&loader->stored, handle, &stored, NULL);
    *method = (struct method *)stored;
    if (status != EM_ERROR_EXISTS)
        return status == EM_OK ? EM_OK : FAIL_MEMORY(error);
    TRY(find_method(loader->em, handle, method, error));
    if ((*method)->phase != PHASE_FAILED || loader_of(*method) != loader)
        return FAIL(error, EM_ERROR_EXISTS, "method %p has been started already", handle);
    (*method)->phase = PHASE_STARTING;
    loader->em->stats[STAT_METHODS_SKIPPED]--;
    return EM_OK;
}

/* Unlocks. */
static em_status start_method(em_manager *em, em_loader handle, em_method method, em_error *error)
{
    struct loader *loader = NULL;
    TRY(find_loader(em, handle, &loader, error));
    if (em->store.method_count >= em->settings->max_methods)
        return FAIL(error, EM_ERROR_LIMIT,
                    "the EM holds %" PRIu64 " methods, which is em.maxMethods",
                    em->store.method_count);
    /* The message, which is large, is written only on a failure. */
    struct start start;
    start.em = em;
    start.info.class_name = NULL;
    start.filter_line = 0;
    start.compiled_by = start.failed_in = NULL;
    start.passing = EM_OK;
    TRY(add_or_retry(loader, method, &start.method, error));
    emi_origin_note_first_run(&em->origin);
    start.ordinal = ++em->stats[STAT_METHODS_STARTED];
    emi_pin(loader);
    unlock(em);
    try_chains(&start);
    if (em->settings->profile_in || em->policy.estimates)
        describe(&start);
    lock(em);
    const em_status status = conclude(&start, error);
    if (status == EM_OK && em->saved)
        emi_preload_method(start.method, &start.info);
    emi_unpin(loader);
    return status;
}

em_status em_method_start(em_manager *em, em_loader loader, em_method method, em_error *error)
{
    REQUIRE(em && loader && method, error);
    struct activity activity;
    index_prefetch(&em->store.methods, method);
    emi_enter(em, &activity, ACTIVITY_CALL);
    const em_status status = start_method(em, loader, method, error);
    emi_leave(em, &activity);
    return status;
}

static bool is_starting(const struct method *method)
{
    return method->phase == PHASE_STARTING;
}

em_status em_method_await(em_manager *em, em_method method, uint64_t timeout, em_error *error)
{
    REQUIRE(em && method, error);
    struct method *found = NULL;
    lock(em);
    em_status status =
        emi_await_method(em, method, is_starting, add_capped(emi_clock(), timeout), &found, error);
    if (status == EM_OK && found->phase != PHASE_RUNNING) {
        em_explanation explanation;
        emi_explain(found, &explanation);
        status = FAIL(error, found->phase == PHASE_FAILED ? EM_ERROR_COMPILE : EM_ERROR_UNSUPPORTED,
                      "%s", explanation.text);
    }
    unlock(em);
    return status;
}
