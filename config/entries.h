/* The lines of a configuration as keys and values, and messages that point at them. */
#ifndef CONFIG_ENTRIES_H
#define CONFIG_ENTRIES_H

#include "config/model.h"
#include "port/error.h"

enum {
    MAX_NAME = 64,               /* of a chain, step or profiler */
    MAX_KEY = 2 * MAX_NAME + 16, /* of those that the library knows */
    MAX_ENTRIES = 4096
};

em_status emi_entries_add_override(em_config *config, const char *text, em_error *error);
em_status emi_entries_add_text(em_config *config, const char *text, size_t length, em_error *error);

/* Whether the entry's key is owner.suffix, or `suffix` alone if `owner` is NULL. */
bool emi_entry_is(const struct entry *entry, const char *owner, const char *suffix);

/* The entry that counts for a key, or NULL. It and its repeats are marked as used. */
const struct entry *emi_entry_find(em_config *config, const char *owner, const char *suffix);

/* Takes the next item of a list with commas into `item`. Returns false after the last. */
bool emi_next_item(const char **list, char item[MAX_KEY]);

/* "FILE:LINE: what". `entry` may be NULL, for the file as a whole. */
PRINTF_LIKE(4)
void emi_set_config_error(const em_config *config, const struct entry *entry, em_error *error,
                          const char *format, ...);
#define FAIL_AT(...) (emi_set_config_error(__VA_ARGS__), (em_status)EM_ERROR_CONFIG)

#endif
