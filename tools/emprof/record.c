/* `record` and `check`, the commands that read a configuration.
 *
 * `record` checks all that it can and then becomes the JVM. No process stands between the user and
 * the program, so its streams, signals and exit status are its own. */
#include "tools/emprof/commands.h"
#include "tools/emprof/text.h"

#include <ctype.h>
#include <em/config.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char agent[] = PKGLIBDIR "/libemagent.so";

static em_config *load_config(const char *name, const struct options *options)
{
    const em_config_source source = {.size = sizeof source,
                                     .name = name,
                                     .overrides = options->overrides,
                                     .override_count = options->override_count};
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

/* Any other program would take the agent's option for one of its own. "java17" will do. */
static void require_java(const char *program)
{
    const char *slash = strrchr(program, '/');
    const char *name = slash ? slash + 1 : program;
    if (strncmp(name, "java", 4) != 0 || isalpha((unsigned char)name[4]))
        fail_usage("record runs java, not '%s'; for a launcher, put "
                   "-agentpath:%s=-Xem:exact,-XX:em.profile.out=FILE in JAVA_TOOL_OPTIONS",
                   program, agent);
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

/* Commas separate the agent's options, so one within an option is doubled. */
static void put_agent_option(const char *prefix, const char *value, FILE *out)
{
    fputs(prefix, out);
    for (; *value; value++) {
        if (*value == ',')
            fputc(',', out);
        fputc(*value, out);
    }
}

static char *agent_argument(const char *config, const char *output, const struct options *options)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = require_memory(open_memstream(&text, &size));
    fprintf(out, "-agentpath:%s=", agent);
    put_agent_option("-Xem:", config, out);
    for (size_t i = 0; i < options->override_count; i++)
        put_agent_option(",-XX:", options->overrides[i], out);
    put_agent_option(",-XX:em.profile.out=", output, out);
    return require_memory(fclose(out) == 0 ? text : NULL);
}

int run_record(const struct options *options)
{
    char *program = options->operands[0];
    require_java(program);
    const char *name = options->config ? options->config : "exact";
    em_config *config = load_config(name, options);
    const char *output =
        options->output ? options->output : em_config_property(config, "em.profile.out");
    if (!output || !*output)
        output = "libem.emprof";
    require_writable(output);
    if (access(agent, R_OK) != 0)
        fail("cannot read the OpenJDK agent %s: %s; it is built only where there is a JDK", agent,
             strerror(errno));

    char **arguments = allocate(options->operand_count + 2, sizeof *arguments);
    arguments[0] = program;
    arguments[1] = agent_argument(name, output, options);
    for (size_t i = 1; i < options->operand_count; i++)
        arguments[i + 1] = options->operands[i];
    if (isatty(STDERR_FILENO))
        note("recording to %s", output);
    execvp(program, arguments);
    fail("cannot run %s: %s", program, strerror(errno));
}
