#include "config/keys.h"

#include "port/number.h"

#include <ctype.h>
#include <em/value.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DAY (86400 * SECOND)
#define WORDS(...)                                                                                 \
    .words = (const char *const[])                                                                 \
    {                                                                                              \
        __VA_ARGS__, NULL                                                                          \
    }
#define COLLECTOR(member) offsetof(struct collector_config, member)
#define STEP(member) ALL, offsetof(struct step_config, member)
#define POLICY(member) ALL, offsetof(struct policy_config, member)

enum {
    ALL = 0xFF,
    BACKEDGES = 1 << EM_COLLECTOR_ENTRY_BACKEDGE,
    TRIGGERS = 1 << EM_COLLECTOR_EDGE | BACKEDGES,
    VALUES = 1 << EM_COLLECTOR_VALUE
};

const struct key emi_collector_keys[] = {
    {"profilerType", KEY_WORD, ALL, COLLECTOR(kind),
     WORDS("EDGE_PROFILER", "EB_PROFILER", "VALUE_PROFILER", "BLOCK_PROFILER", "TRACE_PROFILER")},
    {"mode", KEY_WORD, BACKEDGES, COLLECTOR(sync), WORDS("ASYNC", "SYNC")},
    {"entryThreshold", KEY_THRESHOLD, TRIGGERS, COLLECTOR(entry_threshold), 10000, .most = NEVER},
    {"backedgeThreshold", KEY_THRESHOLD, TRIGGERS, COLLECTOR(backedge_threshold), 100000,
     .most = NEVER},
    {"longLoop", KEY_NUMBER, TRIGGERS, COLLECTOR(long_loop), .most = NEVER},
    /* The default keeps an idle EM with 100,000 methods under 0.5% of a core. */
    {"tbsTimeout", KEY_TIME, TRIGGERS, COLLECTOR(period), 100 * MILLISECOND, 1000, .most = DAY},
    {"tbsInitialTimeout", KEY_TIME, TRIGGERS, COLLECTOR(first_delay), .most = DAY},
    {"halfLife", KEY_TIME, TRIGGERS, COLLECTOR(half_life), .most = DAY},
    {"counters", KEY_WORD, ALL, COLLECTOR(mode), WORDS("PLAIN", "ATOMIC", "STRIPED")},
    {"stripes", KEY_NUMBER, ALL & ~VALUES, COLLECTOR(stripes), 8, 1, .most = 64},
    {"counting", KEY_WORD, ALL, COLLECTOR(counting), WORDS("CONTINUOUS", "PERIODIC", "DISABLED")},
    {"window", KEY_TIME, ALL, COLLECTOR(window), 10 * MILLISECOND, 1000, .most = DAY},
    {"interval", KEY_TIME, ALL, COLLECTOR(interval), SECOND, 1000, .most = DAY},
    {"vpalgo", KEY_WORD, VALUES, COLLECTOR(algorithm), WORDS("TNV_FIRST_N", "TNV_DIVIDED")},
    {"updateStrategy", KEY_WORD, VALUES, COLLECTOR(strategy), UPDATE_LOCKED_INSERT,
     WORDS("LOCKED", "LOCKED_INSERT", "FLAGGED_ALL", "FLAGGED_INSERT", "UNSAFE")},
    {"vpSteadySize", KEY_NUMBER, VALUES, COLLECTOR(steady_size), 4, 1, .most = EM_MAX_VALUES},
    {"vpClearSize", KEY_NUMBER, VALUES, COLLECTOR(clear_size), 2, 1, .most = EM_MAX_VALUES},
    {"vpClearInterval", KEY_NUMBER, VALUES, COLLECTOR(clear_interval), 1000, 1, .most = NEVER},
    {0},
};

const struct key emi_step_keys[] = {
    {"onlyProfiles", KEY_WORD, STEP(only_profiles), WORDS("false", "true")},
    {"compileTime", KEY_TIME, STEP(compile_time), AUTOMATIC, .most = DAY},
    {"compileTimePerByte", KEY_TIME, STEP(compile_time_per_byte), AUTOMATIC, .most = SECOND},
    {"loadTime", KEY_TIME, STEP(load_time), .most = DAY},
    {"speed", KEY_DECIMAL, STEP(speed), AUTOMATIC, .most = 1000000000},
    {"countTime", KEY_TIME, STEP(count_time), AUTOMATIC, 1, .most = SECOND},
    {"countTimePerByte", KEY_TIME, STEP(count_time_per_byte), AUTOMATIC, .most = SECOND},
    {0},
};

