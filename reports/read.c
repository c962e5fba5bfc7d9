/* Reading a profile file, a line at a time. Nothing is returned unless the last line proves all the
 * others. A byte-order mark, CRLF, blank lines and trailing spaces change nothing. */
#include "reports/read.h"

#include "port/error.h"
#include "port/file.h"
#include "reports/check.h"
#include "reports/decode.h"
#include "reports/fast_decode.h"
#include "reports/format.h"
#include "reports/hash.h"

#include <string.h>

#define EVENT_START "{\"event\":"

enum {
    CHUNK = 64 * 1024,
    LONGEST_FIRST_LINE = 1024
};

struct reader {
    const char *path;
    FILE *file;
    em_snapshot *snapshot;
    enum profile_part part;
    char *buffer;
    size_t capacity;
    size_t start; /* of what has not been taken */
    size_t end;
    bool is_drained;

    uint64_t number; /* of the line, blank ones counted */
    uint64_t lines;
    uint64_t hash;
    bool is_proven;
};

#define FAIL_FORMAT(error, ...) FAIL((error), EM_ERROR_FORMAT, __VA_ARGS__)

static em_status refill(struct reader *reader, em_error *error)
{
    const size_t kept = reader->end - reader->start;
    if (reader->lines == 0 && kept > LONGEST_FIRST_LINE)
        return FAIL_FORMAT(error, "this is not a profile file");
    if (kept >= LONGEST_LINE)
        return FAIL(error, EM_ERROR_LIMIT, "a line may have 128 MiB");
    char *buffer =
        emi_reserve(&reader->snapshot->heap, reader->buffer, 1, &reader->capacity, kept + CHUNK);
    if (!buffer)
        return FAIL_MEMORY(error);
    reader->buffer = memmove(buffer, buffer + reader->start, kept);
    size_t length = 0;
    TRY(emi_file_read(reader->file, reader->path, buffer + kept, reader->capacity - kept, &length,
                      error));
    reader->start = 0;
    reader->end = kept + length;
    reader->is_drained = length == 0;
    return EM_OK;
}

/* At the end of the file, `line` is NULL. */
static em_status next_line(struct reader *reader, const char **line, size_t *length,
                           em_error *error)
{
    reader->number++;
    for (;;) {
        const size_t left = reader->end - reader->start;
        *line = left ? reader->buffer + reader->start : NULL;
        const char *newline = left ? memchr(*line, '\n', left) : NULL;
        if (newline || reader->is_drained) {
            *length = newline ? (size_t)(newline - *line) : left;
            reader->start += *length + (newline != NULL);
            return EM_OK;
        }
        TRY(refill(reader, error));
    }
}

static em_status read_header(const json_t *object, em_error *error)
{
    const char *format = json_string_value(json_object_get(object, "format"));
    const json_int_t version = json_integer_value(json_object_get(object, "version"));
    if (!format || strcmp(format, FORMAT_NAME) != 0 || version < 1)
        return FAIL_FORMAT(error, "this is not a profile file");
    if (version > FORMAT_VERSION)
        return FAIL_FORMAT(error,
                           "the profile is of format version %lld, from a newer libem; this one "
                           "reads up to version %d",
                           (long long)version, FORMAT_VERSION);
    return EM_OK;
}

static em_status read_proof(struct reader *reader, const json_t *object, em_error *error)
{
    const json_int_t lines = json_integer_value(json_object_get(object, "end"));
    const char *given = json_string_value(json_object_get(object, "fnv1a"));
    char proof[17];
    snprintf(proof, sizeof proof, PROOF_FORMAT, reader->hash);
    if ((uint64_t)lines != reader->lines)
        return FAIL_FORMAT(
            error, "lines are %s: the profile had %lld before its last, and has %" PRIu64,
            (uint64_t)lines > reader->lines ? "missing" : "added", (long long)lines, reader->lines);
    if (!given || strcmp(given, proof) != 0)
        return FAIL_FORMAT(error,
                           "the profile is damaged or was edited: its checksum does not match");
    reader->is_proven = true;
    return EM_OK;
}

static em_status read_stats(em_snapshot *snapshot, json_t *stats, em_error *error)
{
    for (void *at = json_object_iter(stats); at; at = json_object_iter_next(stats, at)) {
        const json_t *value = json_object_iter_value(at);
        if (!json_is_integer(value) || json_integer_value(value) < 0)
            return FAIL_FORMAT(error, "a figure is not a count");
        TRY(em_snapshot_add_stat(snapshot, json_object_iter_key(at),
                                 (uint64_t)json_integer_value(value), error));
    }
    return EM_OK;
}

