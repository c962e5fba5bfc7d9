/* Compiles one expression with PostgreSQL's own provider, which is loaded when first needed. */
#include "hosts/postgres/emtier.h"

#include <executor/execExpr.h>
#include <executor/nodeAgg.h>
#include <utils/syscache.h>

JitProviderCallbacks stock;

/* llvmjit leaves this in evalfunc_private, and would emit the code at the next evaluation. Emitting
 * is most of the cost, so we do it at once, where the EM can time it. */
struct pending_code {
    JitContext *context;
    const char *function;
};
static ExprStateEvalFunc (*emit)(JitContext *context, const char *function);
static void (*enter_llvm)(void);
static void (*leave_llvm)(void);

static void find(const char *name, void *function)
{
    void *address = load_external_function("$libdir/llvmjit", name, true, NULL);
    memcpy(function, &address, sizeof address);
}

/* A failed load holds nothing that needs a rollback, so its error can become a warning. */
static void load(void)
{
    MemoryContext caller = CurrentMemoryContext;
    PG_TRY();
    {
        JitProviderInit initialise = NULL;
        find("llvm_get_function", &emit);
        find("llvm_enter_fatal_on_oom", &enter_llvm);
        find("llvm_leave_fatal_on_oom", &leave_llvm);
        find("_PG_jit_provider_init", &initialise);
        initialise(&stock);
    }
    PG_CATCH();
    {
        MemoryContextSwitchTo(caller);
        deferred_say(WARNING, "%s; queries run interpreted", CopyErrorData()->message);
        FlushErrorState();
    }
    PG_END_TRY();
}

static const FmgrInfo *callee(ExprState *state, ExprEvalStep *step)
{
    const ExprEvalOp kind = ExecEvalStepOp(state, step);
    if ((kind >= EEOP_FUNCEXPR && kind <= EEOP_FUNCEXPR_STRICT_FUSAGE) || kind == EEOP_DISTINCT ||
        kind == EEOP_NOT_DISTINCT || kind == EEOP_NULLIF)
        return step->d.func.finfo;
    if (kind >= EEOP_AGG_PLAIN_TRANS_INIT_STRICT_BYVAL && kind <= EEOP_AGG_PLAIN_TRANS_BYREF)
        return &step->d.agg_trans.pertrans->transfn;
    return NULL;
}

/* llvmjit looks functions up afresh, but a running query must go on with those that it began with.
 */
static bool functions_changed(ExprState *state)
{
    for (int i = 0; i < state->steps_len; i++) {
        const FmgrInfo *used = callee(state, &state->steps[i]);
        if (!used)
            continue;
        if (!SearchSysCacheExists1(PROCOID, ObjectIdGetDatum(used->fn_oid)))
            return true;
        FmgrInfo now;
        fmgr_info(used->fn_oid, &now);
        if (now.fn_addr != used->fn_addr)
            return true;
    }
    return false;
}

static ExprStateEvalFunc generate(struct query *query, ExprState *state, bool optimise)
{
    EState *estate = query->estate;
    JitContext *const shown = estate->es_jit;
    const int optimisation = PGJIT_OPT3 | PGJIT_INLINE;
    const int flags = estate->es_jit_flags | (optimise ? optimisation : 0);
    estate->es_jit = query->contexts[optimise];
    estate->es_jit_flags = optimise ? flags : flags & ~optimisation;
    /* A new context belongs to the current owner. Ours outlives any subtransaction begun since. */
    CurrentResourceOwner = query->owner;
    PG_TRY();
    stock.compile_expr(state);
    PG_FINALLY();
    query->contexts[optimise] = estate->es_jit;
    estate->es_jit = shown ? shown : estate->es_jit;
    estate->es_jit_flags = flags;
    PG_END_TRY();

    const struct pending_code *pending = state->evalfunc_private;
    enter_llvm();
    const ExprStateEvalFunc code = emit(pending->context, pending->function);
    leave_llvm();
    if (pending->context != estate->es_jit) {
        InstrJitAgg(&estate->es_jit->instr, &pending->context->instr);
        pending->context->instr = (JitInstrumentation){0};
    }
    return code;
}

ExprStateEvalFunc stock_compile(const struct expression *expression, bool optimise,
                                const char **refusal)
{
    static bool tried;
    if (!tried) {
        tried = true;
        load();
    }
    if (stock.compile_expr && !functions_changed(expression->state))
        return generate(expression->query, expression->state, optimise);
    *refusal = stock.compile_expr ? "a function that it calls was dropped or replaced"
                                  : "llvmjit did not load";
    return NULL;
}

/* A query's second context goes with its first. After an error, their owner releases both. */
void stock_release(JitContext *context)
{
    JitContext *second = NULL;
    dlist_iter each;
    dlist_foreach (each, &live_queries) {
        struct query *query = dlist_container(struct query, link, each.cur);
        for (int i = 0; i < 2; i++)
            if (query->contexts[i] == context) {
                query->contexts[i] = NULL;
                second = query->estate->es_jit == context ? query->contexts[!i] : NULL;
            }
    }
    stock.release_context(context);
    if (second)
        jit_release_context(second);
}
