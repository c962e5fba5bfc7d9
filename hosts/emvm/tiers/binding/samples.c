/* Time samples. Each Java thread has a timer on its own processor time, so a thread that waits is
 * neither sampled nor woken. The kernel looks at such timers only at its own tick.
 *
 * A sample goes to a method only if its compiled code or the interpreter's loop is running. No
 * compiler would shorten the rest, such as native methods, class loading and collections. */
#include "hosts/emvm/runtime/thread.h"
#include "hosts/emvm/tiers/binding/binding.h"
#include "hosts/emvm/tiers/code.h"
#include "hosts/emvm/tiers/interpreter/program.h"

#include <signal.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    SECOND = 1000000000
};

static _Thread_local timer_t timer;
static _Thread_local bool has_timer;

static void take_sample(int number, siginfo_t *info, void *context)
{
    (void)number;
    if (info->si_code != SI_TIMER)
        return;
    const struct thread *thread = info->si_value.sival_ptr;
    const void *address = (const void *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    const uint64_t time = em_sample_period(vm.em) * (1 + (uint64_t)info->si_overrun);
    const struct site *site = is_in_interpreter(address) && thread->top ? thread->top->site : NULL;
    const struct program *program = site ? site->method->program : NULL;
    em_code found;
    if (program)
        em_sample(vm.em, program->method, program->level, time);
    else if (em_code_find(vm.em, address, &found))
        em_sample(vm.em, found.method, ((const struct code *)found.data)->level, time);
    else
        em_sample(vm.em, NULL, 0, time);
}

static void handle_signal(void)
{
    /* With every signal blocked, no collection, and so no unloading, can come during a sample. */
    struct sigaction action = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(SIGPROF, &action, NULL);
}

void binding_start_sampling(struct thread *thread)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const uint64_t period = em_sample_period(vm.em);
    if (!period)
        return;
    pthread_once(&once, handle_signal);
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF, .sigev_value.sival_ptr = thread};
    event._sigev_un._tid = gettid();
    const struct timespec interval = {(time_t)(period / SECOND), (long)(period % SECOND)};
    /* A thread that gets no timer is still counted. */
    has_timer = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0;
    if (has_timer)
        timer_settime(timer, 0, &(struct itimerspec){interval, interval}, NULL);
}

void binding_stop_sampling(void)
{
    if (has_timer)
        timer_delete(timer);
    has_timer = false;
}
