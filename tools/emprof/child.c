#include "tools/emprof/child.h"

#include "tools/emprof/base/fail.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

void become(char *const *command)
{
    execvp(command[0], command);
    fail("cannot run %s: %s", command[0], strerror(errno));
}

/* For a process that ends just after the command, as Gradle's daemon for one build does. */
static const struct timespec last_wait = {.tv_sec = 2};

/* Returns whether the command was among those that have ended. */
static bool reap(pid_t command, struct child_end *end)
{
    bool has_ended = false;
    int status = 0;
    pid_t ended = 0;
    while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
        has_ended |= ended == command;
        end->status = ended == command ? status : end->status;
    }
    end->left_others = ended == 0;
    return has_ended;
}

struct child_end child_run(char *const *command)
{
    static const int taken[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t signals;
    sigset_t earlier;
    sigemptyset(&signals);
    for (size_t i = 0; i < sizeof taken / sizeof *taken; i++)
        sigaddset(&signals, taken[i]);
    sigprocmask(SIG_BLOCK, &signals, &earlier);
    const sighandler_t on_child = signal(SIGCHLD, SIG_DFL);
    /* So that what the command leaves running becomes a child of this process. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const pid_t child = fork();
    if (child < 0)
        fail("cannot run %s: %s", command[0], strerror(errno));
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &earlier, NULL);
        become(command);
    }
    struct child_end end = {0};
    while (!reap(child, &end)) {
        siginfo_t sent;
        /* A terminal sends its signals to the command too. */
        if (sigwaitinfo(&signals, &sent) > 0 && sent.si_signo != SIGCHLD &&
            sent.si_code != SI_KERNEL)
            kill(child, sent.si_signo);
    }
    while (end.left_others && sigtimedwait(&signals, NULL, &last_wait) == SIGCHLD)
        reap(0, &end);
    return end;
}

void child_end_alike(struct child_end end)
{
    if (WIFSIGNALED(end.status)) {
        sigset_t own;
        sigemptyset(&own);
        sigaddset(&own, WTERMSIG(end.status));
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        signal(WTERMSIG(end.status), SIG_DFL);
        sigprocmask(SIG_UNBLOCK, &own, NULL);
        raise(WTERMSIG(end.status));
    }
    exit(WEXITSTATUS(end.status));
}
