/* A command that runs as emprof's child, for when there is work to do after it. */
#ifndef EMPROF_CHILD_H
#define EMPROF_CHILD_H

#include <stdbool.h>

struct child_end {
    int status;       /* as from waitpid */
    bool left_others; /* a process that it started still runs */
};

/* Runs the command to its end, and passes on the signals that other processes send. The command
 * dies with emprof. */
struct child_end child_run(char *const *command);

/* Ends emprof as the command ended: with its status, or by its signal. */
_Noreturn void child_end_alike(struct child_end end);

/* Replaces emprof with the command. */
_Noreturn void become(char *const *command);

#endif
