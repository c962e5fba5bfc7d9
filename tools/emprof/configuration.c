#include "tools/emprof/configuration.h"

#include "tools/emprof/base/text.h"
#include "tools/emprof/commands.h"

#include <stdlib.h>
#include <string.h>

em_config *load_config(const char *name, const struct options *options)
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

char *setting(const em_config *config, const char *key)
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
