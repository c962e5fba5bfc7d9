/* Most expressions run a few times. So each starts as a seed, which is small and only counts. */
#include "hosts/postgres/emtier.h"

static Datum count(ExprState *state, ExprContext *context, bool *is_null)
{
    struct seed *seed = state->evalfunc_private;
    if (likely(++seed->runs < seed->grows_at))
        return seed->code(state, context, is_null);
    expression_grow(seed, state);
    return state->evalfunc(state, context, is_null);
}

static Datum run_first(ExprState *state, ExprContext *context, bool *is_null)
{
    CheckExprStillValid(state, context);
    state->evalfunc = count;
    return count(state, context, is_null);
}

void seed_plant(ExprState *state, struct query *query)
{
    MemoryContext memory = query->estate->es_query_cxt;
    struct seed *seed = MemoryContextAlloc(memory, sizeof *seed);
    const struct seed *last = query->seeds;
    const uint64_t first_due = manager.profiling || setting_log_level ? 1 : manager.first_due;
    ExecReadyInterpretedExpr(state);
    *seed = (struct seed){
        .first_due = first_due,
        .grows_at = first_due > FIRST_WINDOW_AT + TIMED_RUNS ? FIRST_WINDOW_AT : 1,
        .home = CurrentMemoryContext == memory ? NULL : CurrentMemoryContext,
        .node = state->parent,
        .query = query,
        .next = last,
        .number = last ? last->number + 1 : 1,
        .in_node = last && last->node == state->parent ? (uint16_t)(last->in_node + 1) : 0};
    query->seeds = seed;
    memcpy(&seed->code, &state->evalfunc_private, sizeof seed->code);
    state->evalfunc = run_first;
    state->evalfunc_private = seed;
}
