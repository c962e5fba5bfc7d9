#include "config/chains.h"

#include "config/keys.h"

#include <em/value.h>
#include <string.h>
#include <strings.h>

static int32_t find_collector(const em_config *config, const char *name)
{
    for (uint32_t i = 0; i < config->collector_count; i++) {
        if (strcasecmp(config->collectors[i].name, name) == 0)
            return (int32_t)i;
    }
    return -1;
}

static em_status copy_name(em_config *config, const struct entry *list, const char *item,
                           const char **name, em_error *error)
{
    if (strlen(item) > MAX_NAME || strpbrk(item, " \t=#;\"'"))
        return FAIL_AT(config, list, error,
                       "'%.80s' is not a name; names have up to %d bytes, with no spaces or "
                       "quotes, and commas between them",
                       item, MAX_NAME);
    *name = emi_arena_text(&config->arena, item, strlen(item));
    return *name ? EM_OK : FAIL_MEMORY(error);
}

/* Finds owner.suffix, which `list` has made necessary by naming the owner. */
static em_status require_entry(em_config *config, const struct entry *list, const char *owner,
                               const char *suffix, const struct entry **entry, em_error *error)
{
    *entry = emi_entry_find(config, owner, suffix);
    if (*entry && *(*entry)->value)
        return EM_OK;
    return FAIL_AT(config, *entry ? *entry : list, error, "%s needs a value for %s.%s", owner,
                   owner, suffix);
}

/* The entry to blame when two settings of a collector disagree. */
static const struct entry *either(em_config *config, const char *owner, const char *first,
                                  const char *second)
{
    const struct entry *entry = emi_entry_find(config, owner, first);
    return entry ? entry : emi_entry_find(config, owner, second);
}

static em_status check_collector(em_config *config, const struct collector_config *collector,
                                 em_error *error)
{
    const char *name = collector->name;
    if (collector->stripes & (collector->stripes - 1))
        return FAIL_AT(config, emi_entry_find(config, name, "stripes"), error,
                       "%s.stripes must be 1, 2, 4, 8, 16, 32 or 64", name);
    if (collector->window >= collector->interval)
        return FAIL_AT(config, either(config, name, "window", "interval"), error,
                       "%s.window must be shorter than %s.interval", name, name);
    if (collector->algorithm == VALUES_DIVIDED &&
        collector->steady_size + collector->clear_size > EM_MAX_VALUES)
        return FAIL_AT(config, either(config, name, "vpSteadySize", "vpClearSize"), error,
                       "%s.vpSteadySize and vpClearSize may add up to %d", name, EM_MAX_VALUES);
    return EM_OK;
}

static em_status read_collector(em_config *config, const struct entry *list,
                                struct collector_config *collector, em_error *error)
{
    const struct entry *entry = NULL;
    TRY(require_entry(config, list, collector->name, "profilerType", &entry, error));
    for (const struct key *key = emi_collector_keys; key->name; key++) {
        const bool applies = key->kinds >> collector->kind & 1;
        entry = applies ? emi_entry_find(config, collector->name, key->name) : NULL;
        TRY(emi_key_read(config, key, entry, collector, error));
    }
    return check_collector(config, collector, error);
}

static em_status read_filled(em_config *config, struct step_config *step, em_error *error)
{
    const struct entry *list = emi_entry_find(config, step->name, "genProfile");
    uint32_t kinds = 0;
    char item[MAX_KEY];
    for (const char *rest = list ? list->value : ""; emi_next_item(&rest, item);) {
        const int32_t known = find_collector(config, item);
        if (known >= 0)
            return FAIL_AT(config, list, error, "%s is filled by %s; one step fills a profiler",
                           item, config->collectors[known].step);
        if (config->collector_count == MAX_COLLECTORS)
            return FAIL_AT(config, list, error, "too many profilers; %d are allowed",
                           MAX_COLLECTORS);
        struct collector_config *collector = &config->collectors[config->collector_count];
        collector->step = step->name;
        TRY(copy_name(config, list, item, &collector->name, error));
        TRY(read_collector(config, list, collector, error));
        if (kinds >> collector->kind & 1)
            return FAIL_AT(config, list, error, "%s may fill one profiler of each type",
                           step->name);
        kinds |= 1U << collector->kind;
        step->fills |= 1U << config->collector_count++;
    }
    return EM_OK;
}

/* The collectors that come before a step, in any of the chains that it is in. */
static uint32_t filled_before(const em_config *config, const struct step_config *step)
{
    uint32_t filled = 0;
    for (uint32_t i = 0; i < config->step_count; i++) {
        const struct step_config *same = &config->steps[i];
        for (uint32_t back = 1; same->original == step->original && back <= same->level; back++)
            filled |= config->steps[i - back].fills;
    }
    return filled;
}

static em_status read_used(em_config *config, struct step_config *step, em_error *error)
{
    const struct entry *list = emi_entry_find(config, step->name, "useProfile");
    char item[MAX_KEY];
    for (const char *rest = list ? list->value : ""; emi_next_item(&rest, item);) {
        const int32_t known = find_collector(config, item);
        if (known < 0 || !(filled_before(config, step) >> known & 1))
            return FAIL_AT(config, list, error,
                           "%s uses %s, which needs a genProfile in an earlier step of %s",
                           step->name, item, config->chains[step->chain].name);
        step->uses |= 1U << known;
    }
    return EM_OK;
}

