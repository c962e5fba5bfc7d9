/* What PostgreSQL calls. */
#include "hosts/postgres/memory.h"

#include <fmgr.h>

PG_MODULE_MAGIC;

void _PG_init(void)
{
    settings_define();
    memory_share();
}

/* With false, PostgreSQL interprets the expression by itself. */
static bool compile_expr(ExprState *state)
{
    if (live_queries == 0 && (settings_were_set || manager.profiling)) {
        manager_follow_settings();
        manager_save_if_due();
    }
    if (!manager.em)
        return false;
    seed_plant(state, query_of(state->parent->state));
    return true;
}

/* The server has just cancelled all timers, and a cursor may live on. */
static void reset_after_error(void)
{
    doze_wake_all();
    if (stock.reset_after_error)
        stock.reset_after_error();
}

static void release_context(JitContext *context)
{
    stock.release_context(context);
}

void _PG_jit_provider_init(JitProviderCallbacks *cb)
{
    *cb = (JitProviderCallbacks){reset_after_error, release_context, compile_expr};
}
