/* The EM properties file: chains, steps, collectors and policy. See docs/configuration.md. */
#ifndef EM_CONFIG_H
#define EM_CONFIG_H

#include <em/base.h>
#include <stdio.h>

EM_BEGIN_DECLS

typedef struct em_config_source {
    size_t size;
    /* A file, or the bare name of a shipped configuration. With `text`, a label for messages. */
    const char *name;
    /* The configuration itself, or NULL to read `name`. */
    const char *text;
    /* Settings that beat the file's: "KEY=VALUE", "+KEY" or "-KEY", each with or without a
     * leading "-XX:". Of two for one key, the later counts. */
    const char *const *overrides;
    size_t override_count;
    /* NULL for malloc. */
    const em_allocator *allocator;
} em_config_source;

/* Reads and checks a configuration. A mistake gives EM_ERROR_CONFIG and "FILE:LINE: what". */
em_status em_config_load(const em_config_source *source, em_config **config, em_error *error);

/* Frees a configuration that was not given to em_create. NULL is allowed. */
void em_config_free(em_config *config);

/* The value of a -D or -XX: property, or NULL. It lives as long as the configuration. */
const char *em_config_property(const em_config *config, const char *key);

/* The warnings of the load, such as unknown keys, from index 0; NULL after the last. */
const char *em_config_warning(const em_config *config, size_t index);

/* Writes the effective configuration, defaults included, as key=value lines. */
em_status em_config_write(const em_config *config, FILE *out, em_error *error);

EM_END_DECLS

#endif
