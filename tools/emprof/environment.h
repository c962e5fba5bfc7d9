/* The environment variables that give the agent to every JVM below this process. */
#ifndef EMPROF_ENVIRONMENT_H
#define EMPROF_ENVIRONMENT_H

#include "tools/emprof/base/options.h"

#include <em/file.h>

struct agent_request {
    const struct options *options;
    const char *config;
    char *input;                       /* em.profile.in, or "" */
    char *output;                      /* em.profile.out, or "" */
    char recording[EM_RECORDING_SIZE]; /* the id of the one that each JVM joins, or "" */
    bool has_probes;
};

/* Whether a `record` or `run` above this process has set them. */
bool environment_has_agent(void);

/* Ends the tool if the agent is missing, or cannot be loaded from where it is. */
void environment_require_agent(void);

/* Takes the place of that one's request, and keeps what the user has set. */
void environment_set_agent(const struct agent_request *request);

#endif
