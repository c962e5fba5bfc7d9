/* Where a profile came from, in words. */
#ifndef EMPROF_ORIGIN_H
#define EMPROF_ORIGIN_H

#include <em/origin.h>

/* These two say "process 4711 (app.jar)" and "exited with 1". The caller frees them. */
char *process_name(const em_process *process);
char *process_ending(const em_process *process);

/* A line with all that is known of it, likewise. */
char *process_story(const em_process *process);

/* The file beside this profile in which a later run has saved, or NULL. The caller frees it. */
char *later_unfinished(const char *path);

#endif
