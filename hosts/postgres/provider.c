/* What PostgreSQL calls. */
#include "hosts/postgres/emtier.h"

#include <fmgr.h>

PG_MODULE_MAGIC;

void _PG_init(void); /* NOLINT(*-reserved-identifier,cert-dcl*): PostgreSQL's name */

void _PG_init(void)
{
    settings_define();
}

/* With false, PostgreSQL interprets the expression by itself. */
static bool compile_expr(ExprState *state)
{
    if (dlist_is_empty(&live_queries)) {
        manager_follow_settings();
        manager_save_if_due();
    }
    if (!manager.em)
        return false;
    expression_interpret(state, query_of(state->parent->state));
    return true;
}

static void reset_after_error(void)
{
    if (stock.reset_after_error)
        stock.reset_after_error();
}

void _PG_jit_provider_init(JitProviderCallbacks *cb)
{
    *cb = (JitProviderCallbacks){reset_after_error, stock_release, compile_expr};
}
