/* `record` and `check`, the commands that read a configuration.
 *
 * `record` checks all that it can and then becomes the command. No process stands between the user
 * and it, so its streams, signals and exit status are its own. Each JVM below it finds the agent in
 * its environment, and adds its counts to the one profile. */
#include "hosts/openjdk/jdk_options.h"
#include "hosts/openjdk/launch/launch.h"
#include "tools/emprof/commands.h"
#include "tools/emprof/files.h"
#include "tools/emprof/text.h"

#include <em/config.h>
#include <em/snapshot.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static const char agent[] = PKGLIBDIR "/libemagent.so";
static const char launch_library[] = PKGLIBDIR "/libemlaunch.so";

/* What becomes of a file that has the profile's name already. */
enum start {
    START_AFRESH,
    START_ADDING,
    START_AS_AGENT_WOULD /* each process has a file of its own, or starts from this one */
};

static em_config *load_config(const char *name, const struct options *options)
{
    const em_config_source source = {.size = sizeof source,
                                     .name = name,
                                     .overrides = options->overrides.items,
                                     .override_count = options->overrides.count};
    em_config *config = NULL;
    em_error error;
    require_ok(em_config_load(&source, &config, &error), &error);
    return config;
}

int run_check(const struct options *options)
{
    if (options->config)
        fail_usage("check takes the configuration's name without -Xem:");
    em_config *config = load_config(options->operands[0], options);
    for (size_t i = 0; em_config_warning(config, i); i++)
        note("warning: %s", em_config_warning(config, i));
    em_error error;
    require_ok(em_config_write(config, stdout, &error), &error);
    em_config_free(config);
    return EXIT_SUCCESS;
}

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

/* The command may start its JVMs in any folder. */
static char *absolute(const char *path)
{
    if (*path == '/')
        return formatted("%s", path);
    char *here = getcwd(NULL, 0);
    if (!here)
        fail("cannot find the current folder: %s", strerror(errno));
    char *whole = formatted("%s/%s", here, path);
    free(here);
    return whole;
}

static bool config_is_file(const char *name)
{
    return strcmp(name, "exact") != 0 && strcmp(name, "adaptive") != 0 &&
           strcmp(name, "periodic") != 0 && access(name, F_OK) == 0;
}

/* A key's value, from an option or the file, or "". The caller frees it. */
static char *setting(const em_config *config, const char *key)
{
    const char *option = em_config_property(config, key);
    if (option)
        return formatted("%s", option);
    char *text = NULL;
    size_t size = 0;
    FILE *out = require_memory(open_memstream(&text, &size));
    em_config_write(config, out, NULL);
    char *start = formatted("\n%s=", key);
    const char *line = strstr(require_memory(fclose(out) == 0 ? text : NULL), start);
    const char *value = line ? line + strlen(start) : "";
    char *copy = formatted("%.*s", (int)strcspn(value, "\n"), value);
    free(start);
    free(text);
    return copy;
}

/* The JVM splits the variable at spaces outside quotes, and has no escapes. Commas separate the
 * agent's options, so one within an option is doubled. */
static void put_agent_option(const char *prefix, const char *value, FILE *out)
{
    fputs(prefix, out);
    for (; *value; value++) {
        if (*value == ',')
            fputs(",,", out);
        else if (*value == '\'')
            fputs("'\"'\"'", out);
        else
            fputc(*value, out);
    }
}

static void put_path_option(const char *prefix, const char *path, FILE *out)
{
    char *whole = absolute(path);
    put_agent_option(prefix, whole, out);
    free(whole);
}

struct recording {
    const struct options *options;
    const char *config;
    char *input; /* em.profile.in, or "" */
    char *output;
    enum start start;
};

static char *java_options(const struct recording *recording)
{
    const struct options *options = recording->options;
    char *text = NULL;
    size_t size = 0;
    FILE *out = require_memory(open_memstream(&text, &size));
    fprintf(out, "'-agentpath:%s=", agent);
    (config_is_file(recording->config) ? put_path_option
                                       : put_agent_option)("-Xem:", recording->config, out);
    for (size_t i = 0; i < options->overrides.count; i++)
        put_agent_option(",-XX:", options->overrides.items[i], out);
    if (*recording->input)
        put_path_option(",-XX:em.profile.in=", recording->input, out);
    put_path_option(",-XX:em.profile.out=", recording->output, out);
    if (recording->start != START_AS_AGENT_WOULD)
        fputs(",-XX:em.profile.add=true", out);
    fputs(options->counts_jdk ? ",--jdk' " JDK_OPTIONS(" ") : "'", out);
    return require_memory(fclose(out) == 0 ? text : NULL);
}

static void set_variable(const char *name, const char *value)
{
    if (setenv(name, value, 1) != 0)
        fail("cannot set %s: %s", name, strerror(errno));
}

static void set_environment(const struct recording *recording)
{
    char *added = java_options(recording);
    const char *given = getenv("JAVA_TOOL_OPTIONS");
    char *all = formatted("%s%s%s", added, given ? " " : "", given ? given : "");
    set_variable("JAVA_TOOL_OPTIONS", all);
    set_variable(ADDED_OPTIONS_VARIABLE, added);
    free(all);
    free(added);
    given = getenv("LD_PRELOAD");
    all = formatted("%s%s%s", given ? given : "", given ? ":" : "", launch_library);
    if (access(launch_library, R_OK) == 0)
        set_variable("LD_PRELOAD", all);
    free(all);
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

static enum start choose_start(const struct recording *recording, const em_config *config)
{
    if (strstr(recording->output, "%p") || is_same_file(recording->input, recording->output))
        return START_AS_AGENT_WOULD;
    char *adds = setting(config, "em.profile.add");
    const enum start start = strcmp(adds, "true") == 0 ? START_ADDING : START_AFRESH;
    free(adds);
    return start;
}

int run_record(const struct options *options)
{
    struct recording recording = {options, options->config ? options->config : "exact"};
    em_config *config = load_config(recording.config, options);
    recording.input = setting(config, "em.profile.in");
    char *named = setting(config, "em.profile.out");
    recording.output = formatted("%s", options->output ? options->output
                                       : *named        ? named
                                                       : "libem.emprof");
    free(named);
    recording.start = choose_start(&recording, config);
    require_writable(recording.output);
    if (access(agent, R_OK) != 0)
        fail("cannot read the OpenJDK agent %s: %s; it is built only where there is a JDK", agent,
             strerror(errno));
    set_environment(&recording);
    if (isatty(STDERR_FILENO))
        note("recording to %s", recording.output);
    const int last = recording.start == START_AFRESH ? start_afresh(recording.output) : -1;
    execvp(options->operands[0], options->operands);
    const int cause = errno;
    if (recording.start == START_AFRESH)
        put_back(last, recording.output);
    fail("cannot run %s: %s", options->operands[0], strerror(cause));
}
