#include "hosts/openjdk/options.h"

#include "hosts/openjdk/base/program.h"
#include "hosts/openjdk/base/text.h"
#include "hosts/openjdk/count/notes.h"
#include "hosts/openjdk/launch/launch.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define PATH_KEY "em.profile.out"
#define RECORDING_KEY "em.profile.recording"

/* Names the recording that a JVM above this one has begun: its id, a colon, and its file. Or it is
 * STAY_OUT, below a JVM that does. */
#define SHARED_VARIABLE "LIBEM_SHARED_PROFILE"
#define STAY_OUT "none"

/* Writes the message, and is `code`. */
#define FAIL(error, code, ...)                                                                     \
    (snprintf((error)->message, sizeof(error)->message, __VA_ARGS__), (error)->status = (code))

/* Ends the first option in place, and returns what follows it. */
static char *cut_option(char *text)
{
    char *to = text;
    for (; *text && (*text != ',' || text[1] == ','); text++) {
        text += *text == ',';
        *to++ = *text;
    }
    char *rest = *text ? text + 1 : text;
    *to = '\0';
    return rest;
}

static em_status parse(char *text, const char **overrides, em_config_source *source,
                       struct options *options, em_error *error)
{
    while (*text) {
        const char *option = text + strspn(text, " ");
        text = cut_option(text);
        if (strncmp(option, "-Xem:", 5) == 0 && option[5])
            source->name = option + 5;
        else if (strncmp(option, "-XX:", 4) == 0)
            overrides[source->override_count++] = option;
        else if (strcmp(option, "--jdk") == 0)
            options->counts_jdk = true;
        else if (strcmp(option, SKIP_OPTION) == 0)
            options->skips_build_tool = true;
        else if (starts_with(option, SCOPE_OPTION))
            notes_set_scope(option + strlen(SCOPE_OPTION));
        else if (*option)
            return FAIL(
                error, EM_ERROR_ARGUMENT,
                "the agent takes --jdk, -Xem:NAME and -XX:KEY=VALUE, with a comma between options "
                "and two for a comma within one, but was given: %s",
                option);
    }
    return EM_OK;
}

/* The key may be set in the file, where it is no property. NULL if memory runs out. */
static char *setting(const em_config *config, const char *key)
{
    const char *option = em_config_property(config, key);
    if (option)
        return strdup(option);
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    em_config_write(config, out, NULL);
    char start[64];
    snprintf(start, sizeof start, "\n%s=", key);
    const char *line = fclose(out) == 0 ? strstr(text, start) : NULL;
    const char *value = line ? strchr(line, '=') + 1 : NULL;
    char *copy = value ? strndup(value, strcspn(value, "\n")) : NULL;
    free(text);
    return copy;
}

static bool is_set_to(const em_config *config, const char *key, const char *expected)
{
    char *value = setting(config, key);
    const bool is_same = value && strcmp(value, expected) == 0;
    free(value);
    return is_same;
}

/* A configuration, while the agent adds overrides of its own. */
struct loading {
    em_config_source source;
    const char **overrides; /* with room for those */
    em_config *config;
    char *path; /* of the profile, or "" */
    char recording[sizeof RECORDING_KEY + EM_RECORDING_SIZE];
};

/* Loads anew, with one more override unless that is NULL. */
static em_status load(struct loading *loading, const char *override, em_error *error)
{
    em_config_free(loading->config);
    free(loading->path);
    loading->path = NULL;
    if (override)
        loading->overrides[loading->source.override_count++] = override;
    const em_status status = em_config_load(&loading->source, &loading->config, error);
    if (status != EM_OK)
        return status;
    loading->path = setting(loading->config, PATH_KEY);
    return loading->path ? EM_OK : FAIL(error, EM_ERROR_MEMORY, "out of memory");
}

static bool is_input_too(const struct loading *loading)
{
    char paths[2][PATH_MAX];
    char *input = setting(loading->config, "em.profile.in");
    const bool is_same =
        input && (strcmp(input, loading->path) == 0 ||
                  (realpath(input, paths[0]) && realpath(loading->path, paths[1]) &&
                   strcmp(paths[0], paths[1]) == 0));
    free(input);
    return is_same;
}

/* It is better to hear of this before a long run than after it. A file that is also the input may
 * be anything: the run starts cold, and leaves it alone. */
static em_status check_path(const struct loading *loading, em_error *error)
{
    em_error cause;
    const em_status status = em_file_check(loading->path, &cause);
    if (status == EM_OK || (status == EM_ERROR_EXISTS && is_input_too(loading)))
        return EM_OK;
    return FAIL(error, status, "%s; name another profile with -XX:" PATH_KEY "=FILE",
                cause.message);
}

