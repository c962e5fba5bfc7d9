/* An expression's name and size, as the EM is given them. */
#include "hosts/postgres/emtier.h"

#include <common/hashfn.h>
#include <executor/executor.h>
#include <utils/builtins.h>
#include <utils/json.h>

#define NODE(name) [T_##name] = #name
static const char *const node_names[T_Limit + 1] = {
    NODE(Result),        NODE(ProjectSet),     NODE(ModifyTable),     NODE(Append),
    NODE(MergeAppend),   NODE(RecursiveUnion), NODE(SeqScan),         NODE(SampleScan),
    NODE(IndexScan),     NODE(IndexOnlyScan),  NODE(BitmapIndexScan), NODE(BitmapHeapScan),
    NODE(TidScan),       NODE(TidRangeScan),   NODE(SubqueryScan),    NODE(FunctionScan),
    NODE(ValuesScan),    NODE(TableFuncScan),  NODE(CteScan),         NODE(NamedTuplestoreScan),
    NODE(WorkTableScan), NODE(ForeignScan),    NODE(CustomScan),      NODE(NestLoop),
    NODE(MergeJoin),     NODE(HashJoin),       NODE(Memoize),         NODE(Group),
    NODE(Agg),           NODE(WindowAgg),      NODE(Unique),          NODE(Gather),
    NODE(GatherMerge),   NODE(Hash),           NODE(SetOp),           NODE(Limit)};

const char *describe_role(const ExprState *state)
{
    const PlanState *node = state->parent;
    const NodeTag kind = nodeTag(node->plan);
    if (state == node->qual)
        return "filter";
    if (state->resultslot)
        return "output";
    if (kind >= T_NestLoop && kind <= T_HashJoin && state == ((const JoinState *)node)->joinqual)
        return "join_filter";
    if (kind == T_HashJoin && state == ((const HashJoinState *)node)->hashclauses)
        return "condition";
    if (kind == T_Agg && (const void *)state->expr == node)
        return "aggregates";
    return !state->expr || kind == T_Hash || kind == T_HashJoin ? "keys" : "expression";
}

/* " on ALIAS", as in EXPLAIN. An unusual name is escaped, so that it cannot forge a log line. */
static const char *scanned(const PlanState *node)
{
    const NodeTag kind = nodeTag(node->plan);
    const Index relation =
        kind >= T_SeqScan && kind <= T_CustomScan ? ((const Scan *)node->plan)->scanrelid : 0;
    if (!relation)
        return "";
    const char *alias = exec_rt_fetch(relation, node->state)->eref->aliasname;
    StringInfo text = makeStringInfo();
    appendStringInfoString(text, " on ");
    if (quote_identifier(alias) == alias)
        appendStringInfoString(text, alias);
    else
        escape_json(text, alias);
    return text->data;
}

/* Compiling saves a dispatch for each step, and a turn of a loop for each column unpacked. */
static uint32_t size(ExprState *state)
{
    int units = state->steps_len;
    for (int i = 0; i < state->steps_len; i++) {
        const ExprEvalOp kind = ExecEvalStepOp(state, &state->steps[i]);
        if (kind >= EEOP_INNER_FETCHSOME && kind <= LAST_FETCH)
            units += state->steps[i].d.fetch.last_var;
    }
    return (uint32_t)units;
}

void describe_expression(struct expression *expression)
{
    const PlanState *node = expression->state->parent;
    const NodeTag kind = nodeTag(node->plan);
    const char *text = node->state->es_sourceText ? node->state->es_sourceText : "";
    const char *name = kind <= T_Limit && node_names[kind] ? node_names[kind] : "Node";
    expression->info = (em_method_info){
        .class_name = psprintf("%s %d%s", name, node->plan->plan_node_id, scanned(node)),
        .name = psprintf("%s %u", describe_role(expression->state), expression->seed->number),
        .bytecode_size = size(expression->state),
        .checksum = string_hash(text, SIZE_MAX)};
    expression->info.full_name =
        psprintf("%s, %s", expression->info.class_name, expression->info.name);
}

/* A worker numbers its expressions otherwise than its leader, but not those of one node. */
struct key describe_key(const struct expression *expression)
{
    struct key key = expression->query->key;
    key.hash = hash_combine64(key.hash, manager.config_hash);
    key.hash = hash_combine64(key.hash, (uint64_t)expression->seed->in_node << 32 |
                                            expression->info.bytecode_size);
    key.hash = hash_combine64(key.hash, string_hash(describe_role(expression->state), SIZE_MAX));
    const char *node = expression->info.class_name;
    key.hash = hash_bytes_extended((const unsigned char *)node, (int)strlen(node), key.hash);
    return key;
}
