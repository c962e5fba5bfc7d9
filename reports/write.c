/* Writing a profile file. A JVM's exit waits for it, so records go out with no tree of JSON values
 * between. Jansson writes only the texts that need escapes. */
#include "reports/write.h"

#include "port/error.h"
#include "port/number.h"
#include "reports/format.h"
#include "reports/hash.h"
#include "reports/snapshot.h"

#include <em/report.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

struct writer {
    FILE *file;
    uint64_t lines;
    uint64_t hash;
    size_t length; /* of the line so far, without what is pending */
    bool lacks_memory;
    size_t pending_length;
    char pending[1024];
};

static void emit(struct writer *writer, const char *bytes, size_t length)
{
    writer->hash = hash_more(writer->hash, bytes, length);
    writer->length += length;
    fwrite_unlocked(bytes, 1, length, writer->file);
}

static void emit_pending(struct writer *writer)
{
    emit(writer, writer->pending, writer->pending_length);
    writer->pending_length = 0;
}

static inline void put_bytes(struct writer *writer, const char *bytes, size_t length)
{
    if (length > sizeof writer->pending - writer->pending_length) {
        emit_pending(writer);
        emit(writer, bytes, length);
        return;
    }
    memcpy(writer->pending + writer->pending_length, bytes, length);
    writer->pending_length += length;
}

static inline void put(struct writer *writer, const char *text)
{
    put_bytes(writer, text, strlen(text));
}

/* With sprintf, numbers take a third of a save. */
static void put_number(struct writer *writer, uint64_t number)
{
    char digits[sizeof "9223372036854775807"];
    char *const end = digits + sizeof digits;
    char *first = end;
    for (number = smaller(number, INT64_MAX); first == end || number > 0; number /= 10)
        *--first = (char)('0' + number % 10);
    put_bytes(writer, first, (size_t)(end - first));
}

/* JSON holds only Unicode, so other bytes go in hex, beside a form for people. Returns NULL if
 * memory runs out. */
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

static int put_piece(const char *piece, size_t length, void *writer)
{
    put_bytes(writer, piece, length);
    return 0;
}

/* Takes the value over. */
static void put_value(struct writer *writer, json_t *value)
{
    writer->lacks_memory |=
        json_dump_callback(value, put_piece, writer, JSON_COMPACT | JSON_ENCODE_ANY) != 0;
    json_decref(value);
}

static void put_text(struct writer *writer, const char *text)
{
    const char *end = text;
    while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
        end++;
    if (!*end) {
        put(writer, "\"");
        put_bytes(writer, text, (size_t)(end - text));
        put(writer, "\"");
        return;
    }
    put_value(writer, encode_text(text));
}

static void put_record(struct writer *writer, const struct shape *shape, const void *record);

static void put_objects(struct writer *writer, const struct shape *shape, const char *item,
                        size_t count)
{
    put(writer, "[");
    for (size_t i = 0; i < count; i++, item += shape->size) {
        if (i > 0)
            put(writer, ",");
        put_record(writer, shape, item);
    }
    put(writer, "]");
}

/* "0 4 4,4 6 3" */
static void put_rows(struct writer *writer, const struct shape *shape, const char *item,
                     size_t count)
{
    put(writer, "\"");
    for (size_t row = 0; row < count; row++, item += shape->size) {
        for (size_t i = 0; i < shape->field_count; i++) {
            if (row > 0 || i > 0)
                put_bytes(writer, i == 0 ? "," : " ", 1);
            put_number(writer, emi_field_number(&shape->fields[i], item));
        }
    }
    put(writer, "\"");
}

static bool is_left_out(const struct field *field, const void *record)
{
    if (field_is_list(field))
        return emi_field_length(field, record) == 0;
    if (field_is_text(field))
        return !emi_field_pointer(field, record);
    return field->type != FIELD_WORD && emi_field_number(field, record) == 0;
}

static void put_field(struct writer *writer, const struct field *field, const void *record)
{
    if (field_is_list(field))
        (field->type == FIELD_ROWS ? put_rows : put_objects)(writer, field->items,
                                                             emi_field_pointer(field, record),
                                                             emi_field_length(field, record));
    else if (field_is_text(field))
        put_text(writer, emi_field_pointer(field, record));
    else if (field->type == FIELD_WORD)
        put_text(writer, field->words[emi_field_number(field, record)]);
    else if (field->type == FIELD_BOOL)
        put(writer, "true");
    else
        put_number(writer, emi_field_number(field, record));
}

static void put_record(struct writer *writer, const struct shape *shape, const void *record)
{
    put(writer, "{");
    bool is_first = true;
    for (const struct field *field = shape->fields; field < shape->fields + shape->field_count;
         field++) {
        if (is_left_out(field, record))
            continue;
        put(writer, is_first ? "\"" : ",\"");
        put(writer, field->name);
        put(writer, "\":");
        put_field(writer, field, record);
        is_first = false;
    }
    put(writer, "}");
}

static em_status end_line(struct writer *writer, em_error *error)
{
    emit_pending(writer);
    fputc('\n', writer->file);
    writer->lines++;
    if (writer->length >= LONGEST_LINE)
        return FAIL(error, EM_ERROR_LIMIT, "a method's line in a profile may have 128 MiB");
    writer->length = 0;
    return writer->lacks_memory ? FAIL_MEMORY(error) : EM_OK;
}

static void put_stats(struct writer *writer, const em_snapshot *snapshot, const char *recording)
{
    put(writer, "{\"stats\":{");
    for (size_t i = 0; i < snapshot->stat_count; i++) {
        if (i > 0)
            put(writer, ",");
        put_value(writer, json_string(snapshot->stats[i].name));
        put(writer, ":");
        put_number(writer, snapshot->stats[i].count);
    }
    put(writer, "}");
    if (snapshot->note_count > 0) {
        put(writer, ",\"notes\":");
        put_objects(writer, &emi_note_shape, (const char *)snapshot->notes, snapshot->note_count);
    }
    for (size_t i = 0; i < snapshot->process_count; i++) {
        put(writer, i ? "," : ",\"processes\":[");
        put_record(writer, &emi_process_shape, snapshot->processes[i]);
        put(writer, i + 1 < snapshot->process_count ? "" : "]");
    }
    if (recording) {
        put(writer, ",\"recording\":");
        put_text(writer, recording);
    }
    put(writer, "}");
}

static void put_proof(struct writer *writer)
{
    char proof[17];
    snprintf(proof, sizeof proof, PROOF_FORMAT, writer->hash);
    put(writer, "{\"end\":");
    put_number(writer, writer->lines);
    put(writer, ",\"fnv1a\":");
    put_text(writer, proof);
    put(writer, "}");
}

em_status emi_write_profile(const void *context, FILE *file, em_error *error)
{
    const struct profile_text *text = context;
    const em_snapshot *snapshot = text->snapshot;
    struct writer writer = {.file = file, .hash = HASH_START};
    put(&writer, "{\"format\":\"" FORMAT_NAME "\",\"version\":");
    put_number(&writer, FORMAT_VERSION);
    put(&writer, "}");
    TRY(end_line(&writer, error));
    put_stats(&writer, snapshot, text->recording);
    TRY(end_line(&writer, error));
    for (size_t i = 0; i < snapshot->method_count; i++) {
        put_record(&writer, &emi_method_shape, snapshot->methods[i].record);
        TRY(end_line(&writer, error));
    }
    for (size_t i = 0; i < snapshot->event_count; i++) {
        put_record(&writer, &emi_event_shape, snapshot->events[i]);
        TRY(end_line(&writer, error));
    }
    put_proof(&writer);
    return end_line(&writer, error);
}
