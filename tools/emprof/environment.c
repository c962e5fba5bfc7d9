#include "tools/emprof/environment.h"

#include "hosts/openjdk/launch/launch.h"
#include "tools/emprof/base/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define AGENT "/libemagent.so"
#define LAUNCH_LIBRARY "/libemlaunch.so"

/* The agent's folder is beside the libem that emprof has loaded, wherever the prefix has moved. */
static char *agent_folder(void)
{
    Dl_info info;
    char *library = dladdr(em_version(), &info) ? realpath(info.dli_fname, NULL) : NULL;
    char *agent = library ? formatted("%s/libem" AGENT, dirname(library)) : NULL;
    char *folder = formatted("%s", agent && access(agent, F_OK) == 0 ? dirname(agent) : PKGLIBDIR);
    free(agent);
    free(library);
    return folder;
}

void environment_require_agent(void)
{
    char *folder = agent_folder();
    char *agent = formatted("%s" AGENT, folder);
    if (access(agent, R_OK) != 0)
        fail("cannot read the OpenJDK agent %s: %s; it is built only where there is a JDK", agent,
             strerror(errno));
    if (strpbrk(folder, " :="))
        fail("cannot load from %s: LD_PRELOAD takes no path with ' ' or ':', and the JVM none "
             "with '='",
             folder);
    free(agent);
    free(folder);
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
           strcmp(name, "periodic") != 0 && strcmp(name, "steer") != 0 && access(name, F_OK) == 0;
}

/* The JVM splits the variable at spaces outside quotes, and has no escapes. */
static void put_quoted(const char *prefix, const char *value, const char *comma, FILE *out)
{
    fputs(prefix, out);
    for (; *value; value++) {
        if (*value == ',')
            fputs(comma, out);
        else if (*value == '\'')
            fputs("'\"'\"'", out);
        else
            fputc(*value, out);
    }
}

/* Commas separate the agent's options, so one within an option is doubled. */
static void put_agent_option(const char *prefix, const char *value, FILE *out)
{
    put_quoted(prefix, value, ",,", out);
}

static void put_path_option(const char *prefix, const char *path, FILE *out)
{
    char *whole = *path ? absolute(path) : formatted("%s", path);
    put_agent_option(prefix, whole, out);
    free(whole);
}

static char *java_options(const struct agent_request *request, const char *folder)
{
    const struct options *options = request->options;
    char *text = NULL;
    size_t size = 0;
    FILE *out = require_memory(open_memstream(&text, &size));
    put_quoted("'-agentpath:", folder, ",", out);
    fputs(AGENT "=", out);
    (config_is_file(request->config) ? put_path_option : put_agent_option)("-Xem:", request->config,
                                                                           out);
    for (size_t i = 0; i < options->overrides.count; i++)
        put_agent_option(",-XX:", options->overrides.items[i], out);
    if (*request->input)
        put_path_option(",-XX:em.profile.in=", request->input, out);
    put_path_option(",-XX:em.profile.out=", request->output, out);
    if (*request->recording)
        put_agent_option(",-XX:em.profile.recording=", request->recording, out);
    if (!scope_is_whole(&options->scope)) {
        char *scope = scope_as_note(&options->scope);
        put_agent_option("," SCOPE_OPTION, scope, out);
        free(scope);
    }
    fputs(options->skips_build_tool ? "," SKIP_OPTION : "", out);
    fputs(options->counts_jdk ? ",--jdk'" : "'", out);
    return require_memory(fclose(out) == 0 ? text : NULL);
}

static void set_variable(const char *name, const char *value)
{
    if (setenv(name, value, 1) != 0)
        fail("cannot set %s: %s", name, strerror(errno));
}

static void set_java_options(const char *added)
{
    const char *given = getenv(OPTIONS_VARIABLE);
    char *own = require_memory(without_added_options(given ? given : ""));
    char *all = formatted("%s%s%s", added, *own ? " " : "", own);
    set_variable(OPTIONS_VARIABLE, all);
    set_variable(ADDED_OPTIONS_VARIABLE, added);
    free(all);
    free(own);
}

static void preload_launch_library(const char *folder)
{
    const char *given = getenv("LD_PRELOAD");
    char *library = formatted("%s" LAUNCH_LIBRARY, folder);
    char *all = formatted("%s%s%s", given ? given : "", given ? ":" : "", library);
    if (!(given && strstr(given, LAUNCH_LIBRARY)) && access(library, R_OK) == 0)
        set_variable("LD_PRELOAD", all);
    free(all);
    free(library);
}

/* Of two settings, the later counts, and that is the user's. */
static void tell_sanitizer(void)
{
    const char *given = getenv("ASAN_OPTIONS");
    char *all = formatted(SANITIZER_OPTION "%s%s", given ? ":" : "", given ? given : "");
    if (!(given && strstr(given, SANITIZER_OPTION)))
        set_variable("ASAN_OPTIONS", all);
    free(all);
}

bool environment_has_agent(void)
{
    return find_added_options(getenv(OPTIONS_VARIABLE)) != NULL;
}

void environment_set_agent(const struct agent_request *request)
{
    char *folder = agent_folder();
    char *added = java_options(request, folder);
    set_java_options(added);
    preload_launch_library(folder);
    tell_sanitizer();
    if (request->has_probes)
        set_variable(PROBES_VARIABLE, "1");
    else
        unsetenv(PROBES_VARIABLE);
    free(added);
    free(folder);
}