static em_status read_notes(em_snapshot *snapshot, const json_t *notes, struct arena *scratch,
                            em_error *error)
{
    if (notes && !json_is_array(notes))
        return FAIL_FORMAT(error, "the notes are not a list");
    for (size_t i = 0; i < json_array_size(notes); i++) {
        em_note note = {0};
        TRY(emi_decode(&emi_note_shape, json_array_get(notes, i), &note, scratch, error));
        TRY(em_snapshot_add_note(snapshot, note.kind, note.text, error));
    }
    return EM_OK;
}

static em_status read_origin(em_snapshot *snapshot, const json_t *object, struct arena *scratch,
                             em_error *error)
{
    const json_t *processes = json_object_get(object, "processes");
    if (processes && !json_is_array(processes))
        return FAIL_FORMAT(error, "the processes are not a list");
    for (size_t i = 0; i < json_array_size(processes); i++) {
        em_process process = {0};
        TRY(emi_decode(&emi_process_shape, json_array_get(processes, i), &process, scratch, error));
        TRY(emi_snapshot_add_process(snapshot, &process, error));
    }
    const char *id = json_string_value(json_object_get(object, "recording"));
    snapshot->recording = id ? emi_arena_text(&snapshot->arena, id, strlen(id)) : NULL;
    return id && !snapshot->recording ? FAIL_MEMORY(error) : EM_OK;
}

static em_status read_method(em_snapshot *snapshot, json_t *object, struct arena *scratch,
                             em_error *error)
{
    em_method_record record = {0};
    TRY(emi_decode(&emi_method_shape, object, &record, scratch, error));
    const char *fault = emi_method_fault(&record);
    return fault ? FAIL_FORMAT(error, "%s", fault)
                 : emi_snapshot_add_method(snapshot, &record, 1, error);
}

/* Gives EM_ERROR_FORMAT for a line that is left to the parser, which names any fault in it. */
static em_status read_method_fast(em_snapshot *snapshot, const char *line, size_t length,
                                  em_error *error)
{
    em_method_record record = {0};
    struct arena scratch = {.heap = &snapshot->heap};
    em_status status = emi_fast_decode(&emi_method_shape, line, length, &record, &scratch);
    if (status == EM_OK)
        status = emi_method_fault(&record) ? EM_ERROR_FORMAT
                                           : emi_snapshot_add_method(snapshot, &record, 1, error);
    emi_arena_free(&scratch);
    return status == EM_ERROR_MEMORY ? FAIL_MEMORY(error) : status;
}

static em_status read_event(em_snapshot *snapshot, json_t *object, struct arena *scratch,
                            em_error *error)
{
    em_event event = {0};
    TRY(emi_decode(&emi_event_shape, object, &event, scratch, error));
    const char *fault = emi_event_fault(&event);
    if (snapshot->event_count > 0 && event.time < snapshot->events[snapshot->event_count - 1]->time)
        fault = "the events are not in order of time";
    return fault ? FAIL_FORMAT(error, "%s", fault)
                 : emi_snapshot_add_event(snapshot, &event, error);
}

static em_status read_object(struct reader *reader, json_t *object, struct arena *scratch,
                             em_error *error)
{
    if (reader->lines == 0)
        return read_header(object, error);
    if (json_object_get(object, "method"))
        return read_method(reader->snapshot, object, scratch, error);
    if (json_object_get(object, "event"))
        return read_event(reader->snapshot, object, scratch, error);
    if (json_object_get(object, "stats")) {
        TRY(read_notes(reader->snapshot, json_object_get(object, "notes"), scratch, error));
        TRY(read_origin(reader->snapshot, object, scratch, error));
        return read_stats(reader->snapshot, json_object_get(object, "stats"), error);
    }
    if (json_object_get(object, "end"))
        return read_proof(reader, object, error);
    return FAIL_FORMAT(error, "the profile is damaged: this is no method, event or figure");
}

