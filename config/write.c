/* The effective configuration, as a file that loads to the same result. */
#include "config/keys.h"
#include "port/file.h"

static void write_collectors(const em_config *config, const char *step, const char *key,
                             uint32_t collectors, FILE *out)
{
    if (!collectors)
        return;
    fprintf(out, "%s.%s=", step, key);
    for (; collectors; collectors &= collectors - 1)
        fprintf(out, "%s%c", config->collectors[__builtin_ctz(collectors)].name,
                collectors & (collectors - 1) ? ',' : '\n');
}

static void write_chain(const em_config *config, const struct chain_config *chain, FILE *out)
{
    const struct step_config *steps = &config->steps[chain->first_step];
    fprintf(out, "%s.jits=", chain->name);
    for (uint32_t i = 0; i < chain->step_count; i++)
        fprintf(out, "%s%c", steps[i].name, i + 1 < chain->step_count ? ',' : '\n');
    for (uint32_t i = 0; i < chain->filter_count; i++)
        fprintf(out, "%s.filter=%s\n", chain->name, chain->filters[i].text);
    for (const struct step_config *step = steps; step < steps + chain->step_count; step++) {
        if (step != &config->steps[step->original])
            continue;
        fprintf(out, "%s.file=%s\n", step->name, step->file);
        if (step->library)
            fprintf(out, "em.%s.jitPath=%s\n", step->name, step->library);
        write_collectors(config, step->name, "genProfile", step->fills, out);
        write_collectors(config, step->name, "useProfile", step->uses, out);
        for (const struct key *key = emi_step_keys;
             key->name && config->policy.kind == POLICY_COST_BENEFIT; key++)
            emi_key_write(key, step->name, step, out);
    }
}

em_status em_config_write(const em_config *config, FILE *out, em_error *error)
{
    REQUIRE(config && out, error);
    fputs("chains=", out);
    for (uint32_t i = 0; i < config->chain_count; i++)
        fprintf(out, "%s%c", config->chains[i].name, i + 1 < config->chain_count ? ',' : '\n');
    for (uint32_t i = 0; i < config->chain_count; i++)
        write_chain(config, &config->chains[i], out);
    for (uint32_t i = 0; i < config->collector_count; i++) {
        const struct collector_config *collector = &config->collectors[i];
        for (const struct key *key = emi_collector_keys; key->name; key++) {
            if (key->kinds >> collector->kind & 1)
                emi_key_write(key, collector->name, collector, out);
        }
    }
    for (const struct key *key = emi_policy_keys; key->name; key++)
        emi_key_write(key, "em", &config->policy, out);
    for (size_t i = 0; i < config->entry_count; i++) {
        const struct entry *entry = &config->entries[i];
        if (!entry->is_used && em_config_property(config, entry->key) == entry->value)
            fprintf(out, "-XX:%s=%s\n", entry->key, entry->value);
    }
    return emi_file_flush(out, "the configuration", error);
}
