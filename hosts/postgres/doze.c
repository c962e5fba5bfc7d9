/* Counting a run costs some nanoseconds, which is 5% of a simple query. So where the EM needs no
 * exact counts, an expression is counted for a short window, and then dozes: its code is called
 * directly, until a timer's signal wakes it. It is taken to have kept the window's pace meanwhile.
 *
 * Pace goes by processor time, which stands still while the backend waits. */
#include "hosts/postgres/emtier.h"

#include <stdatomic.h>

enum {
    WINDOW_NS = 500000,
    DOZE_MS = 8
};

/* The expressions that have begun a window. The signal's handler reads the list, so each change to
 * it is one store. */
static struct expression *volatile dozers;

static void credit(struct expression *expression, int64_t until, double share)
{
    struct doze *doze = &expression->doze;
    *expression->runs += (uint64_t)(share * doze->pace * (double)Max(until - doze->since, 0));
    doze->stage = DOZE_AWAKE;
}

static void begin_window(struct expression *expression, int64_t now)
{
    struct doze *doze = &expression->doze;
    doze->since = now;
    doze->runs_then = all_runs(expression);
    doze->check_at = doze->runs_then + doze->window_runs;
}

static Datum wake_and_run(ExprState *state, ExprContext *context, bool *is_null)
{
    struct expression *expression = state->evalfunc_private;
    credit(expression, expression->doze.woken_at, 1);
    begin_window(expression, expression->doze.woken_at);
    expression_resume(expression);
    return state->evalfunc(state, context, is_null);
}

/* It is safe in the signal's handler, and if that interrupts it. */
void doze_wake_all(void)
{
    const int64_t now = dozers ? read_clock(CLOCK_THREAD_CPUTIME_ID) : 0;
    for (struct expression *at = dozers; at; at = at->doze.next) {
        if (at->doze.stage == DOZE_ASLEEP) {
            at->doze.woken_at = now;
            at->doze.stage = DOZE_WOKEN;
            at->state->evalfunc = wake_and_run;
        }
    }
}

void doze_leave_out(int64_t processor_time)
{
    for (struct expression *at = dozers; at; at = at->doze.next) {
        at->doze.since += processor_time;
        at->doze.woken_at += processor_time;
    }
}

static void fall_asleep(struct expression *expression)
{
    static TimeoutId timer;
    if (timer < USER_TIMEOUT)
        timer = RegisterTimeout(USER_TIMEOUT, doze_wake_all);
    expression->state->evalfunc = expression->code;
    atomic_signal_fence(memory_order_seq_cst);
    expression->doze.stage = DOZE_ASLEEP;
    if (!get_timeout_active(timer))
        enable_timeout_after(timer, DOZE_MS);
}

void doze_check(struct expression *expression)
{
    struct doze *doze = &expression->doze;
    const int64_t now = read_clock(CLOCK_THREAD_CPUTIME_ID);
    if (!doze->window_runs) {
        doze->window_runs = FIRST_WINDOW_AT;
        begin_window(expression, now);
        doze->next = dozers;
        atomic_signal_fence(memory_order_seq_cst);
        dozers = expression;
        return;
    }
    const uint64_t runs = all_runs(expression) - doze->runs_then;
    doze->pace = (double)runs / (double)Max(now - doze->since, 1);
    doze->window_runs =
        (uint64_t)Max(Min(1.2 * WINDOW_NS * doze->pace, 16.0 * (double)runs), FIRST_WINDOW_AT);
    doze->check_at = doze->runs_then + Max(doze->window_runs, runs + 1);
    if (now - doze->since < WINDOW_NS)
        return;
    doze->since = now;
    fall_asleep(expression);
}

/* One that was woken, and has not run since, stopped at some time during its doze. */
void doze_end_query(const struct query *query)
{
    for (struct expression *volatile *link = &dozers; *link;) {
        struct expression *expression = *link;
        if (expression->query != query) {
            link = &expression->doze.next;
            continue;
        }
        *link = expression->doze.next;
        if (expression->doze.stage == DOZE_WOKEN)
            credit(expression, expression->doze.woken_at, 0.5);
        else if (expression->doze.stage == DOZE_ASLEEP && expression->info.name)
            credit(expression, read_clock(CLOCK_THREAD_CPUTIME_ID), 1);
    }
}
