/* A loaded configuration: chains of steps, the collectors that they fill and use, and policy.
 * Nothing in it changes after the load, but for the filters' `matched` flags. */
#ifndef CONFIG_MODEL_H
#define CONFIG_MODEL_H

#include "config/filter.h"
#include "port/arena.h"

#include <em/config.h>
#include <em/profile.h>

enum {
    MAX_CHAINS = 255,
    MAX_STEPS = 255,
    MAX_LEVELS = 64,
    MAX_COLLECTORS = 32,
    MAX_COMPILER_THREADS = 64
};

/* A threshold that no count reaches. */
#define NEVER ((uint64_t)INT64_MAX)

enum value_algorithm {
    VALUES_FIRST_N,
    VALUES_DIVIDED
};

enum update_strategy {
    UPDATE_LOCKED,
    UPDATE_LOCKED_INSERT,
    UPDATE_FLAGGED_ALL,
    UPDATE_FLAGGED_INSERT,
    UPDATE_UNSAFE
};

/* Here and in policy_config, config/keys.c fills each setting, and they are all uint64_t or text so
 * that one table can. */
struct collector_config {
    const char *name;
    const char *step; /* that fills it */
    uint64_t kind;    /* em_collector_kind */
    uint64_t sync;
    uint64_t entry_threshold;
    uint64_t backedge_threshold;
    uint64_t long_loop;
    uint64_t period;
    uint64_t first_delay;
    uint64_t half_life;
    uint64_t mode; /* em_counter_mode */
    uint64_t stripes;
    uint64_t counting; /* em_counting */
    uint64_t window;
    uint64_t interval;
    uint64_t algorithm; /* enum value_algorithm */
    uint64_t strategy;  /* enum update_strategy */
    uint64_t steady_size;
    uint64_t clear_size;
    uint64_t clear_interval;
};

struct step_config {
    const char *name;
    const char *file;
    const char *library; /* from a jitPath, or NULL */
    uint32_t original;   /* its index; of a step that is in several chains, that of the first */
    uint32_t chain;
    uint32_t level;
    uint32_t fills; /* a bit for each collector */
    uint32_t uses;
    /* The rest are for the cost-benefit policy. A hint that was not given is AUTOMATIC. */
    uint64_t only_profiles;
    uint64_t compile_time;
    uint64_t compile_time_per_byte;
    uint64_t load_time;
    uint64_t speed; /* in thousandths; 0 too stands for no hint */
    uint64_t count_time;
    uint64_t count_time_per_byte;
};

/* A chain's steps stand together in em_config.steps. */
struct chain_config {
    const char *name;
    uint32_t first_step;
    uint32_t step_count;
    struct filter *filters;
    uint32_t filter_count;
};

enum policy_kind {
    POLICY_THRESHOLDS,
    POLICY_COST_BENEFIT
};

/* A setting that is "auto". */
#define AUTOMATIC UINT64_MAX

struct policy_config {
    uint64_t kind;        /* enum policy_kind */
    uint64_t idle_price;  /* in per cent */
    uint64_t least_price; /* likewise */
    uint64_t allowance;   /* likewise */
    uint64_t short_compile;
    uint64_t compiler_load_time;
    uint64_t sample_period;
    uint64_t compiler_threads;
    uint64_t queue_size;
    uint64_t load_factor;
    uint64_t cold_after;
    uint64_t max_wait;
    uint64_t ask_timeout;
    uint64_t max_failures;
    uint64_t max_invalidations;
    uint64_t max_methods;
    uint64_t max_events;
    const char *profile_in;
    const char *profile_out;
    const char *recording;
    uint64_t profile_adds;
    uint64_t save_interval; /* or AUTOMATIC */
    uint64_t keep_unloaded;
    const char *compile_csv;
    uint64_t reports; /* a bit for each em_report_kind */
    const char *report_out;
    uint64_t report_limit;
    const char *log_config;
    uint64_t log_level; /* enum log_level */
};

/* One line of the file, or one override. */
struct entry {
    const char *key;
    const char *value;
    uint32_t line; /* 0 for an override */
    bool is_property;
    bool is_used;
};

struct em_config {
    struct heap heap;
    struct arena arena;
    const char *name;

    struct entry *entries; /* overrides, the last first; then the file's lines */
    size_t entry_count;
    size_t entry_capacity;

    const char **warnings;
    size_t warning_count;
    size_t warning_capacity;

    struct chain_config chains[MAX_CHAINS];
    struct step_config steps[MAX_STEPS];
    struct collector_config collectors[MAX_COLLECTORS];
    uint32_t chain_count;
    uint32_t step_count;
    uint32_t collector_count;
    uint32_t longest_chain;
    struct policy_config policy;
};

static inline bool kind_can_be_hot(uint64_t kind)
{
    return kind == EM_COLLECTOR_EDGE || kind == EM_COLLECTOR_ENTRY_BACKEDGE;
}

#endif
