/* Counts and times an expression's runs, and reports them to the EM. */
#include "hosts/postgres/emtier.h"

#include <math.h>

enum {
    /* Reading the clock costs as much as a run, so batches grow rarer. */
    BATCH_SPACING = 4,
    /* Compiled code is first timed when it has had time to fill the caches. */
    WARM_RUNS = 4096,
    /* Within a batch, it takes turns of this length with the interpreter. */
    TURN_RUNS = 64,
    /* No compiled code is this much faster than the interpreter. */
    MOST_SPEED = 16
};

int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void choose_slow_run(struct expression *expression)
{
    const uint64_t check_at = Max(expression->doze.check_at, expression->earlier_runs);
    expression->slow_at = Min(expression->timed_from, check_at - expression->earlier_runs);
}

static void schedule(struct expression *expression, uint64_t due)
{
    const uint64_t end = expression->timing_ends_at;
    expression->report_at = Min(due, end);
    expression->timed_from = due < end ? due : end - Min(end, TIMED_RUNS);
    choose_slow_run(expression);
    expression->batch = (struct batch){.shortest = INT64_MAX, .longest = INT64_MIN};
    expression->control = expression->batch;
}

/* The extremes are left out: one interruption can outweigh all the rest. */
static double mean_time(const struct batch *batch)
{
    return (double)Max(batch->time - batch->shortest - batch->longest, 1) / (batch->runs - 2);
}

/* Runs grow slower or faster as a query goes on, as when its hash table outgrows the caches. So the
 * time of compiled code is given as the interpreter's first time, less what it saves now. */
static void end_batch(struct expression *expression)
{
    const uint32_t runs = expression->batch.runs - 2;
    double time = mean_time(&expression->batch);
    if (expression->control.runs > 2) {
        const double control = mean_time(&expression->control);
        if (expression->interpreted_time == 0)
            expression->interpreted_time = control;
        time = Max(expression->interpreted_time - (control - time),
                   expression->interpreted_time / MOST_SPEED);
    }
    em_sample_runs(manager.em, expression, expression->level, runs, (uint64_t)(time * runs) + 1,
                   NULL);
    expression->run_time += (time - expression->run_time) / ++expression->batches;
    if (!expression->compiled_by)
        expression->interpreted_time = expression->run_time;
}

double expression_saved(const struct expression *expression)
{
    if (expression->compiled_by && expression->interpreted_time == 0)
        return NAN;
    if (!expression->batches)
        return expression->saved;
    return expression->saved +
           (double)*expression->runs * (expression->interpreted_time - expression->run_time);
}

/* The query waits here for whatever the EM decides to compile. */
static void report(struct expression *expression)
{
    em_error error;
    const uint64_t runs = *expression->runs;
    const bool ends_batch = runs > 1 && runs >= expression->timing_ends_at;
    if (!expression->info.name && query_start(expression, &error) != EM_OK &&
        error.status != EM_ERROR_UNSUPPORTED && error.status != EM_ERROR_COMPILE)
        deferred_say(LOG, "%s", error.message);
    if (ends_batch && expression->batch.runs > 2)
        end_batch(expression);
    if (runs >= expression->timing_ends_at)
        expression->timing_ends_at =
            ends_batch ? runs * BATCH_SPACING : em_profile_due(expression->profile);
    if (expression->profile && runs > 1) {
        query_recall(expression);
        horizon_tell(expression, ends_batch);
    }
    if (expression->profile) {
        em_profile_reached(expression->profile, EM_NO_KEY, NULL);
        deferred_raise();
        em_drain(manager.em, EM_FOREVER, NULL);
    }
    schedule(expression, em_profile_due(expression->profile));
    deferred_raise();
}

static Datum link_and_run(ExprState *state, ExprContext *context, bool *is_null);

