/* How much of its input a plan node has read. */
#include "hosts/postgres/emtier.h"

#include <access/heapam.h>
#include <access/tableam.h>
#include <executor/hashjoin.h>

static double part_of_table(const SeqScanState *node)
{
    const HeapScanDescData *scan = (const HeapScanDescData *)node->ss.ss_currentScanDesc;
    if (!scan || node->ss.ss_currentRelation->rd_tableam != GetHeapamTableAmRoutine() ||
        !scan->rs_inited || !BlockNumberIsValid(scan->rs_cblock))
        return UNKNOWN;
    const double blocks = scan->rs_nblocks;
    if (scan->rs_parallelworkerdata)
        return (double)scan->rs_parallelworkerdata->phsw_nallocated / blocks;
    /* A scan may join another in the middle of the table, and wrap around. */
    const double wrap = scan->rs_cblock < scan->rs_startblock ? blocks : 0;
    const double in_block = (double)scan->rs_cindex / Max((double)scan->rs_ntuples, 1);
    return (wrap + scan->rs_cblock - scan->rs_startblock + in_block) / blocks;
}

/* Partitions, or the arms of a union, weigh what the planner has them cost. */
static double part_of_append(const AppendState *node)
{
    if (node->ps.plan->parallel_aware || node->as_nasyncplans > 0 || node->as_whichplan < 0)
        return UNKNOWN;
    const double in_current = part_done(node->appendplans[node->as_whichplan]);
    double done = 0;
    double all = 0;
    for (int i = -1; (i = bms_next_member(node->as_valid_subplans, i)) >= 0;) {
        const double cost = node->appendplans[i]->plan->total_cost;
        done += i < node->as_whichplan ? cost : i == node->as_whichplan ? cost * in_current : 0;
        all += cost;
    }
    return in_current < 0 || all <= 0 ? UNKNOWN : done / all;
}

static double part_of_limit(const LimitState *node)
{
    const double below = part_done(outerPlanState(node));
    const double wanted = (double)node->offset + (double)node->count;
    return node->noCount || below < 0 ? below : Max(below, (double)node->position / Max(wanted, 1));
}

/* A join in several batches reads all its outer rows during the first. */
static double part_of_hash_join(const HashJoinState *node)
{
    const HashJoinTableData *table = node->hj_HashTable;
    const double outer = part_done(outerPlanState(node));
    if (!table || table->nbatch <= 1)
        return outer;
    return table->parallel_state ? UNKNOWN : (table->curbatch + Max(outer, 0)) / table->nbatch;
}

double part_done(const PlanState *node)
{
    if (IsA(node, SeqScanState))
        return part_of_table((const SeqScanState *)node);
    if (IsA(node, AppendState))
        return part_of_append((const AppendState *)node);
    if (IsA(node, HashJoinState))
        return part_of_hash_join((const HashJoinState *)node);
    if (IsA(node, LimitState))
        return part_of_limit((const LimitState *)node);
    if (IsA(node, SubqueryScanState))
        return part_done(((const SubqueryScanState *)node)->subplan);
    return outerPlanState(node) ? part_done(outerPlanState(node)) : UNKNOWN;
}
