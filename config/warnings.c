#include "config/warnings.h"

#include "config/keys.h"
#include "port/number.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_WARNINGS = 50
};

struct nearest {
    const char *typed;
    char key[MAX_KEY];
    uint64_t distance;
};

static uint64_t edit_distance(const char *typed, const char *known)
{
    uint64_t row[MAX_KEY];
    const size_t length = strlen(known);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; typed[i] && i < MAX_KEY; i++) {
        uint64_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const bool same =
                tolower((unsigned char)typed[i]) == tolower((unsigned char)known[j - 1]);
            const uint64_t best = smaller(diagonal + !same, smaller(row[j], row[j - 1]) + 1);
            diagonal = row[j];
            row[j] = best;
        }
    }
    return row[length];
}

static void consider(struct nearest *nearest, const char *owner, const char *suffix)
{
    char key[MAX_KEY];
    snprintf(key, sizeof key, "%s%s%s", owner, *owner ? "." : "", suffix);
    const uint64_t distance = edit_distance(nearest->typed, key);
    if (distance < nearest->distance) {
        nearest->distance = distance;
        memcpy(nearest->key, key, sizeof key);
    }
}

static struct nearest find_nearest(const em_config *config, const char *typed)
{
    struct nearest nearest = {.typed = typed, .distance = UINT64_MAX};
    consider(&nearest, "", "chains");
    consider(&nearest, "em", "jitPath");
    for (const struct key *key = emi_policy_keys; key->name; key++)
        consider(&nearest, "em", key->name);
    for (uint32_t i = 0; i < config->chain_count; i++) {
        consider(&nearest, config->chains[i].name, "jits");
        consider(&nearest, config->chains[i].name, "filter");
    }
    for (uint32_t i = 0; i < config->step_count; i++) {
        consider(&nearest, config->steps[i].name, "file");
        consider(&nearest, config->steps[i].name, "genProfile");
        consider(&nearest, config->steps[i].name, "useProfile");
        for (const struct key *key = emi_step_keys; key->name; key++)
            consider(&nearest, config->steps[i].name, key->name);
    }
    for (uint32_t i = 0; i < config->collector_count; i++) {
        for (const struct key *key = emi_collector_keys; key->name; key++) {
            if (key->kinds >> config->collectors[i].kind & 1)
                consider(&nearest, config->collectors[i].name, key->name);
        }
    }
    return nearest;
}

static em_status add_warning(em_config *config, const char *text, em_error *error)
{
    const char **warnings = emi_reserve(&config->heap, config->warnings, sizeof *warnings,
                                        &config->warning_capacity, config->warning_count + 1);
    if (!warnings)
        return FAIL_MEMORY(error);
    config->warnings = warnings;
    const char *copy = emi_arena_text(&config->arena, text, strlen(text));
    if (!copy)
        return FAIL_MEMORY(error);
    warnings[config->warning_count++] = copy;
    return EM_OK;
}

/* A property may be the host's own. It is taken for a mistake if it starts like a key of ours, or
 * is a slip or two away from one. */
static bool looks_like_ours(const struct nearest *nearest)
{
    return nearest->distance <= 2 || strncasecmp(nearest->typed, "em.", 3) == 0 ||
           strncasecmp(nearest->typed, nearest->key, strcspn(nearest->key, ".") + 1) == 0;
}

static em_status check_unknown(em_config *config, const struct entry *entry, em_error *error)
{
    const struct nearest nearest = find_nearest(config, entry->key);
    if (entry->is_property && !looks_like_ours(&nearest))
        return EM_OK;
    em_error warning;
    emi_set_config_error(config, entry, &warning,
                         "unknown key %.200s is ignored; the nearest known key is %s", entry->key,
                         nearest.key);
    return add_warning(config, warning.message, error);
}

static em_status check_repeated(em_config *config, const struct entry *entry, em_error *error)
{
    const char *suffix = strrchr(entry->key, '.');
    if (entry->line == 0 || (suffix && strcasecmp(suffix, ".filter") == 0))
        return EM_OK;
    for (const struct entry *first = config->entries; first < entry; first++) {
        if (first->line > 0 && strcasecmp(first->key, entry->key) == 0) {
            em_error warning;
            emi_set_config_error(config, entry, &warning,
                                 "%s is repeated; the one on line %" PRIu32 " counts", entry->key,
                                 first->line);
            return add_warning(config, warning.message, error);
        }
    }
    return EM_OK;
}

em_status emi_warnings_collect(em_config *config, em_error *error)
{
    for (size_t i = 0; i < config->entry_count; i++) {
        if (config->warning_count == MAX_WARNINGS)
            return add_warning(config, "further keys were not checked", error);
        const struct entry *entry = &config->entries[i];
        TRY(entry->is_used ? check_repeated(config, entry, error)
                           : check_unknown(config, entry, error));
    }
    return EM_OK;
}