const struct key emi_policy_keys[] = {
    {"policy", KEY_WORD, POLICY(kind), WORDS("THRESHOLDS", "COST_BENEFIT")},
    {"spareCorePrice", KEY_NUMBER, POLICY(idle_price), AUTOMATIC, 1, .most = 100},
    {"leastPrice", KEY_NUMBER, POLICY(least_price), 8, 1, .most = 100},
    {"compileAllowance", KEY_NUMBER, POLICY(allowance), 0, 0, .most = 100},
    {"shortCompile", KEY_TIME, POLICY(short_compile), .most = SECOND},
    {"compilerLoadTime", KEY_TIME, POLICY(compiler_load_time), AUTOMATIC, .most = DAY},
    {"compilerThreads", KEY_NUMBER, POLICY(compiler_threads), 1, 1, .most = MAX_COMPILER_THREADS},
    {"queue.size", KEY_NUMBER, POLICY(queue_size), 1024, 1, .most = 65536},
    {"queue.loadFactor", KEY_NUMBER, POLICY(load_factor), 16, .most = 65536},
    {"queue.coldAfter", KEY_TIME, POLICY(cold_after), SECOND, .most = DAY},
    {"queue.maxWait", KEY_TIME, POLICY(max_wait), SECOND, .most = DAY},
    {"askTimeout", KEY_TIME, POLICY(ask_timeout), 10 * SECOND, MILLISECOND, .most = DAY},
    {"maxFailures", KEY_NUMBER, POLICY(max_failures), 4, 1, .most = 30},
    {"maxInvalidations", KEY_NUMBER, POLICY(max_invalidations), 8, 1, .most = 30},
    {"maxMethods", KEY_NUMBER, POLICY(max_methods), 10000000, 1, .most = 1000000000},
    {"events", KEY_NUMBER, POLICY(max_events), 16384, .most = 10000000},
    {"sample.period", KEY_TIME, POLICY(sample_period), .most = SECOND},
    {"profile.in", KEY_PATH, POLICY(profile_in), .fallback = 0},
    {"profile.out", KEY_PATH, POLICY(profile_out), .fallback = 0},
    {"profile.recording", KEY_PATH, POLICY(recording), .fallback = 0},
    {"profile.add", KEY_WORD, POLICY(profile_adds), WORDS("false", "true")},
    {"profile.interval", KEY_TIME, POLICY(save_interval), AUTOMATIC, .most = DAY},
    {"profile.keepUnloaded", KEY_NUMBER, POLICY(keep_unloaded), .most = 10000000},
    {"compile.csv", KEY_PATH, POLICY(compile_csv), .fallback = 0},
    {"report", KEY_WORDS, POLICY(reports), WORDS("top", "blocks", "traces")},
    {"report.out", KEY_PATH, POLICY(report_out), .fallback = 0},
    {"report.limit", KEY_NUMBER, POLICY(report_limit), 20, .most = 1000000000},
    {"log.config", KEY_PATH, POLICY(log_config), .fallback = 0},
    {"log.level", KEY_WORD, POLICY(log_level), WORDS("off", "error", "warn", "info", "debug")},
    {0},
};

/* Largest first. The last is Harmony's: a bare number counts ticks of 100 ms. */
static const struct {
    const char *name;
    uint64_t nanoseconds;
} units[] = {
    {"min", 60 * SECOND}, {"s", SECOND}, {"ms", MILLISECOND},
    {"us", 1000},         {"ns", 1},     {"", 100 * MILLISECOND},
};

struct shown {
    char text[128];
};

static struct shown show_words(const struct key *key, uint64_t bits, const char *separator)
{
    struct shown shown = {{0}};
    for (size_t i = 0; key->words[i]; i++) {
        const size_t used = strlen(shown.text);
        if (bits >> i & 1)
            snprintf(shown.text + used, sizeof shown.text - used, "%s%s", used ? separator : "",
                     key->words[i]);
    }
    return shown;
}

static struct shown show(const struct key *key, uint64_t value)
{
    if (key->words)
        return show_words(key, key->type == KEY_WORD ? UINT64_C(1) << value : value, ",");
    if (key->type == KEY_THRESHOLD && value == NEVER)
        return (struct shown){"never"};
    if (value == AUTOMATIC)
        return (struct shown){"auto"};
    const char *unit = "";
    for (size_t i = 0; key->type == KEY_TIME && value && !*unit && *units[i].name; i++) {
        if (value % units[i].nanoseconds == 0) {
            value /= units[i].nanoseconds;
            unit = units[i].name;
        }
    }
    struct shown shown;
    if (key->type == KEY_DECIMAL && value % 1000 != 0)
        snprintf(shown.text, sizeof shown.text, "%" PRIu64 ".%03" PRIu64, value / 1000,
                 value % 1000);
    else
        snprintf(shown.text, sizeof shown.text, "%" PRIu64 "%s",
                 key->type == KEY_DECIMAL ? value / 1000 : value, unit);
    return shown;
}

