/* Counts an expression's runs, reports them to the EM, and gives the EM its three steps. */
#include "hosts/postgres/emtier.h"

#include <executor/execExpr.h>

enum tier {
    INTERPRETER,
    LLVMJIT,
    LLVMJIT_OPTIMISED
};

/* The query waits here for whatever the EM decides to compile. */
static pg_noinline void report(struct expression *expression)
{
    em_error error;
    expression->report_at = UINT64_MAX;
    if (!expression->info.name && query_start(expression, &error) != EM_OK &&
        error.status != EM_ERROR_UNSUPPORTED && error.status != EM_ERROR_COMPILE)
        deferred_say(LOG, "%s", error.message);
    if (expression->profile && *expression->runs >= expression->threshold)
        em_profile_reached(expression->profile, EM_NO_KEY, NULL);
    em_drain(manager.em, EM_FOREVER, NULL);
    if (expression->profile && expression->threshold != UINT64_MAX)
        expression->report_at =
            (*expression->runs / expression->threshold + 1) * expression->threshold;
    deferred_raise();
}

static Datum count_and_run(ExprState *state, ExprContext *context, bool *is_null)
{
    struct expression *expression = state->evalfunc_private;
    if (unlikely(++*expression->runs >= expression->report_at))
        report(expression);
    return expression->code(state, context, is_null);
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
                                      .report_at = watched ? 1 : manager.least_threshold,
                                      .state = state,
                                      .query = query,
                                      .number = ++query->expression_count};
    memcpy(&expression->code, &state->evalfunc_private, sizeof expression->code);
    state->evalfunc = run_first;
    state->evalfunc_private = expression;
}

/* An error is kept for later: only the end of its transaction can clean up after it. */
static em_status run_stock(const struct expression *expression, bool optimise, void **code,
                           em_error *error)
{
    MemoryContext caller = MemoryContextSwitchTo(expression->query->estate->es_query_cxt);
    ResourceOwner owner = CurrentResourceOwner;
    ExprState *state = expression->state;
    const ExprState before = *state;
    volatile em_status status = EM_ERROR_COMPILE;
    PG_TRY();
    {
        const char *refusal = "";
        const ExprStateEvalFunc function = stock_compile(expression, optimise, &refusal);
        memcpy(code, &function, sizeof function);
        strlcpy(error->message, refusal, sizeof error->message);
        status = function ? EM_OK : EM_ERROR_UNSUPPORTED;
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
    memcpy(code, &expression->code, sizeof expression->code);
    return EM_OK;
}

/* Code that counts nothing is called directly. So is code for whose profile there is no memory. */
static void install(void *tier, const em_job *job, void *code)
{
    struct expression *expression = job->method;
    em_collector *collector = em_job_collector(job, EM_COLLECTOR_ENTRY_BACKEDGE);
    em_collector_info info = {.size = sizeof info, .entry_threshold = 1};
    memcpy(&expression->code, &code, sizeof code);
    expression->profile = NULL;
    if (collector &&
        em_profile_create(collector, expression, NULL, &expression->profile, NULL) == EM_OK) {
        em_collector_describe(collector, &info, NULL);
        expression->runs = em_profile_entries(expression->profile);
        *expression->runs = job->reason == EM_JOB_FIRST_RUN ? expression->own_runs : 0;
    } else {
        expression->state->evalfunc = expression->code;
    }
    expression->threshold = info.entry_threshold;
    const uint64_t first_decision = (uintptr_t)tier == INTERPRETER ? info.entry_threshold : 1;
    if (job->reason == EM_JOB_FIRST_RUN &&
        (!manager.least_threshold || first_decision < manager.least_threshold))
        manager.least_threshold = first_decision;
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
