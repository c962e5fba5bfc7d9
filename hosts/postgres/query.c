/* A query is a loader, which is unloaded as the query's memory goes: at its end, or on an error. */
#include "hosts/postgres/emtier.h"

#include <utils/memutils.h>

uint32_t live_queries;

static void explain(struct expression *expression)
{
    em_explanation why = {.size = sizeof why};
    if (em_method_explain(manager.em, expression, &why, NULL) == EM_OK)
        deferred_say(setting_log_level, "%s: %s", expression->info.full_name, why.text);
}

static void end_query(void *argument)
{
    struct query *query = argument;
    live_queries--;
    stock_end_query(query);
    if (!query->started || !manager.em)
        return;
    for (int i = 0; setting_log_level && i < list_length(query->started); i++)
        explain(list_nth(query->started, i));
    em_loader_unload(manager.em, query, NULL);
    deferred_raise();
}

struct query *query_of(EState *estate)
{
    MemoryContext memory = estate->es_query_cxt;
    for (const MemoryContextCallback *call = memory->reset_cbs; call; call = call->next)
        if (call->func == end_query)
            return call->arg;

    struct query *query = MemoryContextAlloc(memory, sizeof *query);
    *query = (struct query){estate, CurrentResourceOwner, .ending = {end_query, query}};
    MemoryContextRegisterResetCallback(memory, &query->ending);
    live_queries++;
    /* These were the planner's guess. From now on they tell EXPLAIN what was really done. */
    estate->es_jit_flags &= ~(PGJIT_OPT3 | PGJIT_INLINE);
    return query;
}

em_status query_start(struct expression *expression, em_error *error)
{
    struct query *query = expression->query;
    MemoryContext caller = MemoryContextSwitchTo(query->estate->es_query_cxt);
    describe_expression(expression);
    query->started = lappend(query->started, expression);
    MemoryContextSwitchTo(caller);
    const em_status status =
        list_length(query->started) == 1 ? em_loader_add(manager.em, query, NULL, error) : EM_OK;
    return status == EM_OK ? em_method_start(manager.em, query, expression, error) : status;
}
