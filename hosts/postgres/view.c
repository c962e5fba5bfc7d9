/* The function behind the view emtier_statements. */
#include "hosts/postgres/memory.h"

#include <catalog/pg_authid.h>
#include <funcapi.h>
#include <math.h>
#include <utils/acl.h>
#include <utils/builtins.h>
#include <utils/timestamp.h>

PG_FUNCTION_INFO_V1(emtier_statements);

static void put_row(const ReturnSetInfo *result, const struct statement *statement)
{
    Datum values[] = {
        ObjectIdGetDatum(statement->key.user),       Int64GetDatum(statement->query_id),
        CStringGetTextDatum(statement->text),        Int64GetDatum(statement->executions),
        Int64GetDatum(statement->compiles),          Float8GetDatum(statement->compile_time / 1e6),
        Float8GetDatum(statement->saved_time / 1e6), CStringGetTextDatum(statement->compiled),
        TimestampTzGetDatum(statement->since)};
    bool nulls[lengthof(values)] = {
        [1] = statement->query_id == 0, [6] = isnan(statement->saved_time)};
    if (result->setDesc->natts != lengthof(values))
        elog(ERROR, "emtier_statements was declared for another version of emtier");
    tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
}

/* Another database's text may be in another encoding, so it is for that database to show. */
Datum emtier_statements(PG_FUNCTION_ARGS)
{
    if (!memory_is_shared())
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("emtier_statements needs emtier in shared_preload_libraries"));
    const bool sees_all = has_privs_of_role(GetUserId(), ROLE_PG_READ_ALL_STATS);
    struct statement *statements = palloc(STATEMENTS * sizeof *statements);
    const uint32_t count = memory_list(statements);
    InitMaterializedSRF(fcinfo, 0);
    for (const struct statement *at = statements; at < statements + count; at++) {
        if (at->key.database == MyDatabaseId && (sees_all || at->key.user == GetUserId()))
            put_row((const ReturnSetInfo *)fcinfo->resultinfo, at);
    }
    pfree(statements);
    return (Datum)0;
}