/* Whether every JVM in this environment gets the agent. */
static bool is_inherited(void)
{
    static const char *const names[] = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"};
    bool is_found = false;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *value = getenv(names[i]);
        is_found |= value && strstr(value, "libemagent");
    }
    return is_found;
}

/* Whether this JVM's profile would take the place of what another has put in the file. */
static bool replaces(const struct loading *loading)
{
    const em_config *config = loading->config;
    return !strstr(loading->path, "%p") && is_set_to(config, RECORDING_KEY, "") &&
           !em_config_property(config, "em.profile.add") &&
           is_set_to(config, "em.profile.add", "false") && !is_input_too(loading);
}

/* False if no JVM above this one has begun a recording to this file. */
static bool find_recording(const char *path, char id[EM_RECORDING_SIZE])
{
    char whole[PATH_MAX];
    const char *shared = getenv(SHARED_VARIABLE);
    const char *colon = shared ? strchr(shared, ':') : NULL;
    return colon && realpath(path, whole) && strcmp(colon + 1, whole) == 0 &&
           snprintf(id, EM_RECORDING_SIZE, "%.*s", (int)(colon - shared), shared) > 0;
}

/* If it cannot, the JVM saves as one that is alone, and the EM says where. */
static bool begin_recording(const char *path, char id[EM_RECORDING_SIZE])
{
    char whole[PATH_MAX];
    char shared[EM_RECORDING_SIZE + PATH_MAX];
    if (em_recording_begin(path, id, NULL) != EM_OK)
        return false;
    snprintf(shared, sizeof shared, "%s:%s", id, realpath(path, whole) ? whole : "");
    setenv(SHARED_VARIABLE, shared, 1);
    return true;
}

/* With the agent in the environment, the outermost JVM begins a recording, and those that it starts
 * join it. A tool of the JDK is not what the user means to profile, so it only joins. The same
 * goes for what it starts, as jshell does a JVM. */
static em_status choose_part(struct loading *loading, struct options *options, em_error *error)
{
    char id[EM_RECORDING_SIZE];
    const bool must_share = is_inherited() && replaces(loading);
    const bool joins = must_share && find_recording(loading->path, id);
    const char *shared = getenv(SHARED_VARIABLE);
    const bool is_tool = program.kind == PROGRAM_TOOL || (shared && strcmp(shared, STAY_OUT) == 0);
    options->stays_out = program.kind == PROGRAM_NONE ||
                         (program.kind == PROGRAM_ONLOOKER && is_inherited()) ||
                         (program.kind == PROGRAM_DAEMON && options->skips_build_tool) ||
                         (must_share && !joins && is_tool);
    if (options->stays_out && program.kind == PROGRAM_TOOL)
        setenv(SHARED_VARIABLE, STAY_OUT, 1);
    if (options->stays_out)
        return load(loading, PATH_KEY "=", error);
    const em_status status = check_path(loading, error);
    if (status != EM_OK || !(joins || (must_share && begin_recording(loading->path, id))))
        return status;
    snprintf(loading->recording, sizeof loading->recording, RECORDING_KEY "=%s", id);
    return load(loading, loading->recording, error);
}

static em_status complete(struct loading *loading, struct options *options, em_error *error)
{
    em_status status = load(loading, NULL, error);
    if (status != EM_OK)
        return status;
    const char *steers = em_config_property(loading->config, "hotspot.steer");
    options->steers = steers && strcmp(steers, "on") == 0;
    if (!*loading->path && !em_config_property(loading->config, PATH_KEY) && !options->steers)
        status = load(loading, PATH_KEY "=libem.emprof", error);
    if (status == EM_OK && *loading->path)
        status = choose_part(loading, options, error);
    options->has_profile = status == EM_OK && *loading->path;
    return status;
}

em_status options_load(const char *text, struct options *options, em_error *error)
{
    char *copy = strdup(text ? text : "");
    const char **overrides = copy ? calloc(strlen(copy) + 3, sizeof *overrides) : NULL;
    struct loading loading = {
        {.size = sizeof loading.source, .name = "adaptive", .overrides = overrides}, overrides};
    em_status status = overrides ? parse(copy, overrides, &loading.source, options, error)
                                 : FAIL(error, EM_ERROR_MEMORY, "out of memory");
    if (status == EM_OK)
        status = complete(&loading, options, error);
    if (status == EM_OK)
        options->config = loading.config;
    else
        em_config_free(loading.config);
    free(loading.path);
    free((void *)overrides);
    free(copy);
    return status;
}
