/* Counts and times an expression's runs, reports them to the EM, and gives the EM its three steps.
 */
#include "hosts/postgres/emtier.h"

#include <time.h>

enum tier {
    INTERPRETER,
    LLVMJIT,
    LLVMJIT_OPTIMISED
};

enum {
    /* So many runs before each report are timed. Reading the clock costs as much as a run. */
    TIMED_RUNS = 128,
    /* Code that counts nothing is reported once, when it has had time to fill the caches. */
    WARM_RUNS = 4096
};

static void report_at(struct expression *expression, uint64_t run)
{
    expression->report_at = run;
    expression->time_at = run - Min(run, TIMED_RUNS);
    expression->timed_runs = 0;
    expression->timed = 0;
}

/* The query waits here for whatever the EM decides to compile. */
static void report(struct expression *expression)
{
    em_error error;
    const bool is_new = !expression->info.name;
    const uint32_t runs = expression->timed_runs;
    const uint64_t time = (uint64_t)Max(expression->timed, 1);
    if (is_new && query_start(expression, &error) != EM_OK &&
        error.status != EM_ERROR_UNSUPPORTED && error.status != EM_ERROR_COMPILE)
        deferred_say(LOG, "%s", error.message);
    if (getenv("EMDBG") && runs) fprintf(stderr, "DBG %s|%u|%u|%.1f\n", expression->info.full_name, expression->info.bytecode_size, expression->level, (double)time/runs);
    em_sample_runs(manager.em, expression, expression->level, runs, time, NULL);
    report_at(expression, em_profile_due(expression->profile));
    if (expression->profile)
        em_profile_reached(expression->profile, EM_NO_KEY, NULL);
    deferred_raise();
    em_drain(manager.em, EM_FOREVER, NULL);
    deferred_raise();
}

static int64_t read_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* The first two readings show what a reading itself takes. */
static pg_noinline Datum time_or_report(struct expression *expression, ExprContext *context,
                                        bool *is_null)
{
    if (*expression->runs >= expression->report_at) {
        report(expression);
        return expression->code(expression->state, context, is_null);
    }
    const int64_t before = read_clock();
    const int64_t start = read_clock();
    const Datum result = expression->code(expression->state, context, is_null);
    expression->timed += read_clock() - start - (start - before);
    expression->timed_runs++;
    return result;
}

static Datum count_and_run(ExprState *state, ExprContext *context, bool *is_null)
{
    struct expression *expression = state->evalfunc_private;
    if (unlikely(++*expression->runs >= expression->time_at))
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

static Datum run_first(ExprState *state, ExprContext *context, bool *is_null)
{
    CheckExprStillValid(state, context);
    state->evalfunc = count_and_run;
    return count_and_run(state, context, is_null);
}

void expression_interpret(ExprState *state, struct query *query)
{
    struct expression *expression =
        MemoryContextAlloc(query->estate->es_query_cxt, sizeof *expression);
    const bool watched = manager.profiling || setting_log_level;
    ExecReadyInterpretedExpr(state);
    *expression = (struct expression){.runs = &expression->own_runs,
                                      .state = state,
                                      .query = query,
                                      .number = ++query->expression_count};
    report_at(expression, watched ? 1 : manager.first_due);
    memcpy(&expression->code, &state->evalfunc_private, sizeof expression->code);
    state->evalfunc = run_first;
    state->evalfunc_private = expression;
}

/* An error is kept for later: only the end of its transaction can clean up after it. */
static em_status run_stock(struct expression *expression, bool optimise, void **code,
                           em_error *error)
{
    MemoryContext caller = MemoryContextSwitchTo(expression->query->estate->es_query_cxt);
    ResourceOwner owner = CurrentResourceOwner;
    ExprState *state = expression->state;
    const ExprState before = *state;
    volatile em_status status = EM_ERROR_COMPILE;
    PG_TRY();
    {
        const char *refusal = stock_compile(expression, optimise);
        strlcpy(error->message, refusal ? refusal : "", sizeof error->message);
        status = refusal ? EM_ERROR_UNSUPPORTED : EM_OK;
        if (!refusal) {
            expression->first_run = state->evalfunc;
            expression->link = state->evalfunc_private;
            *code = expression->link;
        }
    }
    PG_CATCH();
    {
        MemoryContextSwitchTo(caller);
        deferred_keep_error();
        strlcpy(error->message, "an error ended the query", sizeof error->message);
    }
    PG_END_TRY();
    state->evalfunc = before.evalfunc;
    state->evalfunc_private = before.evalfunc_private;
    CurrentResourceOwner = owner;
    MemoryContextSwitchTo(caller);
    return status;
}

static em_status compile(void *tier, em_job *job, void **code, em_error *error)
{
    struct expression *expression = job->method;
    if ((uintptr_t)tier != INTERPRETER)
        return run_stock(expression, (uintptr_t)tier == LLVMJIT_OPTIMISED, code, error);
    return EM_OK;
}

static void install(void *tier, const em_job *job, void *code)
{
    struct expression *expression = job->method;
    em_collector *collector = em_job_collector(job, EM_COLLECTOR_ENTRY_BACKEDGE);
    const bool is_first = job->reason == EM_JOB_FIRST_RUN;
    const uint64_t runs = is_first ? expression->own_runs : 0;
    if (code)
        expression->code = link_and_run;
    expression->state->evalfunc = count_and_run;
    expression->level = job->level;
    expression->profile = NULL;
    if (collector)
        em_profile_create(collector, expression, NULL, &expression->profile, NULL);
    const uint64_t due = em_profile_due(expression->profile);
    expression->runs =
        expression->profile ? em_profile_entries(expression->profile) : &expression->own_runs;
    *expression->runs = runs;
    report_at(expression, expression->profile ? due : WARM_RUNS);
    /* A first step that compiles must have its expressions from their first run. */
    const uint64_t first_due = (uintptr_t)tier == INTERPRETER && expression->profile ? due : 1;
    if (is_first && (!manager.first_due || first_due < manager.first_due))
        manager.first_due = first_due;
}

em_status expression_register_steps(em_manager *em, em_error *error)
{
    static const char *const names[] = {"interpreter", "llvmjit", "llvmjit_optimised"};
    em_status status = EM_OK;
    for (uintptr_t tier = 0; status == EM_OK && tier < lengthof(names); tier++) {
        const em_step step = {sizeof step, (void *)tier, compile, install};
        status = em_step_register(em, names[tier], &step, error);
    }
    return status;
}
