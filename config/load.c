/* Loading a configuration: find its text, split it into entries, and build the model. */
#include "config/chains.h"
#include "config/keys.h"
#include "config/shipped.h"
#include "config/warnings.h"
#include "port/file.h"

#include <string.h>

static const size_t largest_file = (size_t)1 << 20;

/* Unloaded methods, where a profile or report will show them. They take some tens of megabytes. */
static const uint64_t kept_for_output = 100000;

static em_status add_text(em_config *config, const char *text, size_t length, em_error *error)
{
    if (length > largest_file)
        return FAIL_AT(config, &(struct entry){.line = 1}, error,
                       "this file is too large; a configuration may have up to 1 MiB");
    return emi_entries_add_text(config, text, length, error);
}

static em_status add_file(em_config *config, em_error *error)
{
    FILE *file = NULL;
    TRY(emi_file_open(config->name, "r", &file, error));
    const size_t size = largest_file + 1;
    char *text = emi_allocate(&config->heap, size);
    size_t length = 0;
    em_status status =
        text ? emi_file_read(file, config->name, text, size, &length, error) : FAIL_MEMORY(error);
    fclose(file);
    if (status == EM_OK)
        status = add_text(config, text, length, error);
    emi_free(&config->heap, text, size);
    return status;
}

static em_status add_named(em_config *config, em_error *error)
{
    char names[256] = "";
    for (const struct shipped_config *shipped = emi_shipped_configs; shipped->name; shipped++) {
        if (strcmp(shipped->name, config->name) == 0)
            return add_text(config, shipped->text, strlen(shipped->text), error);
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", shipped->name);
    }
    if (!strpbrk(config->name, "./") && !emi_file_exists(config->name))
        return FAIL_AT(config, NULL, error, "no such configuration; name a file, or one of %s",
                       names);
    return add_file(config, error);
}

static em_status load(em_config *config, const em_config_source *source, em_error *error)
{
    const char *name = source->name ? source->name : "configuration";
    config->name = emi_arena_text(&config->arena, name, strlen(name));
    if (!config->name)
        return FAIL_MEMORY(error);
    for (size_t i = source->override_count; i-- > 0;) {
        if (!source->overrides || !source->overrides[i])
            return FAIL(error, EM_ERROR_ARGUMENT, "override %zu is NULL", i);
        TRY(emi_entries_add_override(config, source->overrides[i], error));
    }
    TRY(source->text ? add_text(config, source->text, strlen(source->text), error)
                     : add_named(config, error));
    TRY(emi_chains_read(config, error));
    for (const struct key *key = emi_policy_keys; key->name; key++)
        TRY(emi_key_read(config, key, emi_entry_find(config, "em", key->name), &config->policy,
                         error));
    struct policy_config *policy = &config->policy;
    if ((policy->profile_out || policy->reports) &&
        !emi_entry_find(config, "em", "profile.keepUnloaded"))
        policy->keep_unloaded = kept_for_output;
    return emi_warnings_collect(config, error);
}

em_status em_config_load(const em_config_source *source, em_config **config, em_error *error)
{
    REQUIRE(source && config, error);
    *config = NULL;
    em_config_source known;
    TRY(COPY_SIZED(&known, source, em_config_source, allocator, error));
    REQUIRE(source->name || source->text, error);
    struct heap heap;
    TRY(emi_heap_init(&heap, known.allocator, error));
    em_config *loaded = emi_allocate(&heap, sizeof *loaded);
    if (!loaded)
        return FAIL_MEMORY(error);
    loaded->heap = heap;
    loaded->arena.heap = &loaded->heap;
    const em_status status = load(loaded, &known, error);
    if (status == EM_OK)
        *config = loaded;
    else
        em_config_free(loaded);
    return status;
}

void em_config_free(em_config *config)
{
    if (!config)
        return;
    struct heap *heap = &config->heap;
    emi_free(heap, config->entries, config->entry_capacity * sizeof *config->entries);
    emi_free(heap, config->warnings, config->warning_capacity * sizeof *config->warnings);
    emi_arena_free(&config->arena);
    emi_free(heap, config, sizeof *config);
}

const char *em_config_property(const em_config *config, const char *key)
{
    for (size_t i = 0; config && key && i < config->entry_count; i++) {
        if (config->entries[i].is_property && strcmp(config->entries[i].key, key) == 0)
            return config->entries[i].value;
    }
    return NULL;
}

const char *em_config_warning(const em_config *config, size_t index)
{
    return config && index < config->warning_count ? config->warnings[index] : NULL;
}
