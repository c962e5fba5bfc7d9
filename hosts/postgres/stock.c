/* Compiles one expression with PostgreSQL's own provider, which is loaded when first needed. */
#include "hosts/postgres/emtier.h"

#include <executor/executor.h>
#include <executor/nodeAgg.h>
#include <nodes/makefuncs.h>
#include <storage/ipc.h>
#include <utils/syscache.h>

JitProviderCallbacks stock;

/* A failed load holds nothing that needs a rollback, so its error can become a warning. */
static void load(void)
{
    MemoryContext caller = CurrentMemoryContext;
    PG_TRY();
    {
        JitProviderInit initialise = NULL;
        void *address =
            load_external_function("$libdir/llvmjit", "_PG_jit_provider_init", true, NULL);
        memcpy(&initialise, &address, sizeof address);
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

static bool has_changed(const FmgrInfo *used)
{
    if (!used)
        return false;
    if (!SearchSysCacheExists1(PROCOID, ObjectIdGetDatum(used->fn_oid)))
        return true;
    FmgrInfo now;
    fmgr_info(used->fn_oid, &now);
    return now.fn_addr != used->fn_addr;
}

/* These are the instructions whose functions llvmjit looks up afresh. */
static bool callee_has_changed(ExprEvalOp kind, const ExprEvalStep *step)
{
    if ((kind >= EEOP_FUNCEXPR && kind <= EEOP_FUNCEXPR_STRICT_FUSAGE) || kind == EEOP_DISTINCT ||
        kind == EEOP_NOT_DISTINCT || kind == EEOP_NULLIF)
        return has_changed(step->d.func.finfo);
    if (kind >= EEOP_AGG_PLAIN_TRANS_INIT_STRICT_BYVAL && kind <= EEOP_AGG_PLAIN_TRANS_BYREF)
        return has_changed(&step->d.agg_trans.pertrans->transfn);
    if (kind == EEOP_AGG_STRICT_DESERIALIZE || kind == EEOP_AGG_DESERIALIZE)
        return has_changed(step->d.agg_deserialize.fcinfo_data->flinfo);
    if (kind == EEOP_IOCOERCE)
        return has_changed(step->d.iocoerce.finfo_out) || has_changed(step->d.iocoerce.finfo_in);
    if (kind == EEOP_ROWCOMPARE_STEP)
        return has_changed(step->d.rowcompare_step.finfo);
    return has_changed(hash_function(kind, step));
}

/* A running query must go on with the functions that it began with. */
static bool functions_changed(ExprState *state)
{
    for (ExprEvalStep *step = state->steps; step < state->steps + state->steps_len; step++)
        if (callee_has_changed(ExecEvalStepOp(state, step), step))
            return true;
    return false;
}

/* llvmjit emits all the code that it has generated when any of it first runs, and that is most of
 * the cost. Running a constant has it do so now, where the EM can time it. */
static void emit(PlanState *node)
{
    ExprState *constant = ExecInitExpr((Expr *)makeBoolConst(true, false), NULL);
    ExprContext no_rows = {0};
    bool is_null = false;
    constant->parent = node;
    stock.compile_expr(constant);
    node->state->es_jit->instr.created_functions--;
    ExecEvalExpr(constant, &no_rows, &is_null);
}

static void generate(struct query *query, ExprState *state, bool optimise)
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
    emit(state->parent);
    PG_FINALLY();
    query->contexts[optimise] = estate->es_jit;
    estate->es_jit = shown ? shown : estate->es_jit;
    estate->es_jit_flags = flags;
    PG_END_TRY();

    JitContext *used = query->contexts[optimise];
    if (used != estate->es_jit) {
        InstrJitAgg(&estate->es_jit->instr, &used->instr);
        memset(&used->instr, 0, sizeof used->instr);
        query->second_context = used;
    }
}

const char *stock_compile(const struct expression *expression, bool optimise)
{
    static bool tried;
    if (!tried) {
        tried = true;
        load();
    }
    if (!stock.compile_expr)
        return "llvmjit did not load";
    if (functions_changed(expression->state))
        return "a function that it calls was dropped or replaced";
    generate(expression->query, expression->state, optimise);
    return NULL;
}

/* A query that ends well has had its es_jit released by now. After an error, the contexts' resource
 * owner releases both. */
void stock_end_query(const struct query *query)
{
    if (query->second_context && !query->estate->es_jit && !proc_exit_inprogress)
        jit_release_context(query->second_context);
}
