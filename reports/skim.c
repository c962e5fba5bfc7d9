#include "reports/skim.h"

#include <string.h>

/* Each of these returns the end of what starts at `at`, or NULL. */

static const char *pass_string(const char *at, const char *end)
{
    for (const char *quote = at; (quote = memchr(quote + 1, '"', (size_t)(end - quote - 1)));) {
        const char *escapes = quote;
        while (escapes[-1] == '\\')
            escapes--;
        if ((quote - escapes) % 2 == 0)
            return quote + 1;
    }
    return NULL;
}

/* It ends before the comma or brace that follows it. */
static const char *pass_value(const char *at, const char *end)
{
    for (size_t depth = 0; at && at < end; at = *at == '"' ? pass_string(at, end) : at + 1) {
        const bool closes = *at == '}' || *at == ']';
        if (depth == 0 && (closes || *at == ','))
            return at;
        depth = depth + (*at == '{' || *at == '[') - closes;
    }
    return NULL;
}

static bool take_text(struct excerpt value, struct excerpt *text)
{
    if (value.length < 2 || value.start[0] != '"' || value.start[value.length - 1] != '"')
        return false;
    *text = (struct excerpt){value.start + 1, value.length - 2};
    return !memchr(text->start, '\\', text->length);
}

static bool take_number(struct excerpt value, uint64_t *number)
{
    enum {
        MOST_DIGITS = 18
    };
    *number = 0;
    for (size_t i = 0; i < value.length; i++) {
        if (value.start[i] < '0' || value.start[i] > '9')
            return false;
        *number = *number * 10 + (uint64_t)(value.start[i] - '0');
    }
    return value.length > 0 && value.length <= MOST_DIGITS;
}

static inline bool is(struct excerpt key, const char *name)
{
    return key.length == strlen(name) && memcmp(key.start, name, strlen(name)) == 0;
}

static bool take_member(struct excerpt key, struct excerpt value, struct skimmed *found)
{
    if (is(key, "method"))
        return take_text(value, &found->name);
    if (is(key, "step"))
        return take_text(value, &found->step);
    if (is(key, "checksum"))
        return take_number(value, &found->checksum) && found->checksum <= UINT32_MAX;
    if (is(key, "copies"))
        return take_number(value, &found->run.copies);
    if (is(key, "calls"))
        return take_number(value, &found->run.calls);
    if (is(key, "opcodes"))
        return take_number(value, &found->run.opcodes);
    if (is(key, "top_backedge"))
        return take_number(value, &found->run.top_backedge);
    const bool is_filled = value.length > strlen("[]");
    found->run.has_block_counts |= is_filled && is(key, "block_counts");
    found->run.has_edge_counts |= is_filled && is(key, "edge_counts");
    found->has_sites |= is_filled && is(key, "sites");
    found->has_times |= is_filled && is(key, "times");
    return true;
}

bool emi_skim(const char *line, size_t length, struct skimmed *found)
{
    const char *end = line + length;
    const char *at = line;
    *found = (struct skimmed){0};
    for (char before = '{'; end - at > 1 && at[0] == before && at[1] == '"'; before = ',') {
        const char *colon = pass_string(at + 1, end);
        if (!colon || colon == end || *colon != ':')
            return false;
        const struct excerpt key = {at + 2, (size_t)(colon - at - 3)};
        at = pass_value(colon + 1, end);
        if (!at || !take_member(key, (struct excerpt){colon + 1, (size_t)(at - colon - 1)}, found))
            return false;
    }
    return end - at == 1 && *at == '}' && found->name.length > 0;
}
