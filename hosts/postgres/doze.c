/* Counting a run costs some nanoseconds, which is 5% of a simple query. So where the EM needs no
 * exact counts, an expression is counted for a short window, and then dozes: its code is called
 * directly, until a timer's signal wakes it. It is taken to have kept the window's pace meanwhile.
 *
 * Pace goes by processor time, which stands still while the backend waits. */
#include "hosts/postgres/emtier.h"

#include <stdatomic.h>

enum {
    DOZE_MS = 8
};

static const int64_t window = 500000; /* nanoseconds */

static _Atomic(struct expression *) sleepers;
static int64_t left_out;

static int64_t read_time(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID) - left_out;
}

void doze_leave_out(int64_t processor_time)
{
    left_out += processor_time;
}

static void credit(struct expression *expression, double share)
{
    struct doze *doze = &expression->doze;
    *expression->runs +=
        (uint64_t)(share * doze->pace * (double)Max(doze->woken_at - doze->since, 0));
    doze->is_uncredited = false;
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
    credit(expression, 1);
    begin_window(expression, expression->doze.woken_at);
    expression_resume(expression);
    return state->evalfunc(state, context, is_null);
}

/* It is the signal's handler too. */
void doze_wake_all(void)
{
    struct expression *at = atomic_exchange(&sleepers, NULL);
    for (const int64_t now = at ? read_time() : 0; at; at = at->doze.next) {
        at->doze.woken_at = now;
        at->state->evalfunc = wake_and_run;
    }
}

static void wake_for_memory(void *unused)
{
    (void)unused;
    doze_wake_all();
}

/* The handler must not write to an ExprState that has gone, as a hash table's does with the table.
 */
static void watch_home(struct expression *expression)
{
    MemoryContextCallback *call = MemoryContextAlloc(expression->seed->home, sizeof *call);
    *call = (MemoryContextCallback){wake_for_memory};
    MemoryContextRegisterResetCallback(expression->seed->home, call);
    expression->seed->home = NULL;
}

static void fall_asleep(struct expression *expression)
{
    static TimeoutId timer;
    if (timer < USER_TIMEOUT)
        timer = RegisterTimeout(USER_TIMEOUT, doze_wake_all);
    if (expression->seed->home)
        watch_home(expression);
    expression->query->has_dozed = true;
    expression->doze.is_uncredited = true;
    expression->state->evalfunc = expression->code;
    expression->doze.next = sleepers;
    while (!atomic_compare_exchange_weak(&sleepers, &expression->doze.next, expression)) {
    }
    if (!get_timeout_active(timer))
        enable_timeout_after(timer, DOZE_MS);
}

void doze_check(struct expression *expression)
{
    struct doze *doze = &expression->doze;
    const int64_t now = read_time();
    if (!doze->window_runs) {
        doze->window_runs = FIRST_WINDOW_AT;
        begin_window(expression, now);
        return;
    }
    const uint64_t runs = all_runs(expression) - doze->runs_then;
    doze->pace = (double)runs / (double)Max(now - doze->since, 1);
    /* The next check comes just after the window should end. */
    const double expected = Min(1.2 * (double)window * doze->pace, 16 * (double)runs);
    doze->window_runs = Max((uint64_t)expected, FIRST_WINDOW_AT);
    doze->check_at = doze->runs_then + Max(doze->window_runs, runs + 1);
    if (now - doze->since < window)
        return;
    doze->since = now;
    fall_asleep(expression);
}

/* One that has not run since it was woken stopped at some time during its doze. */
void doze_settle(struct expression *expression)
{
    if (expression->doze.is_uncredited)
        credit(expression, 0.5);
}