/* The first two readings show what a reading itself takes. */
static pg_noinline Datum time_or_report(struct expression *expression, ExprContext *context,
                                        bool *is_null)
{
    if (*expression->runs >= expression->report_at) {
        report(expression);
        return expression->code(expression->state, context, is_null);
    }
    if (*expression->runs < expression->timed_from) {
        const ExprStateEvalFunc code = expression->code;
        if (code != link_and_run)
            doze_check(expression);
        choose_slow_run(expression);
        return code(expression->state, context, is_null);
    }
    const bool is_control = expression->compiled_by && *expression->runs / TURN_RUNS % 2;
    const ExprStateEvalFunc code = is_control ? expression->seed->code : expression->code;
    struct batch *batch = is_control ? &expression->control : &expression->batch;
    const int64_t before = read_clock(CLOCK_MONOTONIC);
    const int64_t start = read_clock(CLOCK_MONOTONIC);
    const Datum result = code(expression->state, context, is_null);
    const int64_t time = read_clock(CLOCK_MONOTONIC) - start - (start - before);
    batch->runs++;
    batch->time += time;
    batch->shortest = Min(batch->shortest, time);
    batch->longest = Max(batch->longest, time);
    return result;
}

static Datum count_and_run(ExprState *state, ExprContext *context, bool *is_null)
{
    struct expression *expression = state->evalfunc_private;
    if (unlikely(++*expression->runs >= expression->slow_at))
        return time_or_report(expression, context, is_null);
    return expression->code(state, context, is_null);
}

/* llvmjit's code puts its true address in evalfunc as it first runs. */
static Datum link_and_run(ExprState *state, ExprContext *context, bool *is_null)
{
    struct expression *expression = state->evalfunc_private;
    state->evalfunc = expression->first_run;
    state->evalfunc_private = expression->link;
    const Datum result = state->evalfunc(state, context, is_null);
    expression->code = state->evalfunc;
    state->evalfunc = count_and_run;
    state->evalfunc_private = expression;
    return result;
}

/* A batch that it has dozed past is timed now. */
void expression_resume(struct expression *expression)
{
    const uint64_t runs = *expression->runs;
    expression->state->evalfunc = count_and_run;
    if (runs + TIMED_RUNS >= expression->timing_ends_at) {
        expression->timing_ends_at = runs + TIMED_RUNS;
        schedule(expression, UINT64_MAX);
    }
    choose_slow_run(expression);
}

/* The run that has made the seed grow is counted again. */
void expression_grow(struct seed *seed, ExprState *state)
{
    struct expression *expression =
        MemoryContextAlloc(seed->query->estate->es_query_cxt, sizeof *expression);
    *expression = (struct expression){
        .code = seed->code,
        .runs = &expression->own_runs,
        .own_runs = seed->runs - 1U,
        .timing_ends_at = seed->first_due,
        .doze = {.check_at = manager.may_estimate ? FIRST_WINDOW_AT : UINT64_MAX},
        .state = state,
        .seed = seed,
        .query = seed->query};
    schedule(expression, UINT64_MAX);
    state->evalfunc = count_and_run;
    state->evalfunc_private = expression;
}

void expression_install(struct expression *expression, const em_job *job, bool is_compiled)
{
    em_collector *collector = em_job_collector(job, EM_COLLECTOR_ENTRY_BACKEDGE);
    const bool is_first = job->reason == EM_JOB_FIRST_RUN;
    const uint64_t runs = *expression->runs;
    if (!is_first) {
        if (expression->batches)
            expression->saved = expression_saved(expression);
        expression->earlier_runs += runs;
        expression->batches = 0;
        expression->timing_ends_at = WARM_RUNS;
    }
    if (is_compiled) {
        expression->code = link_and_run;
        expression->compiled_by = job->step;
    }
    expression->level = job->level;
    expression->profile = NULL;
    if (collector)
        em_profile_create(collector, expression, NULL, &expression->profile, NULL);
    em_collector_info info = {.size = sizeof info};
    if (is_first && collector && em_collector_describe(collector, &info, NULL) == EM_OK) {
        manager.may_estimate = info.may_estimate;
        if (info.may_estimate)
            expression->doze.check_at = Min(expression->doze.check_at, runs + FIRST_WINDOW_AT);
    }
    /* A first step that compiles must have its expressions from their first run. */
    const uint64_t due =
        !is_compiled && expression->profile ? em_profile_due(expression->profile) : 1;
    if (is_first && (!manager.first_due || due < manager.first_due))
        manager.first_due = due;
    expression->runs =
        expression->profile ? em_profile_entries(expression->profile) : &expression->own_runs;
    *expression->runs = is_first ? runs : 0;
}
