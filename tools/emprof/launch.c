/* `record` and `run`, the commands that start another with the agent.
 *
 * Each checks all that it can and then becomes the command. No process stands between the user and
 * it, so its streams, signals and exit status are its own. Each JVM below it finds the agent in its
 * environment, and adds to the one profile, if there is one. */
#include "tools/emprof/commands.h"
#include "tools/emprof/configuration.h"
#include "tools/emprof/environment.h"
#include "tools/emprof/files.h"
#include "tools/emprof/text.h"

#include <em/snapshot.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* What becomes of a file that has the profile's name already. */
enum start {
    START_AFRESH,
    START_ADDING,
    START_AS_AGENT_WOULD /* no file, one for each process, or each starts from this one */
};

/* The profile is written as the program ends, which is too late to learn that it cannot be. */
static void require_writable(const char *path)
{
    struct stat status;
    if (path[strlen(path) - 1] == '/' || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        fail("cannot write %s: it is not a regular file", path);
    char *copy = require_memory(strdup(path));
    char *folder = formatted("%s/", dirname(copy));
    if (access(folder, W_OK | X_OK) != 0)
        fail("cannot write %s: %s", path, strerror(errno));
    free(folder);
    free(copy);
}

/* An empty profile takes the place of the last, so that a command that starts no JVM leaves no
 * stale counts. Returns the last one, still open, or -1. */
static int start_afresh(const char *path)
{
    const int last = open(path, O_RDONLY | O_CLOEXEC);
    em_snapshot *empty = NULL;
    em_error error;
    require_ok(em_snapshot_create(NULL, &empty, &error), &error);
    require_ok(em_snapshot_write(empty, path, &error), &error);
    em_snapshot_free(empty);
    return last;
}

/* For a command that could not be run. */
static void put_back(int last, const char *path)
{
    if (last < 0) {
        unlink(path);
        return;
    }
    const int file = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    ssize_t copied = 1;
    while (copied > 0)
        copied = sendfile(file, last, NULL, INT32_MAX);
    if (copied < 0)
        note("cannot put back the earlier %s: %s", path, strerror(errno));
}

static enum start choose_start(const struct agent_request *request, const em_config *config)
{
    if (!*request->output || strstr(request->output, "%p") ||
        is_same_file(request->input, request->output))
        return START_AS_AGENT_WOULD;
    char *adds = setting(config, "em.profile.add");
    const enum start start = strcmp(adds, "true") == 0 ? START_ADDING : START_AFRESH;
    free(adds);
    return start;
}

/* Completes the request from its configuration, and puts it into the environment. */
static enum start prepare(struct agent_request *request, const char *default_output)
{
    const char *given = request->options->output;
    em_config *config = load_config(request->config, request->options);
    char *named = setting(config, "em.profile.out");
    request->input = setting(config, "em.profile.in");
    request->output = formatted("%s", given ? given : *named ? named : default_output);
    const enum start start = choose_start(request, config);
    request->adds = start != START_AS_AGENT_WOULD;
    free(named);
    em_config_free(config);
    if (*request->output)
        require_writable(request->output);
    environment_set_agent(request);
    return start;
}

static _Noreturn void become(char *const *command, enum start start, const char *output)
{
    const int last = start == START_AFRESH ? start_afresh(output) : -1;
    execvp(command[0], command);
    const int cause = errno;
    if (start == START_AFRESH)
        put_back(last, output);
    fail("cannot run %s: %s", command[0], strerror(cause));
}

int run_record(const struct options *options)
{
    struct agent_request request = {options, options->config ? options->config : "exact",
                                    .has_probes = true};
    const enum start start = prepare(&request, "libem.emprof");
    if (isatty(STDERR_FILENO))
        note("recording to %s", request.output);
    become(options->operands, start, request.output);
}

int run_run(const struct options *options)
{
    /* A script that uses `run` can still be recorded, or run with other options, as a whole. */
    const bool has_options = options->config || options->output || options->overrides.count > 0;
    if (!has_options && environment_has_agent())
        become(options->operands, START_AS_AGENT_WOULD, "");
    struct agent_request request = {options, options->config ? options->config : "steer"};
    const enum start start = prepare(&request, "");
    become(options->operands, start, request.output);
}
