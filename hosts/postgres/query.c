/* A query is a loader, which is unloaded as the query's memory goes: at its end, or on an error. */
#include "hosts/postgres/memory.h"

#include <executor/executor.h>
#include <utils/memutils.h>

uint32_t live_queries;

static void end_expression(struct expression *expression)
{
    em_explanation why = {.size = sizeof why};
    em_history history;
    doze_settle(expression);
    if (setting_log_level && em_method_explain(manager.em, expression, &why, NULL) == EM_OK)
        deferred_say(setting_log_level, "%s: %s", expression->info.full_name, why.text);
    if (expression->has_history &&
        em_method_remember(manager.em, expression, all_runs(expression), &history, NULL) == EM_OK)
        memory_keep_history(expression->key, &history);
}

static void end_query(void *argument)
{
    struct query *query = argument;
    live_queries--;
    if (!query->started && !query->has_dozed && !manager.is_compiling)
        return;
    if (query->has_dozed)
        doze_wake_all();
    manager_rescue();
    stock_end_query(query);
    if (!query->started || !manager.em)
        return;
    for (int i = 0; i < list_length(query->started); i++)
        end_expression(list_nth(query->started, i));
    memory_close_statement(query);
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
    *query = (struct query){estate, CurrentResourceOwner, .ending = {end_query, query},
                            .key = {.user = GetUserId()}};
    MemoryContextRegisterResetCallback(memory, &query->ending);
    live_queries++;
    /* These were the planner's guess. From now on they tell EXPLAIN what was really done. */
    estate->es_jit_flags &= ~(PGJIT_OPT3 | PGJIT_INLINE);
    if (estate->es_plannedstmt && estate->es_plannedstmt->parallelModeNeeded &&
        !(estate->es_top_eflags & EXEC_FLAG_EXPLAIN_ONLY))
        memory_open_statement(query);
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

void query_recall(struct expression *expression)
{
    if (expression->has_history)
        return;
    if (!expression->query->has_statement)
        memory_open_statement(expression->query);
    expression->key = describe_key(expression);
    const em_history history = memory_history(expression->key);
    expression->has_history = em_method_recall(manager.em, expression, &history, NULL) == EM_OK;
}
