#include "config/entries.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <strings.h>

struct span {
    const char *start;
    const char *end;
};

void emi_set_config_error(const em_config *config, const struct entry *entry, em_error *error,
                          const char *format, ...)
{
    char what[EM_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    if (!entry)
        emi_set_error(error, EM_ERROR_CONFIG, "%s: %s", config->name, what);
    else if (entry->line == 0)
        emi_set_error(error, EM_ERROR_CONFIG, "-XX:%s: %s", entry->key, what);
    else
        emi_set_error(error, EM_ERROR_CONFIG, "%s:%" PRIu32 ": %s", config->name, entry->line,
                      what);
}

static size_t length_of(struct span span)
{
    return (size_t)(span.end - span.start);
}

static bool skip_prefix(struct span *span, const char *prefix)
{
    const size_t length = strlen(prefix);
    if (length_of(*span) < length || memcmp(span->start, prefix, length) != 0)
        return false;
    span->start += length;
    return true;
}

/* Text pasted from a page brings no-break spaces. */
static struct span trim(struct span span)
{
    while (skip_prefix(&span, " ") || skip_prefix(&span, "\t") || skip_prefix(&span, "\xC2\xA0"))
        continue;
    for (;;) {
        if (length_of(span) >= 1 && isblank((unsigned char)span.end[-1]))
            span.end -= 1;
        else if (length_of(span) >= 2 && memcmp(span.end - 2, "\xC2\xA0", 2) == 0)
            span.end -= 2;
        else
            return span;
    }
}

static struct span span_of(const char *text)
{
    return (struct span){text, text + strlen(text)};
}

/* A comment starts at a '#' that begins the line or follows a blank. */
static struct span cut_comment(struct span line)
{
    for (const char *at = line.start; at < line.end; at++) {
        if (*at == '#' && (at == line.start || isblank((unsigned char)at[-1])))
            return trim((struct span){line.start, at});
    }
    return line;
}

static em_status add_entry(em_config *config, struct entry entry, struct span key,
                           struct span value, em_error *error)
{
    key = trim(key);
    value = trim(value);
    entry.key = emi_arena_text(&config->arena, key.start, length_of(key));
    entry.value = emi_arena_text(&config->arena, value.start, length_of(value));
    if (!entry.key || !entry.value)
        return FAIL_MEMORY(error);
    if (!*entry.key)
        return FAIL_AT(config, &entry, error, "the key is missing; write KEY=VALUE");
    if (config->entry_count == MAX_ENTRIES)
        return FAIL_AT(config, &entry, error, "too many settings; %d are allowed", MAX_ENTRIES);
    struct entry *entries = emi_reserve(&config->heap, config->entries, sizeof entry,
                                        &config->entry_capacity, config->entry_count + 1);
    if (!entries)
        return FAIL_MEMORY(error);
    config->entries = entries;
    entries[config->entry_count++] = entry;
    return EM_OK;
}

/* KEY=VALUE, +KEY, -KEY or KEY. */
static em_status add_property(em_config *config, struct span text, uint32_t line, em_error *error)
{
    const char *equals = memchr(text.start, '=', length_of(text));
    struct span value = span_of("");
    if (equals) {
        value = (struct span){equals + 1, text.end};
        text.end = equals;
    } else if (skip_prefix(&text, "+")) {
        value = span_of("on");
    } else if (skip_prefix(&text, "-")) {
        value = span_of("off");
    }
    return add_entry(config, (struct entry){.line = line, .is_property = true}, text, value, error);
}

static bool skip_property_prefix(struct span *text)
{
    return skip_prefix(text, "-XX:") || skip_prefix(text, "-XD") || skip_prefix(text, "-D");
}

em_status emi_entries_add_override(em_config *config, const char *text, em_error *error)
{
    struct span span = span_of(text);
    skip_prefix(&span, "-XX:");
    return add_property(config, span, 0, error);
}

static em_status add_line(em_config *config, struct span text, uint32_t line, em_error *error)
{
    skip_prefix(&text, "\xEF\xBB\xBF");
    text = cut_comment(trim(text));
    if (length_of(text) == 0)
        return EM_OK;
    if (skip_property_prefix(&text))
        return add_property(config, text, line, error);
    const struct entry entry = {.line = line};
    const char *equals = memchr(text.start, '=', length_of(text));
    if (!equals)
        return FAIL_AT(config, &entry, error,
                       "this line has no '='; write KEY=VALUE, -XX:KEY=VALUE or a # comment");
    return add_entry(config, entry, (struct span){text.start, equals},
                     (struct span){equals + 1, text.end}, error);
}

em_status emi_entries_add_text(em_config *config, const char *text, size_t length, em_error *error)
{
    if (memchr(text, '\0', length))
        return FAIL_AT(config, &(struct entry){.line = 1}, error,
                       "this file is UTF-16 or binary; save it as UTF-8");
    const char *const end = text + length;
    for (uint32_t line = 1; text < end; line++) {
        const char *stop = text;
        while (stop < end && *stop != '\n' && *stop != '\r')
            stop++;
        TRY(add_line(config, (struct span){text, stop}, line, error));
        struct span rest = {stop, end};
        skip_prefix(&rest, "\r");
        skip_prefix(&rest, "\n");
        text = rest.start;
    }
    return EM_OK;
}

bool emi_entry_is(const struct entry *entry, const char *owner, const char *suffix)
{
    const char *key = entry->key;
    if (owner) {
        const size_t length = strlen(owner);
        if (strncasecmp(key, owner, length) != 0 || key[length] != '.')
            return false;
        key += length + 1;
    }
    return strcasecmp(key, suffix) == 0;
}

const struct entry *emi_entry_find(em_config *config, const char *owner, const char *suffix)
{
    const struct entry *first = NULL;
    for (size_t i = 0; i < config->entry_count; i++) {
        struct entry *entry = &config->entries[i];
        if (emi_entry_is(entry, owner, suffix)) {
            entry->is_used = true;
            first = first ? first : entry;
        }
    }
    return first;
}

bool emi_next_item(const char **list, char item[MAX_KEY])
{
    while (**list) {
        const size_t length = strcspn(*list, ",");
        const struct span span = trim((struct span){*list, *list + length});
        *list += length + ((*list)[length] == ',');
        if (length_of(span) > 0) {
            snprintf(item, MAX_KEY, "%.*s", (int)length_of(span), span.start);
            return true;
        }
    }
    return false;
}
