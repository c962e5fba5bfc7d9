/* What the server knows of how long an expression will go on: how far the scan that drives it has
 * come, what the planner expects, and when the statement will time out. */
#include "hosts/postgres/emtier.h"

#include <access/parallel.h>
#include <access/xact.h>
#include <utils/timestamp.h>

/* How sure each source is, in per cent. */
enum {
    WHOLE_SCAN = 99,     /* a scan that will be read to its end */
    SHORTENED_SCAN = 90, /* one whose later rows the planner expects to be filtered out */
    UNCERTAIN = 50       /* one that may be left early, or the planner alone */
};

/* The runs that are left by the planner's estimate of rows; or UNKNOWN. An estimate that has been
 * outrun by less than itself may only be a little low, and is taken to be so by as much again. */
static double planned_runs(const struct expression *expression)
{
    const ExprState *state = expression->state;
    const PlanState *node = expression->seed->node;
    const bool sees_input =
        IsA(node, AggState) || IsA(node, HashState) || IsA(node, WindowAggState);
    if (expression->progress.is_repeated || state == node->qual ||
        !(state->resultslot || sees_input))
        return UNKNOWN;
    const double rows = (state->resultslot ? node : outerPlanState(node))->plan->plan_rows;
    const double left = rows - (double)all_runs(expression);
    return left > -rows ? Max(left, -left) : UNKNOWN;
}

/* Else it takes two looks: a worker starts late, and a join may make all its rows from one. */
static bool keeps_pace_from_start(const struct progress *progress)
{
    const PlanState *node = progress->driver;
    while (outerPlanState(node) && !innerPlanState(node) && !IsA(node, ProjectSetState))
        node = outerPlanState(node);
    return IsA(node, SeqScanState) && !progress->is_repeated && !IsInParallelMode();
}

/* The runs that are left if they keep pace with the scan as they have since the mark. */
static double scanned_runs(struct expression *expression, bool marks)
{
    struct progress *progress = &expression->progress;
    const double part = part_done(progress->driver);
    const double advance = part - progress->marked_part;
    const double runs = (double)(all_runs(expression) - progress->marked_runs);
    const bool has_pace = progress->marked_runs > 0 || keeps_pace_from_start(progress);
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
        driver_find(expression);
    const double planned = planned_runs(expression);
    double runs = scanned_runs(expression, marks);
    uint32_t sureness = runs < 0 ? 0 : WHOLE_SCAN;
    if (planned >= 0 && (runs < 0 || planned < 0.75 * runs)) {
        sureness = runs < 0 ? UNCERTAIN : SHORTENED_SCAN;
        runs = planned;
    }
    if (expression->progress.may_end_early)
        sureness = Min(sureness, UNCERTAIN);
    em_method_expect(manager.em, expression, (uint64_t)Min(Max(runs, 0), 1e18), sureness, NULL);
    em_limit_compiles(manager.em, QueryCancelPending ? 0 : time_left());
}
