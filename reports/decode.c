#include "reports/decode.h"

#include "port/error.h"

#include <em/profile.h>
#include <stdlib.h>
#include <string.h>

static em_status wrong(const struct field *field, em_error *error)
{
    return FAIL(error, EM_ERROR_FORMAT, "\"%s\" has a value that it cannot have", field->name);
}

em_status emi_decode_number(const struct field *field, uint64_t number, void *record,
                            em_error *error)
{
    if (number > (field->type == FIELD_U64 ? INT64_MAX : field->type == FIELD_U32 ? UINT32_MAX : 1))
        return wrong(field, error);
    emi_field_set_number(field, record, number);
    return EM_OK;
}

static em_status decode_number(const struct field *field, const json_t *value, void *record,
                               em_error *error)
{
    if (field->type == FIELD_BOOL ? !json_is_boolean(value) : !json_is_integer(value))
        return wrong(field, error);
    return emi_decode_number(field, json_is_true(value) ? 1 : (uint64_t)json_integer_value(value),
                             record, error);
}

static em_status decode_word(const struct field *field, const char *text, void *record,
                             em_error *error)
{
    for (uint64_t i = 0; field->words[i]; i++) {
        if (strcmp(field->words[i], text) == 0) {
            emi_field_set_number(field, record, i);
            return EM_OK;
        }
    }
    return wrong(field, error);
}

static em_status decode_hex(const struct field *field, const json_t *value, void *record,
                            struct arena *scratch, em_error *error)
{
    const char *hex = json_string_value(json_object_get(value, "hex"));
    if (!hex || strlen(hex) % 2 != 0 || hex[strspn(hex, "0123456789abcdef")])
        return wrong(field, error);
    char *text = emi_arena_take(scratch, strlen(hex) / 2 + 1);
    if (!text)
        return FAIL_MEMORY(error);
    emi_field_set_pointer(field, record, text);
    for (; *hex; hex += 2)
        *text++ = (char)strtoul((const char[]){hex[0], hex[1], '\0'}, NULL, 16);
    return EM_OK;
}

char *emi_decode_list(const struct field *field, size_t length, void *record, struct arena *scratch)
{
    char *items = emi_arena_take(scratch, length * field->items->size);
    emi_field_set_pointer(field, record, items);
    emi_field_set_length(field, record, (uint32_t)length);
    return items;
}

static em_status decode_objects(const struct field *field, const json_t *list, void *record,
                                struct arena *scratch, em_error *error)
{
    if (!json_is_array(list))
        return wrong(field, error);
    char *items = emi_decode_list(field, json_array_size(list), record, scratch);
    if (!items)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < json_array_size(list); i++)
        TRY(emi_decode(field->items, json_array_get(list, i), items + i * field->items->size,
                       scratch, error));
    return EM_OK;
}

static em_status decode_rows(const struct field *field, const char *text, void *record,
                             struct arena *scratch, em_error *error)
{
    const struct shape *shape = field->items;
    size_t length = 1;
    for (const char *at = text; *at; at++)
        length += *at == ',';
    if (length > EM_MAX_KEYS)
        return wrong(field, error);
    char *item = emi_decode_list(field, length, record, scratch);
    if (!item)
        return FAIL_MEMORY(error);
    for (; length > 0; length--, item += shape->size) {
        for (size_t i = 0; i < shape->field_count; i++) {
            char *end = NULL;
            const uint64_t number = strtoull(text, &end, 10);
            if (end == text || *end != (i + 1 < shape->field_count ? ' ' : length > 1 ? ',' : '\0'))
                return wrong(field, error);
            TRY(emi_decode_number(&shape->fields[i], number, item, error));
            text = end + 1;
        }
    }
    return EM_OK;
}

em_status emi_decode_string(const struct field *field, const char *text, void *record,
                            struct arena *scratch, em_error *error)
{
    if (field->type == FIELD_ROWS)
        return decode_rows(field, text, record, scratch, error);
    if (field->type == FIELD_WORD)
        return decode_word(field, text, record, error);
    if (!field_is_text(field))
        return wrong(field, error);
    emi_field_set_pointer(field, record, text);
    return EM_OK;
}

static em_status decode_field(const struct field *field, const json_t *value, void *record,
                              struct arena *scratch, em_error *error)
{
    if (!value && field_is_required(field))
        return FAIL(error, EM_ERROR_FORMAT, "\"%s\" is missing", field->name);
    if (!value)
        return EM_OK;
    if (json_is_string(value))
        return emi_decode_string(field, json_string_value(value), record, scratch, error);
    if (field->type == FIELD_OBJECTS)
        return decode_objects(field, value, record, scratch, error);
    if (field_is_text(field))
        return decode_hex(field, value, record, scratch, error);
    return field->type == FIELD_WORD || field->type == FIELD_ROWS
               ? wrong(field, error)
               : decode_number(field, value, record, error);
}

em_status emi_decode(const struct shape *shape, json_t *object, void *record, struct arena *scratch,
                     em_error *error)
{
    if (!json_is_object(object))
        return FAIL(error, EM_ERROR_FORMAT, "a list holds something that is not an object");
    for (const struct field *field = shape->fields; field < shape->fields + shape->field_count;
         field++)
        TRY(decode_field(field, json_object_get(object, field->name), record, scratch, error));
    return EM_OK;
}