static em_status read_file(em_config *config, const struct entry *list, struct step_config *step,
                           em_error *error)
{
    char owner[MAX_KEY];
    snprintf(owner, sizeof owner, "em.%s", step->name);
    const struct entry *common = emi_entry_find(config, "em", "jitPath");
    const struct entry *own = emi_entry_find(config, owner, "jitPath");
    const struct entry *path = own ? own : common;
    const struct entry *file = emi_entry_find(config, step->name, "file");
    if (path && *path->value)
        step->library = path->value;
    else
        TRY(require_entry(config, list, step->name, "file", &file, error));
    step->file = file ? file->value : "";
    return EM_OK;
}

static em_status read_step(em_config *config, const struct entry *list, const char *name,
                           struct chain_config *chain, em_error *error)
{
    const struct step_config *earlier = NULL;
    for (uint32_t i = 0; i < config->step_count; i++) {
        if (strcasecmp(config->steps[i].name, name) == 0)
            earlier = &config->steps[i];
    }
    if (earlier && &config->chains[earlier->chain] == chain)
        return FAIL_AT(config, list, error,
                       "step %s is listed twice; give each its own name, with the same file", name);
    if (config->step_count == MAX_STEPS || chain->step_count == MAX_LEVELS)
        return FAIL_AT(config, list, error, "too many steps; %d a chain and %d in all are allowed",
                       MAX_LEVELS, MAX_STEPS);
    struct step_config *step = &config->steps[config->step_count];
    *step = earlier ? *earlier : (struct step_config){.original = config->step_count};
    config->step_count++;
    step->chain = (uint32_t)(chain - config->chains);
    step->level = chain->step_count++;
    if (chain->step_count > config->longest_chain)
        config->longest_chain = chain->step_count;
    if (earlier)
        return EM_OK;
    TRY(copy_name(config, list, name, &step->name, error));
    TRY(read_file(config, list, step, error));
    for (const struct key *key = emi_step_keys; key->name; key++)
        TRY(emi_key_read(config, key, emi_entry_find(config, name, key->name), step, error));
    return read_filled(config, step, error);
}

static em_status read_filter(em_config *config, struct entry *entry, struct filter *filter,
                             em_error *error)
{
    entry->is_used = true;
    filter->text = entry->value;
    filter->line = entry->line;
    em_error cause;
    const em_status status = emi_filter_parse(filter, &config->arena, &cause);
    if (status == EM_ERROR_CONFIG)
        return FAIL_AT(config, entry, error, "bad filter '%.200s': %s", entry->value,
                       cause.message);
    return status == EM_OK ? EM_OK : FAIL_MEMORY(error);
}

/* Overrides come first, in the order typed, and then the file's lines. */
static em_status read_filters(em_config *config, struct chain_config *chain, em_error *error)
{
    size_t count = 0;
    size_t overrides = 0;
    for (size_t i = 0; i < config->entry_count; i++) {
        count += emi_entry_is(&config->entries[i], chain->name, "filter");
        overrides += config->entries[i].line == 0;
    }
    chain->filters = emi_arena_take(&config->arena, count * sizeof *chain->filters);
    if (!chain->filters)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < config->entry_count; i++) {
        struct entry *entry = &config->entries[i < overrides ? overrides - 1 - i : i];
        if (emi_entry_is(entry, chain->name, "filter"))
            TRY(read_filter(config, entry, &chain->filters[chain->filter_count++], error));
    }
    return EM_OK;
}

static em_status read_chain(em_config *config, const struct entry *list, const char *name,
                            em_error *error)
{
    for (uint32_t i = 0; i < config->chain_count; i++) {
        if (strcasecmp(config->chains[i].name, name) == 0)
            return FAIL_AT(config, list, error, "chain %s is listed twice; list it once", name);
    }
    if (config->chain_count == MAX_CHAINS)
        return FAIL_AT(config, list, error, "too many chains; %d are allowed", MAX_CHAINS);
    struct chain_config *chain = &config->chains[config->chain_count];
    TRY(copy_name(config, list, name, &chain->name, error));
    config->chain_count++;
    chain->first_step = config->step_count;
    const struct entry *steps = NULL;
    TRY(require_entry(config, list, name, "jits", &steps, error));
    char item[MAX_KEY];
    for (const char *rest = steps->value; emi_next_item(&rest, item);)
        TRY(read_step(config, steps, item, chain, error));
    if (chain->step_count == 0)
        return FAIL_AT(config, steps, error, "%s needs at least one step", name);
    return read_filters(config, chain, error);
}

em_status emi_chains_read(em_config *config, em_error *error)
{
    const struct entry *list = emi_entry_find(config, NULL, "chains");
    char item[MAX_KEY];
    for (const char *rest = list ? list->value : ""; emi_next_item(&rest, item);)
        TRY(read_chain(config, list, item, error));
    if (config->chain_count == 0)
        return FAIL_AT(config, list ? list : &(struct entry){.line = 1}, error,
                       "no chain is named; a configuration needs a line such as chains=main");
    for (uint32_t i = 0; i < config->step_count; i++)
        TRY(read_used(config, &config->steps[i], error));
    return EM_OK;
}
