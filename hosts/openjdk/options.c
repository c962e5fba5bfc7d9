#include "hosts/openjdk/options.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PATH_KEY "em.profile.out"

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
static char *effective_path(const em_config *config)
{
    const char *option = em_config_property(config, PATH_KEY);
    if (option)
        return strdup(option);
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    em_config_write(config, out, NULL);
    const char *line = fclose(out) == 0 ? strstr(text, "\n" PATH_KEY "=") : NULL;
    const char *value = line ? strchr(line, '=') + 1 : NULL;
    char *path = value ? strndup(value, strcspn(value, "\n")) : NULL;
    free(text);
    return path;
}

static em_status load(const em_config_source *source, em_config **config, char **profile_path,
                      em_error *error)
{
    const em_status status = em_config_load(source, config, error);
    if (status != EM_OK)
        return status;
    *profile_path = effective_path(*config);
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

em_status options_load(const char *options, em_config **config, bool *counts_jdk, em_error *error)
{
    char *path = NULL;
    char *text = strdup(options ? options : "");
    const char **overrides = text ? calloc(strlen(text) + 1, sizeof *overrides) : NULL;
    em_config_source source = {.size = sizeof source, .name = "adaptive", .overrides = overrides};
    em_status status = overrides ? parse(text, overrides, &source, counts_jdk, error)
                                 : FAIL(error, EM_ERROR_MEMORY, "out of memory");
    if (status == EM_OK)
        status = load(&source, config, &path, error);
    if (status == EM_OK && !*path && !em_config_property(*config, PATH_KEY)) {
        em_config_free(*config);
        free(path);
        path = NULL;
        overrides[source.override_count++] = PATH_KEY "=libem.emprof";
        status = load(&source, config, &path, error);
    }
    free((void *)overrides);
    free(text);
    if (status == EM_OK && *path)
        status = check_folder(path, error);
    free(path);
    return status;
}
