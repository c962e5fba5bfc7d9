/* What emprof agrees on with the library that it preloads, and with the agent. */
#ifndef HOSTS_OPENJDK_LAUNCH_LAUNCH_H
#define HOSTS_OPENJDK_LAUNCH_LAUNCH_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OPTIONS_VARIABLE "JAVA_TOOL_OPTIONS"

/* The environment variable that repeats what emprof has added to that one. */
#define ADDED_OPTIONS_VARIABLE "EMPROF_JAVA_OPTIONS"

/* Set under `record`, where the agent adds probes, and not under `run`. */
#define PROBES_VARIABLE "EMPROF_PROBES"

/* Options of the agent's that are for `record` alone. The text of a note follows the second. */
#define SKIP_OPTION "--skip-build-tool"
#define SCOPE_OPTION "--scope="

/* GCC's AddressSanitizer ends a program in which it is not the first library, unless it is told. */
#define SANITIZER_OPTION "verify_asan_link_order=0"

/* The agent's. It notes in the profile that a JVM with these options for it runs without it. */
void Agent_OnLeftOut(const char *text);

/* Where emprof's options start in `options`. NULL if they are not there, or it is NULL. */
static inline const char *find_added_options(const char *options)
{
    const char *added = getenv(ADDED_OPTIONS_VARIABLE);
    return options && added && *added ? strstr(options, added) : NULL;
}

/* The user's own options, which the caller frees. NULL if memory runs out. */
static inline char *without_added_options(const char *options)
{
    const char *added = getenv(ADDED_OPTIONS_VARIABLE);
    const char *start = find_added_options(options);
    if (!added || !start)
        return strdup(options);
    const char *rest = start + strlen(added);
    char *own = NULL;
    const int length =
        asprintf(&own, "%.*s%s", (int)(start - options), options, rest + (*rest == ' '));
    return length < 0 ? NULL : own;
}

#endif
