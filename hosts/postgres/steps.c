/* The EM's three steps: the interpreter, and llvmjit without and with optimisation. */
#include "hosts/postgres/emtier.h"

enum tier {
    INTERPRETER,
    LLVMJIT,
    LLVMJIT_OPTIMISED
};

/* An error is kept for later: only the end of its transaction can clean up after it. */
static em_status run_stock(struct expression *expression, bool optimise, em_error *error)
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
    }
    PG_CATCH();
    {
        MemoryContextSwitchTo(caller);
        deferred_keep_error();
        strlcpy(error->message, "an error ended the query", sizeof error->message);
    }
    PG_END_TRY();
    if (status == EM_OK) {
        expression->first_run = state->evalfunc;
        expression->link = state->evalfunc_private;
    }
    state->evalfunc = before.evalfunc;
    state->evalfunc_private = before.evalfunc_private;
    CurrentResourceOwner = owner;
    MemoryContextSwitchTo(caller);
    return status;
}

static em_status compile(void *tier, em_job *job, void **code, em_error *error)
{
    (void)code;
    if ((uintptr_t)tier == INTERPRETER)
        return EM_OK;
    struct expression *expression = job->method;
    doze_wake_all();
    const int64_t began = read_clock(CLOCK_MONOTONIC);
    const int64_t on_core = read_clock(CLOCK_THREAD_CPUTIME_ID);
    manager.is_compiling = true;
    const em_status status = run_stock(expression, (uintptr_t)tier == LLVMJIT_OPTIMISED, error);
    manager.is_compiling = false;
    expression->query->compile_time += read_clock(CLOCK_MONOTONIC) - began;
    doze_leave_out(read_clock(CLOCK_THREAD_CPUTIME_ID) - on_core);
    expression->query->compiles += status == EM_OK;
    return status;
}

static void install(void *tier, const em_job *job, void *code)
{
    (void)code;
    expression_install(job->method, job, (uintptr_t)tier != INTERPRETER);
}

em_status steps_register(em_manager *em, em_error *error)
{
    static const char *const names[] = {"interpreter", "llvmjit", "llvmjit_optimised"};
    em_status status = EM_OK;
    for (uintptr_t tier = 0; status == EM_OK && tier < lengthof(names); tier++) {
        const em_step step = {sizeof step, (void *)tier, compile, install};
        status = em_step_register(em, names[tier], &step, error);
    }
    return status;
}