static bool parse_word(const struct key *key, const char *text, uint64_t *index)
{
    if (strcasecmp(text, "ENTRY_BACKEDGE_PROFILER") == 0)
        text = "EB_PROFILER";
    for (*index = 0; key->words[*index]; ++*index) {
        if (strcasecmp(text, key->words[*index]) == 0)
            return true;
    }
    return false;
}

static bool parse_words(const struct key *key, const char *list, uint64_t *bits)
{
    char item[MAX_KEY];
    for (*bits = 0; emi_next_item(&list, item);) {
        uint64_t index = 0;
        if (!parse_word(key, item, &index))
            return false;
        *bits |= UINT64_C(1) << index;
    }
    return true;
}

/* Not by strtod, which follows the host's locale. Places after the third are dropped. */
static bool parse_fraction(const char *text, uint64_t *value)
{
    *value = multiply_capped(*value, 1000);
    text += *text == '.';
    for (uint64_t place = 100; isdigit((unsigned char)*text); place /= 10)
        *value = add_capped(*value, place * (uint64_t)(*text++ - '0'));
    return !*text;
}

static bool parse_number(const struct key *key, const char *text, uint64_t *value)
{
    if (key->type == KEY_THRESHOLD && strcasecmp(text, "never") == 0) {
        *value = NEVER;
        return true;
    }
    if (!isdigit((unsigned char)*text))
        return false;
    char *rest = NULL;
    *value = strtoull(text, &rest, 10);
    if (key->type == KEY_DECIMAL)
        return parse_fraction(rest, value);
    rest += strspn(rest, " \t");
    if (key->type != KEY_TIME)
        return !*rest;
    for (size_t i = 0; i < LENGTH_OF(units); i++) {
        if (strcasecmp(rest, units[i].name) == 0) {
            *value = multiply_capped(*value, units[i].nanoseconds);
            return true;
        }
    }
    return false;
}

static em_status parse(const em_config *config, const struct key *key, const struct entry *entry,
                       uint64_t *value, em_error *error)
{
    const char *text = entry->value;
    if (key->words) {
        if (key->type == KEY_WORD ? parse_word(key, text, value) : parse_words(key, text, value))
            return EM_OK;
        return FAIL_AT(config, entry, error, "%s cannot be '%.80s'; allowed are %s", entry->key,
                       text, show_words(key, UINT64_MAX, ", ").text);
    }
    if (key->fallback == AUTOMATIC && strcasecmp(text, "auto") == 0)
        return EM_OK;
    if (!parse_number(key, text, value) || *value < key->least || *value > key->most)
        return FAIL_AT(config, entry, error, "%s cannot be '%.80s'; allowed is %s%s from %s to %s",
                       entry->key, text, key->fallback == AUTOMATIC ? "auto, or " : "",
                       key->type == KEY_TIME
                           ? "a whole number of ns, us, ms, s, min or (with no unit) 100 ms ticks,"
                       : key->type == KEY_DECIMAL ? "a number such as 2 or 1.4,"
                                                  : "a whole number, in digits alone,",
                       show(key, key->least).text, show(key, key->most).text);
    /* A method that has never run is not hot. */
    if (key->type == KEY_THRESHOLD)
        *value = larger(*value, 1);
    return EM_OK;
}

em_status emi_key_read(const em_config *config, const struct key *key, const struct entry *entry,
                       void *settings, em_error *error)
{
    void *member = (char *)settings + key->offset;
    if (key->type == KEY_PATH) {
        *(const char **)member = entry && *entry->value ? entry->value : NULL;
        return EM_OK;
    }
    *(uint64_t *)member = key->fallback;
    return entry ? parse(config, key, entry, member, error) : EM_OK;
}

void emi_key_write(const struct key *key, const char *owner, const void *settings, FILE *out)
{
    const void *member = (const char *)settings + key->offset;
    if (key->type == KEY_PATH) {
        const char *path = *(const char *const *)member;
        fprintf(out, "%s.%s=%s\n", owner, key->name, path ? path : "");
    } else {
        fprintf(out, "%s.%s=%s\n", owner, key->name, show(key, *(const uint64_t *)member).text);
    }
}
