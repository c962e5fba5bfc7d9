/* What the server knows of how long an expression will go on: how far the scan that drives it has
 * come, what the planner expects, and when the statement will time out. */
#include "hosts/postgres/emtier.h"

#include <access/heapam.h>
#include <access/parallel.h>
#include <access/tableam.h>
#include <nodes/nodeFuncs.h>
#include <tcop/pquery.h>
#include <utils/timestamp.h>

/* How sure each source is, in per cent. */
enum {
    WHOLE_SCAN = 99,     /* a scan that will be read to its end */
    SHORTENED_SCAN = 90, /* one whose later rows the planner expects to be filtered out */
    UNCERTAIN = 50       /* one that may be left early, or the planner alone */
};

#define UNKNOWN (-1.0)

static double part_done(const PlanState *node);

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

/* From 0 to 1. It is unknown for a node that has read all its input, as a sort has. */
static double part_done(const PlanState *node)
{
    if (IsA(node, SeqScanState))
        return part_of_table((const SeqScanState *)node);
    if (IsA(node, AppendState))
        return part_of_append((const AppendState *)node);
    if (IsA(node, LimitState))
        return part_of_limit((const LimitState *)node);
    if (IsA(node, SubqueryScanState))
        return part_done(((const SubqueryScanState *)node)->subplan);
    return outerPlanState(node) ? part_done(outerPlanState(node)) : UNKNOWN;
}

static bool reads_all(const PlanState *node)
{
    if (!IsA(node, AggState))
        return IsA(node, SortState) || IsA(node, HashState) || IsA(node, ModifyTableState);
    const AggStrategy strategy = ((const Agg *)node->plan)->aggstrategy;
    return strategy == AGG_PLAIN || strategy == AGG_HASHED;
}

static const SubPlan *subplan_of(const List *subplans, const PlanState *child)
{
    for (int i = 0; i < list_length(subplans); i++) {
        const SubPlanState *subplan = list_nth(subplans, i);
        if (subplan->planstate == child)
            return subplan->subplan;
    }
    return NULL;
}

/* The way from an expression's node up to the top of its plan. */
struct route {
    const PlanState *target;
    PlanState *reached; /* NULL until the target has been found */
    uint32_t length;
    PlanState *driver;
    bool is_settled; /* a node above the driver has decided whether it is read to its end */
    bool may_end_early;
};

static void climb(struct route *route, PlanState *parent)
{
    const PlanState *child = route->reached;
    const SubPlan *subplan = subplan_of(parent->subPlan, child);
    const bool is_inner = child == innerPlanState(parent);
    if (subplan ? !subplan->useHashTable
                : is_inner && (IsA(parent, NestLoopState) || IsA(parent, RecursiveUnionState))) {
        route->driver = parent;
        route->is_settled = route->may_end_early = false;
    } else if (!route->is_settled) {
        route->may_end_early = IsA(parent, LimitState) || IsA(parent, MergeJoinState) ||
                               subplan_of(parent->initPlan, child);
        route->is_settled = route->may_end_early || subplan;
    }
    route->is_settled |= reads_all(parent);
    route->reached = parent;
    route->length++;
}

static bool search(PlanState *node, void *context)
{
    struct route *route = context;
    if (node == route->target) {
        *route = (struct route){node, node, 1, node, reads_all(node)};
        return true;
    }
    if (!planstate_tree_walker(node, search, route))
        return false;
    climb(route, node);
    return true;
}

/* A cursor, a function or a parallel leader may stop asking for rows. */
static bool client_reads_all(const EState *estate)
{
    return estate->es_instrument ||
           (ActivePortal && ActivePortal->queryDesc && ActivePortal->queryDesc->estate == estate &&
            !(ActivePortal->cursorOptions & CURSOR_OPT_FAST_PLAN));
}

/* A node does not know its parent, nor a query its top, so the search starts from each node that
 * has an expression. */
static void find_driver(struct expression *expression)
{
    PlanState *node = expression->state->parent;
    struct route longest = {0};
    for (const struct expression *at = expression->query->expressions; at; at = at->next) {
        struct route route = {node};
        if (search(at->state->parent, &route) && route.length > longest.length)
            longest = route;
    }
    expression->progress =
        (struct progress){.driver = longest.driver,
                          .is_repeated = longest.driver != node,
                          .may_end_early = longest.is_settled ? longest.may_end_early
                                                              : !client_reads_all(node->state)};
}

/* The runs that are left by the planner's estimate of rows; not above 0 if it has none. */
static double planned_runs(const struct expression *expression)
{
    const ExprState *state = expression->state;
    const PlanState *node = state->parent;
    const bool sees_input =
        IsA(node, AggState) || IsA(node, HashState) || IsA(node, WindowAggState);
    if (expression->progress.is_repeated || state == node->qual ||
        !(state->resultslot || sees_input))
        return UNKNOWN;
    return (state->resultslot ? node : outerPlanState(node))->plan->plan_rows -
           (double)all_runs(expression);
}

/* The runs that are left if they keep pace with the scan as they have since the mark. */
static double scanned_runs(struct expression *expression, bool marks)
{
    struct progress *progress = &expression->progress;
    const double part = part_done(progress->driver);
    const double advance = part - progress->marked_part;
    const double runs = (double)(all_runs(expression) - progress->marked_runs);
    /* Until the workers have all begun, each one's share is unknown. */
    const bool has_pace = progress->marked_runs > 0 || !IsInParallelMode();
    if (part < 0)
        return UNKNOWN;
    progress->may_end_early |= advance < 0;
    if (advance < 0 || (marks && advance > 0)) {
        progress->marked_runs = all_runs(expression);
        progress->marked_part = part;
    }
    return has_pace && advance > 0 ? runs * Max(1 - part, 0) / advance : UNKNOWN;
}

/* Only the leader has the timers, but its workers have its settings and its statement's start. */
static uint64_t time_left(void)
{
    static const TimeoutId timers[] = {ENDING_TIMEOUTS};
    TimestampTz end = DT_NOEND;
    if (IsParallelWorker() && StatementTimeout > 0)
        end = TimestampTzPlusMilliseconds(GetCurrentStatementStartTimestamp(), StatementTimeout);
    for (size_t i = 0; i < lengthof(timers); i++) {
        if (get_timeout_active(timers[i]))
            end = Min(end, get_timeout_finish_time(timers[i]));
    }
    if (end == DT_NOEND)
        return EM_FOREVER;
    const int64_t microseconds = end - GetCurrentTimestamp();
    return (uint64_t)Max(microseconds, 0) * 1000;
}

void horizon_tell(struct expression *expression, bool marks)
{
    if (!expression->progress.driver)
        find_driver(expression);
    const double planned = planned_runs(expression);
    double runs = scanned_runs(expression, marks);
    uint32_t sureness = runs < 0 ? 0 : WHOLE_SCAN;
    if (planned > 0 && (runs < 0 || planned < 0.75 * runs)) {
        sureness = runs < 0 ? UNCERTAIN : SHORTENED_SCAN;
        runs = planned;
    }
    if (expression->progress.may_end_early)
        sureness = Min(sureness, UNCERTAIN);
    em_method_expect(manager.em, expression, (uint64_t)Min(Max(runs, 0), 1e18), sureness, NULL);
    em_limit_compiles(manager.em, QueryCancelPending ? 0 : time_left());
}
