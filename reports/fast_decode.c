#include "reports/fast_decode.h"

#include "port/error.h"
#include "reports/decode.h"

#include <string.h>

#define NOT_TAKEN EM_ERROR_FORMAT

enum {
    MOST_DIGITS = 18 /* these cannot overflow */
};

/* `at` moves through a terminated copy of the line, in which each text is ended in place. */
struct cursor {
    char *at;
    struct arena *scratch;
};

static em_status decode_object(struct cursor *cursor, const struct shape *shape, void *record);

static bool take(struct cursor *cursor, const char *expected)
{
    char *at = cursor->at;
    for (; *expected; expected++, at++) {
        if (*at != *expected)
            return false;
    }
    cursor->at = at;
    return true;
}

static bool take_key(struct cursor *cursor, const char *name, bool is_first)
{
    struct cursor ahead = *cursor;
    if (!take(&ahead, is_first ? "\"" : ",\"") || !take(&ahead, name) || !take(&ahead, "\":"))
        return false;
    *cursor = ahead;
    return true;
}

static const char *take_text(struct cursor *cursor)
{
    if (!take(cursor, "\""))
        return NULL;
    const char *text = cursor->at;
    char *end = cursor->at;
    while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
        end++;
    if (*end != '"')
        return NULL;
    *end = '\0';
    cursor->at = end + 1;
    return text;
}

static em_status decode_number(struct cursor *cursor, const struct field *field, void *record)
{
    if (field->type == FIELD_BOOL)
        return take(cursor, "true") ? emi_decode_number(field, 1, record, NULL) : NOT_TAKEN;
    const char *first = cursor->at;
    uint64_t number = 0;
    for (; *cursor->at >= '0' && *cursor->at <= '9' && cursor->at < first + MOST_DIGITS;
         cursor->at++)
        number = number * 10 + (uint64_t)(*cursor->at - '0');
    if (cursor->at == first || (*first == '0' && cursor->at > first + 1))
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

static em_status decode_objects(struct cursor *cursor, const struct field *field, void *record)
{
    if (!take(cursor, "["))
        return NOT_TAKEN;
    const size_t count = count_objects(cursor->at);
    char *items = emi_decode_list(field, count, record, cursor->scratch);
    if (!items)
        return EM_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && !take(cursor, ","))
            return NOT_TAKEN;
        TRY(decode_object(cursor, field->items, items + i * field->items->size));
    }
    return take(cursor, "]") ? EM_OK : NOT_TAKEN;
}

static em_status decode_value(struct cursor *cursor, const struct field *field, void *record)
{
    if (field->type == FIELD_OBJECTS)
        return decode_objects(cursor, field, record);
    if (field->type == FIELD_U32 || field->type == FIELD_U64 || field->type == FIELD_BOOL)
        return decode_number(cursor, field, record);
    const char *text = take_text(cursor);
    return text ? emi_decode_string(field, text, record, cursor->scratch, NULL) : NOT_TAKEN;
}

static em_status decode_object(struct cursor *cursor, const struct shape *shape, void *record)
{
    if (!take(cursor, "{"))
        return NOT_TAKEN;
    const char *first = cursor->at;
    for (const struct field *field = shape->fields; field < shape->fields + shape->field_count;
         field++) {
        if (take_key(cursor, field->name, cursor->at == first))
            TRY(decode_value(cursor, field, record));
        else if (field_is_required(field))
            return NOT_TAKEN;
    }
    return take(cursor, "}") ? EM_OK : NOT_TAKEN;
}

em_status emi_fast_decode(const struct shape *shape, const char *line, size_t length, void *record,
                          struct arena *scratch)
{
    struct cursor cursor = {emi_arena_text(scratch, line, length), scratch};
    if (!cursor.at)
        return EM_ERROR_MEMORY;
    const char *end = cursor.at + length;
    TRY(decode_object(&cursor, shape, record));
    return cursor.at == end ? EM_OK : NOT_TAKEN;
}
