/* Writing a profile file. */
#include "port/error.h"
#include "port/file.h"
#include "port/number.h"
#include "reports/format.h"
#include "reports/hash.h"
#include "reports/snapshot.h"

#include <em/report.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* Here a NULL value means that memory ran out. Jansson's setters refuse one. */

/* JSON holds only Unicode, so other bytes go in hex, beside a form for people. */
static json_t *encode_text(const char *text)
{
    json_t *plain = json_string(text);
    if (plain)
        return plain;
    const size_t length = strlen(text);
    const size_t shown = em_printable(text, NULL, 0) + 1;
    char *buffer = malloc(shown + 2 * length + 1);
    if (!buffer)
        return NULL;
    em_printable(text, buffer, shown);
    for (size_t i = 0; i < length; i++)
        snprintf(buffer + shown + 2 * i, 3, "%02x", (unsigned char)text[i]);
    json_t *both = json_pack("{ssss#}", "text", buffer, "hex", buffer + shown, (int)(2 * length));
    free(buffer);
    return both;
}

static json_t *encode_number(uint64_t number)
{
    return json_integer((json_int_t)smaller(number, INT64_MAX));
}

static json_t *finish(json_t *value, bool failed)
{
    if (!failed)
        return value;
    json_decref(value);
    return NULL;
}

static json_t *encode_record(const struct shape *shape, const void *record);

static json_t *encode_objects(const struct field *field, const void *record)
{
    const struct shape *shape = field->items;
    const char *item = emi_field_pointer(field, record);
    json_t *list = json_array();
    bool failed = false;
    for (uint32_t left = emi_field_length(field, record); left > 0; left--, item += shape->size)
        failed |= json_array_append_new(list, encode_record(shape, item)) != 0;
    return finish(list, failed);
}

/* With sprintf, numbers take a third of a save. */
static char *put_digits(char *end, uint64_t number)
{
    if (number >= 10)
        end = put_digits(end, number / 10);
    *end = (char)('0' + number % 10);
    return end + 1;
}

/* "0 4 4,4 6 3" */
static json_t *encode_rows(const struct field *field, const void *record)
{
    const struct shape *shape = field->items;
    const char *item = emi_field_pointer(field, record);
    const uint32_t length = emi_field_length(field, record);
    char *text = malloc(length * shape->field_count * sizeof ",9223372036854775807");
    if (!text)
        return NULL;
    char *end = text;
    for (uint32_t row = 0; row < length; row++, item += shape->size) {
        for (size_t i = 0; i < shape->field_count; i++) {
            *end++ = i == 0 ? ',' : ' ';
            end = put_digits(end, smaller(emi_field_number(&shape->fields[i], item), INT64_MAX));
        }
    }
    json_t *rows = json_stringn_nocheck(text + 1, (size_t)(end - text - 1));
    free(text);
    return rows;
}

static bool is_left_out(const struct field *field, const void *record)
{
    if (field_is_list(field))
        return emi_field_length(field, record) == 0;
    if (field_is_text(field))
        return !emi_field_pointer(field, record);
    return field->type != FIELD_WORD && emi_field_number(field, record) == 0;
}

static json_t *encode_field(const struct field *field, const void *record)
{
    if (field_is_list(field))
        return field->type == FIELD_ROWS ? encode_rows(field, record)
                                         : encode_objects(field, record);
    if (field_is_text(field))
        return encode_text(emi_field_pointer(field, record));
    const uint64_t number = emi_field_number(field, record);
    if (field->type == FIELD_WORD)
        return json_string(field->words[number]);
    return field->type == FIELD_BOOL ? json_true() : encode_number(number);
}

/* Not json_object: PostgreSQL exports a function of that name, which would take its place. */
static json_t *new_object(void)
{
    return json_pack("{}");
}

static json_t *encode_record(const struct shape *shape, const void *record)
{
    json_t *object = new_object();
    bool failed = false;
    for (const struct field *field = shape->fields; field < shape->fields + shape->field_count;
         field++) {
        if (!is_left_out(field, record))
            failed |=
                json_object_set_new_nocheck(object, field->name, encode_field(field, record)) != 0;
    }
    return finish(object, failed);
}

static json_t *encode_stats(const em_snapshot *snapshot)
{
    json_t *stats = new_object();
    bool failed = false;
    for (size_t i = 0; i < snapshot->stat_count; i++)
        failed |= json_object_set_new(stats, snapshot->stats[i].name,
                                      encode_number(snapshot->stats[i].count)) != 0;
    json_t *notes = snapshot->note_count ? json_array() : NULL;
    for (size_t i = 0; i < snapshot->note_count; i++)
        failed |=
            json_array_append_new(notes, encode_record(&emi_note_shape, &snapshot->notes[i])) != 0;
    return json_pack("{soso*}", "stats", finish(stats, failed), "notes", notes);
}

struct writer {
    FILE *file;
    uint64_t lines;
    uint64_t hash;
    size_t length; /* of the line so far */
};

static int write_piece(const char *piece, size_t length, void *context)
{
    struct writer *writer = context;
    writer->hash = hash_more(writer->hash, piece, length);
    writer->length += length;
    fwrite_unlocked(piece, 1, length, writer->file);
    return 0;
}

/* Takes the value over. */
static em_status write_line(struct writer *writer, json_t *value, em_error *error)
{
    writer->length = 0;
    const int result = json_dump_callback(value, write_piece, writer, JSON_COMPACT);
    json_decref(value);
    fputc('\n', writer->file);
    writer->lines++;
    if (writer->length >= LONGEST_LINE)
        return FAIL(error, EM_ERROR_LIMIT, "a method's line in a profile may have 128 MiB");
    return result == 0 ? EM_OK : FAIL_MEMORY(error);
}

static em_status write_lines(const void *context, FILE *file, em_error *error)
{
    const em_snapshot *snapshot = context;
    struct writer writer = {file, 0, HASH_START};
    TRY(write_line(&writer, json_pack("{sssi}", "format", FORMAT_NAME, "version", FORMAT_VERSION),
                   error));
    TRY(write_line(&writer, encode_stats(snapshot), error));
    for (size_t i = 0; i < snapshot->method_count; i++)
        TRY(write_line(&writer, encode_record(&emi_method_shape, snapshot->methods[i].record),
                       error));
    for (size_t i = 0; i < snapshot->event_count; i++)
        TRY(write_line(&writer, encode_record(&emi_event_shape, snapshot->events[i]), error));
    char proof[17];
    snprintf(proof, sizeof proof, PROOF_FORMAT, writer.hash);
    return write_line(&writer, json_pack("{sIss}", "end", (json_int_t)writer.lines, "fnv1a", proof),
                      error);
}

em_status em_snapshot_write(const em_snapshot *snapshot, const char *path, em_error *error)
{
    REQUIRE(snapshot && path, error);
    return emi_file_replace(path, write_lines, snapshot, error);
}
