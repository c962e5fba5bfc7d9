/* `record` and `run`, the commands that start another with the agent.
 *
 * Each checks all that it can and then becomes the command. No process stands between the user and
 * it, so its streams, signals and exit status are its own. Only `record` with a scope stays, to
 * make the profile small afterwards. Each JVM below it finds the agent in its environment, and adds
 * to the one profile, if there is one. */
#include "tools/emprof/base/files.h"
#include "tools/emprof/base/text.h"
#include "tools/emprof/child.h"
#include "tools/emprof/commands.h"
#include "tools/emprof/configuration.h"
#include "tools/emprof/environment.h"
#include "tools/emprof/read/read.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The profile is written as the program ends, which is too late to learn that it cannot be. Unless
 * each JVM has a file of its own, or adds to what the file has, they make one recording. */
static void claim_output(struct agent_request *request, bool adds)
{
    const char *path = request->output;
    const bool is_input = is_same_file(request->input, path);
    em_error error;
    const em_status status = adds || is_input || strstr(path, "%p")
                                 ? em_file_check(path, &error)
                                 : em_recording_begin(path, request->recording, &error);
    if (status == EM_ERROR_STATE)
        fail("%s; name another profile with -o", error.message);
    if (status != EM_ERROR_EXISTS || !is_input)
        require_ok(status, &error);
}

/* Completes the request from its configuration, and puts it into the environment. */
static void prepare(struct agent_request *request, const char *default_output)
{
    const char *given = request->options->output;
    em_config *config = load_config(request->config, request->options);
    char *named = setting(config, "em.profile.out");
    char *adds = setting(config, "em.profile.add");
    request->input = setting(config, "em.profile.in");
    request->output = formatted("%s", given ? given : *named ? named : default_output);
    environment_require_agent();
    if (*request->output)
        claim_output(request, strcasecmp(adds, "true") == 0);
    free(adds);
    free(named);
    em_config_free(config);
    environment_set_agent(request);
}

/* The JVMs save all that they counted, with the scope as a note, and every reader keeps to that.
 * So this only makes the file small. A process that still runs may have more to add to it. */
static void shrink(const char *path)
{
    if (!is_file(path))
        return;
    struct profile profile = profile_read(path);
    em_error error;
    if (profile.is_narrowed && !profile.is_outdated && profile.method_count > 0 &&
        em_snapshot_write(profile.snapshot, path, &error) != EM_OK)
        note("warning: the profile is larger than it need be: %s", error.message);
    profile_free(&profile);
}

int run_record(const struct options *options)
{
    struct agent_request request = {options, options->config ? options->config : "exact",
                                    .has_probes = true};
    prepare(&request, "libem.emprof");
    if (isatty(STDERR_FILENO))
        note("recording to %s", request.output);
    if (scope_is_whole(&options->scope) || !*request.recording)
        become(options->operands);
    const struct child_end end = child_run(options->operands);
    if (!end.left_others)
        shrink(request.output);
    child_end_alike(end);
}

int run_run(const struct options *options)
{
    /* A script that uses `run` can still be recorded, or run with other options, as a whole. */
    const bool has_options = options->config || options->output || options->overrides.count > 0;
    struct agent_request request = {options, options->config ? options->config : "steer"};
    if (has_options || !environment_has_agent())
        prepare(&request, "");
    become(options->operands);
}
