/* The signals that the program handles, and those of a fault. */
#include "hosts/emvm/base/fatal.h"
#include "hosts/emvm/base/gc.h"
#include "hosts/emvm/jdk/natives/natives.h"
#include "hosts/emvm/main/main.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sysexits.h>
#include <unistd.h>

/* How jdk.internal.misc.Signal names handlers. SIG_DFL and SIG_IGN stand for themselves. */
enum {
    RESERVED = -1,
    IN_JAVA = 2
};

static sem_t arrived;
static _Atomic uint32_t pending[NSIG];

static void say(const char *text)
{
    if (write(STDERR_FILENO, text, strlen(text)) < 0)
        _exit(EX_SOFTWARE);
}

/* Bytecode is not verified, so a damaged class can take a number for a pointer. */
static void report_fault(int number, UNUSED siginfo_t *info, void *context)
{
    const struct thread *thread = thread_current();
    if (number == SIGBUS && thread && thread->past_copy)
        siglongjmp(*thread->past_copy, 1);
    if (number == SIGBUS && thread && thread->past_access) {
        ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] = (greg_t)thread->past_access;
        return;
    }
    signal(number, SIG_DFL);
    const struct site *site = thread && thread->top ? thread->top->site : NULL;
    if (!site) {
        raise(number);
        return;
    }
    say("emvm: memory fault in ");
    say(site->method->class->name);
    say(".");
    say(site->method->name);
    say(". emvm does not verify bytecode: if java runs this program, the fault is emvm's.\n");
    _exit(EX_SOFTWARE);
}

/* Unlike SIG_IGN, this is not passed on to child processes. */
static void ignore(UNUSED int number)
{
}

static void note(int number)
{
    const int saved = errno;
    pending[number]++;
    sem_post(&arrived);
    errno = saved;
}

/* It becomes a Java thread only while there is a signal to pass on. */
static void *dispatch(UNUSED void *unused)
{
    /* A JVM starts its children with SIGQUIT blocked. */
    const int wanted[] = {SIGQUIT, SIGINT, SIGTERM, SIGHUP};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++)
        sigaddset(&signals, wanted[i]);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    for (;;) {
        if (sem_wait(&arrived) != 0)
            continue;
        if (pending[SIGQUIT] > 0) {
            pending[SIGQUIT]--;
            dump_threads();
            continue;
        }
        struct thread *thread = thread_attach(true);
        if (!thread)
            continue;
        thread_adopt(thread, "Signal Dispatcher", vm.main_group);
        for (int32_t number = 1; number < NSIG; number++) {
            uint32_t count = number == SIGQUIT ? 0 : atomic_exchange(&pending[number], 0);
            for (; count > 0; count--)
                call_static(thread, "jdk/internal/misc/Signal", "dispatch", "(I)V",
                            &(value){.i = number});
        }
        thread_detach(thread);
    }
    return NULL;
}

void signals_start(void)
{
    const struct sigaction on_fault = {.sa_sigaction = report_fault,
                                       .sa_flags = SA_SIGINFO | SA_NODEFER};
    sigaction(SIGSEGV, &on_fault, NULL);
    sigaction(SIGBUS, &on_fault, NULL);
    signal(SIGPIPE, ignore);
    signal(SIGXFSZ, ignore);
    pthread_t handle;
    sem_init(&arrived, 0, 0);
    sigaction(SIGQUIT, &(struct sigaction){.sa_handler = note, .sa_flags = SA_RESTART}, NULL);
    if (GC_pthread_create(&handle, NULL, dispatch, NULL) != 0)
        fatal("cannot start a thread");
}

JVM_PLAIN(int32_t, FindSignal, const char *name)
{
    for (int32_t number = 1; number < NSIG; number++) {
        const char *known = sigabbrev_np(number);
        if (known && strcmp(known, name) == 0)
            return number;
    }
    return -1;
}

JVM_PLAIN(intptr_t, RegisterSignal, int32_t number, intptr_t handler)
{
    struct sigaction old;
    if (number == SIGSEGV || number == SIGBUS || number == SIGPROF || number == SIGQUIT ||
        number == GC_get_suspend_signal() || number == GC_get_thr_restart_signal() ||
        sigaction(number, NULL, &old) != 0)
        return RESERVED;
    /* A program that was started by nohup, or in the background, goes on ignoring these. */
    if (old.sa_handler == SIG_IGN && (number == SIGHUP || number == SIGINT || number == SIGTERM))
        return (intptr_t)SIG_IGN;
    if (signal(number, handler == IN_JAVA ? note : (sighandler_t)handler) == SIG_ERR)
        return RESERVED;
    return old.sa_handler == note ? IN_JAVA : (intptr_t)old.sa_handler;
}

JVM_PLAIN(int32_t, RaiseSignal, int32_t number)
{
    return raise(number) == 0;
}
