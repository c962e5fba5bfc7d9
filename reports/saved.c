#include "reports/saved.h"

#include "port/error.h"
#include "port/thread.h"
#include "reports/check.h"
#include "reports/read.h"
#include "reports/scan.h"
#include "reports/skim.h"

#include <string.h>

#define EVENT_START "{\"event\":"

/* A method's line that could be skimmed. */
struct line {
    struct line *next; /* in its bucket */
    const char *name;
    const char *text; /* NULL unless it has counts, values or times */
    const em_method_record *record;
    struct saved_run run; /* without its times */
    uint32_t hash;
    uint32_t checksum;
    bool has_times;
};

struct saved {
    struct heap heap;
    em_snapshot *others; /* what the other lines hold */
    struct line **buckets;
    size_t bucket_count; /* a power of two */
    struct line *unsorted;
    size_t line_count;

    struct mutex lock; /* for the arena, and each line's record */
    struct arena arena;
};

static em_status offer(void *context, const char *text, size_t length, bool *is_taken,
                       em_error *error)
{
    struct saved *saved = context;
    struct skimmed found;
    *is_taken =
        length >= strlen(EVENT_START) && memcmp(text, EVENT_START, strlen(EVENT_START)) == 0;
    if (*is_taken || !emi_skim(text, length, &found))
        return EM_OK;
    struct line *line = emi_arena_take(&saved->arena, sizeof *line);
    if (!line)
        return FAIL_MEMORY(error);
    const bool is_kept = found.run.has_block_counts || found.run.has_edge_counts ||
                         found.has_sites || found.has_times;
    *line =
        (struct line){.next = saved->unsorted,
                      .name = emi_arena_text(&saved->arena, found.name.start, found.name.length),
                      .text = is_kept ? emi_arena_text(&saved->arena, text, length) : NULL,
                      .run = found.run,
                      .checksum = (uint32_t)found.checksum,
                      .has_times = found.has_times};
    if (found.step.start)
        line->run.step = emi_arena_text(&saved->arena, found.step.start, found.step.length);
    if (!line->name || (is_kept && !line->text) || (found.step.start && !line->run.step))
        return FAIL_MEMORY(error);
    line->hash = emi_name_hash((const char *const[]){line->name, NULL});
    saved->unsorted = line;
    saved->line_count++;
    *is_taken = true;
    return EM_OK;
}

static em_status sort_lines(struct saved *saved, em_error *error)
{
    saved->bucket_count = 1;
    while (saved->bucket_count < saved->line_count)
        saved->bucket_count *= 2;
    saved->buckets = emi_arena_take(&saved->arena, saved->bucket_count * sizeof(void *));
    if (!saved->buckets)
        return FAIL_MEMORY(error);
    for (struct line *line = NULL; (line = saved->unsorted);) {
        struct line **bucket = &saved->buckets[line->hash & (saved->bucket_count - 1)];
        saved->unsorted = line->next;
        line->next = *bucket;
        *bucket = line;
    }
    return EM_OK;
}

em_status emi_saved_open(const char *path, const em_allocator *allocator, struct saved **saved,
                         em_error *error)
{
    struct heap heap;
    TRY(emi_heap_init(&heap, allocator, error));
    struct saved *opened = emi_allocate(&heap, sizeof *opened);
    if (!opened)
        return FAIL_MEMORY(error);
    opened->heap = heap;
    opened->arena.heap = &opened->heap;
    emi_mutex_init(&opened->lock);
    const struct line_taker taker = {offer, opened};
    em_status status = emi_snapshot_read_rest(path, allocator, &taker, &opened->others, error);
    if (status == EM_OK)
        status = sort_lines(opened, error);
    if (status == EM_OK)
        *saved = opened;
    else
        emi_saved_close(opened);
    return status;
}

void emi_saved_close(struct saved *saved)
{
    if (!saved)
        return;
    em_snapshot_free(saved->others);
    emi_arena_free(&saved->arena);
    emi_mutex_destroy(&saved->lock);
    emi_free(&saved->heap, saved, sizeof *saved);
}

const em_snapshot *emi_saved_figures(const struct saved *saved)
{
    return saved ? saved->others : NULL;
}

/* Sets `line` or `record`. */
static em_status find(const struct saved *saved, struct saved_key key, struct line **line,
                      const em_method_record **record)
{
    em_status status = EM_ERROR_NOT_FOUND;
    const uint32_t hash = emi_name_hash(key.parts);
    for (*line = saved->buckets[hash & (saved->bucket_count - 1)]; *line; *line = (*line)->next) {
        if ((*line)->hash != hash || !emi_name_equals((*line)->name, key.parts))
            continue;
        if (!key.checksum || (*line)->checksum == key.checksum)
            return EM_OK;
        status = EM_ERROR_STALE;
    }
    for (size_t i = 0; (*record = emi_snapshot_find_parts(saved->others, key.parts, i)); i++) {
        if (!key.checksum || (*record)->checksum == key.checksum)
            return EM_OK;
        status = EM_ERROR_STALE;
    }
    return status;
}

static em_status keep(struct saved *saved, struct line *line, const em_method_record *record,
                      em_error *error)
{
    line->record = emi_shape_copy(&saved->arena, &emi_method_shape, record, 1);
    return line->record ? EM_OK : FAIL_MEMORY(error);
}

static em_status decode(struct saved *saved, struct line *line, struct arena *scratch,
                        em_error *error)
{
    const char *text = line->text;
    em_method_record record = {0};
    if (emi_scan(&emi_method_shape, text, strlen(text), &record, scratch) == EM_OK &&
        !emi_method_fault(&record))
        return keep(saved, line, &record, error);
    json_error_t syntax;
    json_t *object = json_loads(text, 0, &syntax);
    if (!object)
        return FAIL(error, EM_ERROR_FORMAT, "the profile is damaged: %s", syntax.text);
    record = (em_method_record){0};
    em_status status = emi_read_method(object, scratch, &record, error);
    if (status == EM_OK)
        status = keep(saved, line, &record, error);
    json_decref(object);
    return status;
}

static em_status record_of(struct saved *saved, struct line *line, const em_method_record **record,
                           em_error *error)
{
    struct arena scratch = {.heap = &saved->heap};
    mutex_lock(&saved->lock);
    const em_status status = line->record ? EM_OK : decode(saved, line, &scratch, error);
    *record = line->record;
    emi_arena_free(&scratch);
    mutex_unlock(&saved->lock);
    return status;
}

em_status emi_saved_record(struct saved *saved, struct saved_key key,
                           const em_method_record **record, em_error *error)
{
    struct line *line = NULL;
    TRY(find(saved, key, &line, record));
    if (!line)
        return EM_OK;
    return line->text ? record_of(saved, line, record, error) : EM_ERROR_NOT_FOUND;
}

em_status emi_saved_run(struct saved *saved, struct saved_key key, struct saved_run *run,
                        em_error *error)
{
    struct line *line = NULL;
    const em_method_record *record = NULL;
    TRY(find(saved, key, &line, &record));
    if (line && !line->has_times) {
        *run = line->run;
        return EM_OK;
    }
    if (line)
        TRY(record_of(saved, line, &record, error));
    *run = (struct saved_run){.copies = record->copies,
                              .calls = record->calls,
                              .opcodes = record->opcodes,
                              .top_backedge = record->top_backedge,
                              .step = record->step,
                              .times = record->times,
                              .time_count = record->time_count,
                              .has_block_counts = record->block_count > 0,
                              .has_edge_counts = record->edge_count > 0};
    return EM_OK;
}
