#include "hosts/emvm/signals.h"

#include "hosts/emvm/class.h"
#include "hosts/emvm/thread.h"

#include <signal.h>
#include <string.h>
#include <sysexits.h>
#include <unistd.h>

static sigset_t endings;

static void say(const char *text)
{
    if (write(STDERR_FILENO, text, strlen(text)) < 0)
        _exit(EX_SOFTWARE);
}

/* Bytecode is not verified, so a damaged class can take a number for a pointer. */
static void report_fault(int number)
{
    const struct thread *thread = thread_current();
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

void signals_start(void)
{
    const struct sigaction on_fault = {.sa_handler = report_fault, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGSEGV, &on_fault, NULL);
    sigaction(SIGBUS, &on_fault, NULL);
    signal(SIGPIPE, SIG_IGN);
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    sigemptyset(&endings);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction inherited;
        if (sigaction(numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaddset(&endings, numbers[i]);
    }
    pthread_sigmask(SIG_BLOCK, &endings, NULL);
}

int signals_await(void)
{
    int number = 0;
    sigwait(&endings, &number);
    return number;
}
