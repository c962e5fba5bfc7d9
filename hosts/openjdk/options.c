#include "hosts/openjdk/options.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PATH_KEY "em.profile.out"
#define ADD_KEY "em.profile.add"
#define KEEP_KEY "em.profile.keepUnloaded"

/* Names the profile that a JVM above this one has started. */
#define SHARED_VARIABLE "LIBEM_SHARED_PROFILE"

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
                       bool *counts_jdk, em_error *error)
{
    while (*text) {
        const char *option = text + strspn(text, " ");
        text = cut_option(text);
        if (strncmp(option, "-Xem:", 5) == 0 && option[5])
            source->name = option + 5;
        else if (strncmp(option, "-XX:", 4) == 0)
            overrides[source->override_count++] = option;
        else if (strcmp(option, "--jdk") == 0)
            *counts_jdk = true;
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

static em_status load(const em_config_source *source, em_config **config, char **profile_path,
                      em_error *error)
{
    const em_status status = em_config_load(source, config, error);
    if (status != EM_OK)
        return status;
    *profile_path = setting(*config, PATH_KEY);
    if (*profile_path)
        return EM_OK;
    em_config_free(*config);
    return FAIL(error, EM_ERROR_MEMORY, "out of memory");
}

/* It is better to hear of this before a long run than after it. */
static em_status check_folder(const char *profile_path, em_error *error)
{
    char *copy = strdup(profile_path);
    const int cause = copy && access(dirname(copy), W_OK | X_OK) == 0 ? 0 : errno;
    free(copy);
    return cause ? FAIL(error, EM_ERROR_SYSTEM,
                        "cannot write the profile %s: %s; name another with -XX:" PATH_KEY "=FILE",
                        profile_path, strerror(cause))
                 : EM_OK;
}

static bool is_set_to(const em_config *config, const char *key, const char *expected)
{
    char *value = setting(config, key);
    const bool is_same = value && strcmp(value, expected) == 0;
    free(value);
    return is_same;
}

/* Whether the JVMs that this one starts get the agent too, and would replace its profile. */
static bool would_be_replaced(const em_config *config, const char *path)
{
    const char *inherited = getenv("JAVA_TOOL_OPTIONS");
    return inherited && strstr(inherited, "libemagent") && *path && !strstr(path, "%p") &&
           !em_config_property(config, ADD_KEY) && is_set_to(config, ADD_KEY, "false") &&
           is_set_to(config, "em.profile.in", "");
}

/* The outermost JVM empties the profile, so that it and all below it can add to it. */
static bool share_profile(const char *path)
{
    const int file = open(path, O_WRONLY | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0666);
    if (file < 0)
        return false;
    char *whole = realpath(path, NULL);
    const char *shared = getenv(SHARED_VARIABLE);
    const bool is_shared =
        whole && ((shared && strcmp(shared, whole) == 0) ||
                  (ftruncate(file, 0) == 0 && setenv(SHARED_VARIABLE, whole, 1) == 0));
    free(whole);
    close(file);
    return is_shared;
}

/* Loads again with one more override, for which `overrides` has room. */
static em_status reload(em_config_source *source, const char **overrides, const char *override,
                        em_config **config, char **path, em_error *error)
{
    em_config_free(*config);
    free(*path);
    *path = NULL;
    overrides[source->override_count++] = override;
    return load(source, config, path, error);
}

bool options_steer(const em_config *config)
{
    const char *steers = em_config_property(config, "hotspot.steer");
    return steers && strcmp(steers, "on") == 0;
}

em_status options_load(const char *options, em_config **config, bool *counts_jdk, em_error *error)
{
    char *path = NULL;
    char *text = strdup(options ? options : "");
    const char **overrides = text ? calloc(strlen(text) + 3, sizeof *overrides) : NULL;
    em_config_source source = {.size = sizeof source, .name = "adaptive", .overrides = overrides};
    em_status status = overrides ? parse(text, overrides, &source, counts_jdk, error)
                                 : FAIL(error, EM_ERROR_MEMORY, "out of memory");
    if (status == EM_OK)
        status = load(&source, config, &path, error);
    if (status == EM_OK && !*path && !em_config_property(*config, PATH_KEY) &&
        !options_steer(*config))
        status = reload(&source, overrides, PATH_KEY "=libem.emprof", config, &path, error);
    if (status == EM_OK && *path)
        status = check_folder(path, error);
    /* Steering keeps the figures of unloaded methods only where a profile will show them. */
    if (status == EM_OK && *path && options_steer(*config) &&
        !em_config_property(*config, KEEP_KEY) && is_set_to(*config, KEEP_KEY, "0"))
        status = reload(&source, overrides, KEEP_KEY "=100000", config, &path, error);
    if (status == EM_OK && would_be_replaced(*config, path) && share_profile(path))
        status = reload(&source, overrides, ADD_KEY "=true", config, &path, error);
    free((void *)overrides);
    free(text);
    free(path);
    return status;
}
