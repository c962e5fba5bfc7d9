#include "hosts/openjdk/steer/sampler.h"

#include "hosts/openjdk/base/jvm.h"
#include "hosts/openjdk/steer/hotspot.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    SLOTS = 2048,
    /* An interpreter's frame has the method this many words below its frame pointer. */
    METHOD_WORD = 3
};

static struct {
    struct sample sample;
    atomic_bool is_full;
} slots[SLOTS];

static _Atomic uint64_t given, taken, lost, threads_missed;
static int number;
static uint64_t period;
static sem_t arrived;
static atomic_bool is_awaited;
static _Thread_local timer_t timer;
static _Thread_local bool has_timer;

/* Only the JVM's generated code is sure to be on the thread's own stack. */
static struct sample read_frame(const ucontext_t *context, uintptr_t stack_end)
{
    struct sample sample = {0};
#ifdef __x86_64__
    const greg_t *registers = context->uc_mcontext.gregs;
    const uintptr_t top = (uintptr_t)registers[REG_RSP];
    const uintptr_t frame = (uintptr_t)registers[REG_RBP];
    const uintptr_t method = frame - METHOD_WORD * sizeof(uintptr_t);
    sample.address = (uintptr_t)registers[REG_RIP];
    if (hotspot_is_interpreter(sample.address)) {
        if (method >= top && method < frame && frame < stack_end)
            memcpy(&sample.interpreted, (const void *)method, sizeof sample.interpreted);
    } else if (hotspot_is_generated(sample.address)) {
        memcpy(&sample.caller, (const void *)top, sizeof sample.caller);
    }
#else
    (void)context;
    (void)stack_end;
#endif
    return sample;
}

static void on_signal(int signal, siginfo_t *info, void *context)
{
    (void)signal;
    if (info->si_code != SI_TIMER)
        return;
    uint64_t turn = given;
    do {
        if (turn - taken >= SLOTS) {
            lost++;
            return;
        }
    } while (!atomic_compare_exchange_weak(&given, &turn, turn + 1));
    struct sample sample = read_frame(context, (uintptr_t)info->si_value.sival_ptr);
    sample.time = period * (1 + (uint64_t)info->si_overrun);
    slots[turn % SLOTS].sample = sample;
    slots[turn % SLOTS].is_full = true;
    const int cause = errno;
    if (atomic_exchange(&is_awaited, false) || turn - taken == SLOTS / 2)
        sem_post(&arrived);
    errno = cause;
}

/* SIGPROF belongs to profilers, the flight recorder among them, and the JDK's own is SIGRTMAX - 2.
 */
bool sampler_open(void)
{
#ifndef __x86_64__
    return false;
#endif
    period = em_sample_period(agent.em);
    sem_init(&arrived, 0, 0);
    /* A native library may run on stacks too small for a signal, as Go's do, and supply another. */
    const struct sigaction action = {.sa_sigaction = on_signal,
                                     .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    for (number = (SIGRTMIN + SIGRTMAX) / 2; number < SIGRTMAX - 2; number++) {
        struct sigaction earlier;
        if (sigaction(number, NULL, &earlier) == 0 && earlier.sa_handler == SIG_DFL)
            return sigaction(number, &action, NULL) == 0;
    }
    return false;
}

static void *end_of_stack(void)
{
    pthread_attr_t attributes;
    void *start = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return NULL;
    pthread_attr_getstack(&attributes, &start, &size);
    pthread_attr_destroy(&attributes);
    return (char *)start + size;
}

void sampler_join(void)
{
    if (has_timer)
        return;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = number,
                             .sigev_value.sival_ptr = end_of_stack()};
    event._sigev_un._tid = gettid();
    /* Threads that live for less than a period are sampled in proportion too. */
    const uint64_t wait = 1 + clock_nanoseconds(CLOCK_MONOTONIC) % period;
    const struct itimerspec times = {clock_timespec(period), clock_timespec(wait)};
    has_timer = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0;
    if (!has_timer || timer_settime(timer, 0, &times, NULL) != 0)
        threads_missed++;
}

void sampler_leave(void)
{
    if (has_timer)
        timer_delete(timer);
    has_timer = false;
}

bool sampler_take(struct sample *sample)
{
    if (!slots[taken % SLOTS].is_full)
        return false;
    *sample = slots[taken % SLOTS].sample;
    slots[taken % SLOTS].is_full = false;
    taken++;
    return true;
}

bool sampler_rest_until(uint64_t time)
{
    const struct timespec end = clock_timespec(time);
    return sem_clockwait(&arrived, CLOCK_MONOTONIC, &end) == 0;
}

void sampler_await(uint64_t timeout)
{
    is_awaited = true;
    if (given == taken)
        sampler_rest_until(clock_nanoseconds(CLOCK_MONOTONIC) + timeout);
    is_awaited = false;
}

void sampler_wake(void)
{
    sem_post(&arrived);
}

uint64_t sampler_lost(void)
{
    return lost;
}

uint64_t sampler_threads_missed(void)
{
    return threads_missed;
}
