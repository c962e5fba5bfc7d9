#include "config/filter.h"

#include "port/error.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

/* Reads N or Nb, and returns what follows, or NULL. */
static const char *read_bound(const char *text, uint64_t *bound, enum filter_kind *kind)
{
    if (!isdigit((unsigned char)*text))
        return NULL;
    char *end = NULL;
    *bound = strtoull(text, &end, 10);
    *kind = *end == 'b' || *end == 'B' ? FILTER_SIZE : FILTER_ORDINAL;
    return skip_blanks(end + (*kind == FILTER_SIZE));
}

static em_status parse_range(struct filter *filter, const char *text, em_error *error)
{
    const char *rest = read_bound(text, &filter->low, &filter->kind);
    enum filter_kind high_kind = filter->kind;
    filter->high = filter->low;
    if (rest && strncmp(rest, "..", 2) == 0)
        rest = read_bound(skip_blanks(rest + 2), &filter->high, &high_kind);
    if (!rest || *rest || high_kind != filter->kind)
        return FAIL(error, EM_ERROR_CONFIG, "a range is N, N..M, Nb or Nb..Mb");
    if (filter->high > UINT32_MAX)
        return FAIL(error, EM_ERROR_CONFIG, "a range can go up to 4294967295");
    if (filter->low > filter->high)
        return FAIL(error, EM_ERROR_CONFIG, "a range must go from low to high");
    return EM_OK;
}

static em_status parse_name(struct filter *filter, const char *text, struct arena *arena,
                            em_error *error)
{
    if (strpbrk(text, " \t*?,"))
        return FAIL(error, EM_ERROR_CONFIG,
                    "a filter is one prefix, [class][::method[(descriptor]], with no spaces, "
                    "commas or wildcards; repeat the key for more");
    const size_t length = strcspn(text, "(");
    char *name = emi_arena_text(arena, text, length);
    if (!name)
        return FAIL_MEMORY(error);
    filter->descriptor = text + length;
    filter->class_name = name;
    filter->method_name = "";
    char *colons = strstr(name, "::");
    char *dot = strchr(name, '.');
    filter->kind = !colons && dot && strchr(dot + 1, '.') ? FILTER_DOTTED : FILTER_PARTS;
    char *separator = colons ? colons : dot;
    if (filter->kind == FILTER_PARTS && separator) {
        filter->method_name = separator + (colons ? 2 : 1);
        *separator = '\0';
    }
    if (strchr(filter->class_name, ':') || strpbrk(filter->method_name, ":."))
        return FAIL(error, EM_ERROR_CONFIG, "one '.' or '::' stands between class and method");
    return EM_OK;
}

em_status emi_filter_parse(struct filter *filter, struct arena *arena, em_error *error)
{
    const char *text = filter->text;
    filter->accepts = *text != '-';
    text = skip_blanks(text + (*text == '+' || *text == '-'));
    if (isdigit((unsigned char)*text))
        return parse_range(filter, text, error);
    return parse_name(filter, text, arena, error);
}

/* Moves both past what they share, taking '.' and '/' as the same. */
static void skip_common(const char **prefix, const char **name)
{
    while (**prefix && **name &&
           (**prefix == **name || (strchr("./", **prefix) && strchr("./", **name)))) {
        (*prefix)++;
        (*name)++;
    }
}

static bool is_prefix(const char *prefix, const char *name)
{
    skip_common(&prefix, &name);
    return !*prefix;
}

static bool matches_dotted(const char *prefix, const em_method_info *method)
{
    const char *class_name = method->class_name;
    skip_common(&prefix, &class_name);
    return !*prefix || (!*class_name && *prefix == '.' && is_prefix(prefix + 1, method->name));
}

static bool matches(const struct filter *filter, const em_method_info *method, uint64_t ordinal)
{
    if (filter->kind == FILTER_ORDINAL || filter->kind == FILTER_SIZE) {
        const uint64_t number = filter->kind == FILTER_SIZE ? method->bytecode_size : ordinal;
        return number >= filter->low && number <= filter->high;
    }
    if (!is_prefix(filter->descriptor, method->descriptor))
        return false;
    if (filter->kind == FILTER_DOTTED)
        return matches_dotted(filter->class_name, method);
    return is_prefix(filter->class_name, method->class_name) &&
           is_prefix(filter->method_name, method->name);
}

const struct filter *emi_filter_first(struct filter *filters, uint32_t count,
                                      const em_method_info *method, uint64_t ordinal)
{
    for (uint32_t i = 0; i < count; i++) {
        if (matches(&filters[i], method, ordinal)) {
            atomic_store_explicit(&filters[i].matched, true, memory_order_relaxed);
            return &filters[i];
        }
    }
    return NULL;
}