static em_status parse_line(struct reader *reader, const char *line, size_t length, em_error *error)
{
    const em_status fast = reader->lines > 0
                               ? read_method_fast(reader->snapshot, line, length, error)
                               : EM_ERROR_FORMAT;
    if (fast != EM_ERROR_FORMAT)
        return fast;
    json_error_t syntax;
    json_t *object = json_loadb(line, length, 0, &syntax);
    if (!object && reader->lines > 0)
        return reader->is_drained
                   ? FAIL_FORMAT(error, "the profile is cut short, in the middle of a line")
                   : FAIL_FORMAT(error, "the profile is damaged: %s", syntax.text);
    struct arena scratch = {.heap = &reader->snapshot->heap};
    const em_status status = read_object(reader, object, &scratch, error);
    emi_arena_free(&scratch);
    json_decref(object);
    return status;
}

static em_status read_line(struct reader *reader, const char *line, size_t length, em_error *error)
{
    if (reader->is_proven)
        return FAIL_FORMAT(
            error,
            "there is more after the profile's last line; to add profiles up, use emprof merge");
    if (reader->lines == 0 && length >= 2 &&
        (memcmp(line, "\xFF\xFE", 2) == 0 || memcmp(line, "\xFE\xFF", 2) == 0))
        return FAIL_FORMAT(error, "this file is UTF-16; a profile is UTF-8");
    /* A last line with no end may be cut short, which only the parser can tell. */
    const bool is_left_out = reader->part == READ_METHODS && reader->lines > 0 &&
                             !reader->is_drained && length >= strlen(EVENT_START) &&
                             memcmp(line, EVENT_START, strlen(EVENT_START)) == 0;
    if (!is_left_out)
        TRY(parse_line(reader, line, length, error));
    reader->hash = hash_more(reader->hash, line, length);
    reader->lines++;
    return EM_OK;
}

static em_status read_lines(struct reader *reader, em_error *error)
{
    for (;;) {
        const char *line = NULL;
        size_t length = 0;
        TRY(next_line(reader, &line, &length, error));
        if (!line)
            break;
        if (reader->number == 1 && length >= 3 && memcmp(line, "\xEF\xBB\xBF", 3) == 0) {
            line += 3;
            length -= 3;
        }
        while (length > 0 && line[length - 1] && strchr("\r \t", line[length - 1]))
            length--;
        if (length > 0)
            TRY(read_line(reader, line, length, error));
        if (reader->part == READ_HEAD && reader->snapshot->method_count > 0)
            return EM_OK;
    }
    if (reader->lines == 0)
        return FAIL_FORMAT(error, "the file is empty");
    return reader->is_proven
               ? EM_OK
               : FAIL_FORMAT(error, "the profile is cut short: its last line is missing");
}

/* Whatever it gives, the caller frees the reader's snapshot. */
static em_status read_file(struct reader *reader, const em_allocator *allocator, em_error *error)
{
    TRY(emi_file_open(reader->path, "r", &reader->file, error));
    em_status status = em_snapshot_create(allocator, &reader->snapshot, error);
    if (status == EM_OK) {
        status = read_lines(reader, error);
        emi_free(&reader->snapshot->heap, reader->buffer, reader->capacity);
    }
    fclose(reader->file);
    return status;
}

em_status emi_snapshot_read_head(const char *path, const em_allocator *allocator,
                                 em_snapshot **head, bool *is_damaged, em_error *error)
{
    struct reader reader = {.path = path, .part = READ_HEAD, .hash = HASH_START};
    const em_status status = read_file(&reader, allocator, error);
    *is_damaged = status == EM_ERROR_FORMAT && reader.lines > 0;
    if (status == EM_OK || *is_damaged) {
        *head = reader.snapshot;
        return EM_OK;
    }
    em_snapshot_free(reader.snapshot);
    return status;
}

em_status emi_snapshot_read_part(const char *path, const em_allocator *allocator,
                                 enum profile_part part, em_snapshot **snapshot, em_error *error)
{
    REQUIRE(snapshot, error);
    *snapshot = NULL;
    REQUIRE(path, error);
    struct reader reader = {.path = path, .part = part, .hash = HASH_START};
    em_error cause;
    const em_status status = read_file(&reader, allocator, &cause);
    if (status == EM_OK) {
        *snapshot = reader.snapshot;
        return EM_OK;
    }
    em_snapshot_free(reader.snapshot);
    if (status == EM_ERROR_SYSTEM)
        return FAIL(error, status, "%s", cause.message);
    return FAIL(error, status, "%s:%" PRIu64 ": %s", path, reader.number, cause.message);
}

em_status em_snapshot_read(const char *path, const em_allocator *allocator, em_snapshot **snapshot,
                           em_error *error)
{
    return emi_snapshot_read_part(path, allocator, READ_ALL, snapshot, error);
}
