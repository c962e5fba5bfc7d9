#include "reports/scan.h"

#include "port/error.h"
#include "reports/decode.h"

#include <string.h>

#define NOT_TAKEN EM_ERROR_FORMAT

enum {
    MOST_DIGITS = 18 /* these cannot overflow */
};

/* `at` moves through a terminated copy of the line, in which each text is ended in place. */
struct scanner {
    char *at;
    struct arena *scratch;
};

static em_status scan_object(struct scanner *scanner, const struct shape *shape, void *record);

static bool take(struct scanner *scanner, const char *expected)
{
    char *at = scanner->at;
    for (; *expected; expected++, at++) {
        if (*at != *expected)
            return false;
    }
    scanner->at = at;
    return true;
}

static bool take_key(struct scanner *scanner, const char *name, bool is_first)
{
    struct scanner ahead = *scanner;
    if (!take(&ahead, is_first ? "\"" : ",\"") || !take(&ahead, name) || !take(&ahead, "\":"))
        return false;
    *scanner = ahead;
    return true;
}

static const char *take_text(struct scanner *scanner)
{
    if (!take(scanner, "\""))
        return NULL;
    const char *text = scanner->at;
    char *end = scanner->at;
    while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
        end++;
    if (*end != '"')
        return NULL;
    *end = '\0';
    scanner->at = end + 1;
    return text;
}

static em_status scan_number(struct scanner *scanner, const struct field *field, void *record)
{
    if (field->type == FIELD_BOOL)
        return take(scanner, "true") ? emi_decode_number(field, 1, record, NULL) : NOT_TAKEN;
    const char *first = scanner->at;
    uint64_t number = 0;
    for (; *scanner->at >= '0' && *scanner->at <= '9' && scanner->at < first + MOST_DIGITS;
         scanner->at++)
        number = number * 10 + (uint64_t)(*scanner->at - '0');
    if (scanner->at == first || (*first == '0' && scanner->at > first + 1))
        return NOT_TAKEN;
    return emi_decode_number(field, number, record, NULL);
}

/* The objects of the list that `at` is within. It sizes an array, and checks nothing. */
static size_t count_objects(const char *at)
{
    size_t count = 0;
    for (size_t depth = 1; depth > 0 && at && *at; at = at ? at + 1 : NULL) {
        if (*at == '"')
            at = strchr(at + 1, '"');
        else if (*at == '{' || *at == '[')
            count += depth++ == 1;
        else if (*at == '}' || *at == ']')
            depth--;
    }
    return count;
}

static em_status scan_objects(struct scanner *scanner, const struct field *field, void *record)
{
    if (!take(scanner, "["))
        return NOT_TAKEN;
    const size_t count = count_objects(scanner->at);
    char *items = emi_decode_list(field, count, record, scanner->scratch);
    if (!items)
        return EM_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && !take(scanner, ","))
            return NOT_TAKEN;
        TRY(scan_object(scanner, field->items, items + i * field->items->size));
    }
    return take(scanner, "]") ? EM_OK : NOT_TAKEN;
}

static em_status scan_value(struct scanner *scanner, const struct field *field, void *record)
{
    if (field->type == FIELD_OBJECTS)
        return scan_objects(scanner, field, record);
    if (field->type == FIELD_U32 || field->type == FIELD_U64 || field->type == FIELD_BOOL)
        return scan_number(scanner, field, record);
    const char *text = take_text(scanner);
    return text ? emi_decode_string(field, text, record, scanner->scratch, NULL) : NOT_TAKEN;
}

static em_status scan_object(struct scanner *scanner, const struct shape *shape, void *record)
{
    if (!take(scanner, "{"))
        return NOT_TAKEN;
    const char *first = scanner->at;
    for (const struct field *field = shape->fields; field < shape->fields + shape->field_count;
         field++) {
        if (take_key(scanner, field->name, scanner->at == first))
            TRY(scan_value(scanner, field, record));
        else if (field_is_required(field))
            return NOT_TAKEN;
    }
    return take(scanner, "}") ? EM_OK : NOT_TAKEN;
}

em_status emi_scan(const struct shape *shape, const char *line, size_t length, void *record,
                   struct arena *scratch)
{
    struct scanner scanner = {emi_arena_text(scratch, line, length), scratch};
    if (!scanner.at)
        return EM_ERROR_MEMORY;
    const char *end = scanner.at + length;
    TRY(scan_object(&scanner, shape, record));
    return scanner.at == end ? EM_OK : NOT_TAKEN;
}
