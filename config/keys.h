/* The table of settings: each key's type, range and default, for reading and for writing. */
#ifndef CONFIG_KEYS_H
#define CONFIG_KEYS_H

#include "config/entries.h"

enum key_type {
    KEY_NUMBER,
    KEY_THRESHOLD, /* a number, or "never" */
    KEY_DECIMAL,   /* in thousandths */
    KEY_TIME,      /* or "auto", if that is its default */
    KEY_WORD,      /* the index of one of `words` */
    KEY_WORDS,     /* a bit for each of a list of them */
    KEY_PATH       /* or other text */
};

struct key {
    const char *name;
    enum key_type type;
    uint32_t kinds; /* a bit for each kind of collector that has it */
    size_t offset;
    uint64_t fallback;
    uint64_t least;
    uint64_t most;
    const char *const *words;
};

/* Each ends with a key that has no name. The first collector key is the type. */
extern const struct key emi_collector_keys[];
extern const struct key emi_step_keys[];
extern const struct key emi_policy_keys[];

/* Sets the key's member of `settings` from the entry, or to its default if that is NULL. */
em_status emi_key_read(const em_config *config, const struct key *key, const struct entry *entry,
                       void *settings, em_error *error);

void emi_key_write(const struct key *key, const char *owner, const void *settings, FILE *out);

#endif
