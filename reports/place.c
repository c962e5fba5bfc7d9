#include "reports/place.h"

#include "port/error.h"
#include "port/file.h"
#include "port/number.h"
#include "port/process.h"
#include "reports/aside.h"
#include "reports/hash.h"
#include "reports/read.h"
#include "reports/write.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A recording's id has these in hex, with a '-' between. That of one process has the first two. */
enum id_part {
    ID_DATE,
    ID_PROCESS,
    ID_BIRTH,
    ID_PATH, /* a hash, since a copy of the file is not in use */
    ID_PARTS
};

/* What a file holds. */
struct contents {
    em_snapshot *head; /* NULL if it is missing or empty */
    bool has_run;
    bool is_ours; /* it is of the claim's recording */
    uint64_t id[ID_PARTS];
};

void emi_recording_id(uint64_t started, uint32_t process, char id[EM_RECORDING_SIZE])
{
    snprintf(id, EM_RECORDING_SIZE, "%" PRIx64 "-%" PRIx32, started, process);
}

static void parse_id(const char *text, uint64_t id[ID_PARTS])
{
    for (enum id_part part = 0; part < ID_PARTS; part++) {
        char *end = NULL;
        id[part] = text ? strtoull(text, &end, 16) : 0;
        text = end && *end == '-' ? end + 1 : NULL;
    }
}

static uint64_t date_of(const struct claim *claim)
{
    uint64_t id[ID_PARTS];
    parse_id(claim->recording, id);
    return claim->recording ? id[ID_DATE] : emi_date();
}

static uint64_t hash_path(const struct target *target)
{
    return (uint32_t)hash_more(HASH_START, target->path, strlen(target->path));
}

/* A profile that is damaged further on may still be worth something to its owner. */
static em_status inspect(const struct target *target, const char *suffix, const char *recording,
                         const em_allocator *allocator, struct contents *contents, em_error *error)
{
    const struct target_path path = emi_target_path(target, suffix);
    if (target->is_stream || !emi_file_has_content(path.text))
        return EM_OK;
    em_error cause;
    bool is_damaged = false;
    const em_status status =
        emi_snapshot_read_head(path.text, allocator, &contents->head, &is_damaged, &cause);
    if (status == EM_ERROR_MEMORY)
        return FAIL_MEMORY(error);
    if (status != EM_OK)
        return FAIL(error, EM_ERROR_EXISTS, "%s%s is left as it is: %s", target->name, suffix,
                    cause.message);
    const char *own = contents->head->recording;
    contents->has_run = is_damaged || emi_snapshot_has_run(contents->head);
    contents->is_ours = own && recording && strcmp(own, recording) == 0;
    parse_id(own, contents->id);
    return EM_OK;
}

static em_status require_free(const struct target *target, const struct contents *contents,
                              const struct claim *claim, em_error *error)
{
    const uint64_t *id = contents->id;
    if (contents->is_ours)
        return EM_OK;
    const uint32_t process = (uint32_t)id[ID_PROCESS];
    if (id[ID_BIRTH] && id[ID_PATH] == hash_path(target) && process != emi_process_id() &&
        emi_process_birth(process) == id[ID_BIRTH])
        return FAIL(error, EM_ERROR_STATE, "process %" PRIu32 " is recording to %s", process,
                    target->name);
    if (claim->is_shared && id[ID_DATE] > date_of(claim))
        return FAIL(error, EM_ERROR_STATE, "a later run has taken %s", target->name);
    return EM_OK;
}

static em_status choose(struct place *place, const struct claim *claim, struct contents *named,
                        struct contents *unfinished, em_error *error)
{
    struct contents *source = named->is_ours || claim->adds ? named
                              : unfinished->is_ours         ? unfinished
                                                            : NULL;
    TRY(require_free(&place->target, named, claim, error));
    TRY(require_free(&place->target, unfinished, claim, error));
    place->to = source == named || claim->is_finished || !named->has_run ? "" : EM_UNFINISHED;
    place->recording = claim->adds && named->head ? named->head->recording : claim->recording;
    if (unfinished->has_run && !unfinished->is_ours)
        place->displaced = larger(unfinished->id[ID_DATE], 1);
    place->spares_unfinished =
        unfinished->head && !place->displaced && unfinished->id[ID_DATE] <= date_of(claim);
    place->alone_since = claim->recording && !claim->is_shared ? date_of(claim) : 0;
    if (source && source->head) {
        place->from = source == named ? "" : EM_UNFINISHED;
        place->head = source->head;
        source->head = NULL;
    }
    return EM_OK;
}

em_status emi_place_open(struct place *place, const char *path, const struct claim *claim,
                         const em_allocator *allocator, em_error *error)
{
    struct target *target = &place->target;
    struct contents named = {0};
    struct contents unfinished = {0};
    *place = (struct place){0};
    TRY(emi_target_find(path, target, error));
    TRY(emi_target_lock(target, error));
    em_status status = inspect(target, "", claim->recording, allocator, &named, error);
    if (status == EM_OK)
        status = inspect(target, EM_UNFINISHED, claim->recording, allocator, &unfinished, error);
    if (status == EM_OK)
        status = choose(place, claim, &named, &unfinished, error);
    em_snapshot_free(unfinished.head);
    em_snapshot_free(named.head);
    return status;
}

/* Other files change only once the new one is whole, and while the lock is still held. */
em_status emi_place_write(struct place *place, const em_snapshot *snapshot, em_error *error)
{
    struct target *target = &place->target;
    const struct profile_text text = {snapshot, target->is_stream ? NULL : place->recording};
    TRY(emi_target_fill(target, emi_write_profile, &text, error));
    if (*place->to && place->displaced)
        TRY(emi_set_aside(target, place->displaced, error));
    if (!*place->to && place->spares_unfinished)
        remove(emi_target_path(target, EM_UNFINISHED).text);
    TRY(emi_target_commit(target, place->to, error));
    if (place->alone_since && snapshot->method_count > 0 && !target->is_stream)
        emi_forget_aside(target, place->alone_since);
    return EM_OK;
}

void emi_place_close(struct place *place)
{
    emi_target_unlock(&place->target);
    em_snapshot_free(place->head);
}

static em_status write_new(const em_snapshot *snapshot, const char *path, const struct claim *claim,
                           em_error *error)
{
    struct place place;
    em_status status = emi_place_open(&place, path, claim, &snapshot->heap.allocator, error);
    if (status == EM_OK)
        status = emi_place_write(&place, snapshot, error);
    emi_place_close(&place);
    return status;
}

em_status em_snapshot_write(const em_snapshot *snapshot, const char *path, em_error *error)
{
    REQUIRE(snapshot && path, error);
    return write_new(snapshot, path, &(struct claim){.is_finished = true}, error);
}

em_status em_file_check(const char *path, em_error *error)
{
    REQUIRE(path, error);
    char name[PATH_MAX];
    struct target target;
    struct contents contents = {0};
    TRY(emi_file_name(path, name, error));
    TRY(emi_target_find(name, &target, error));
    TRY(inspect(&target, "", NULL, NULL, &contents, error));
    em_snapshot_free(contents.head);
    return EM_OK;
}

/* The recording's first profile is empty, and is there to name it. */
em_status em_recording_begin(const char *path, char id[EM_RECORDING_SIZE], em_error *error)
{
    REQUIRE(path && id, error);
    struct target target;
    TRY(emi_target_find(path, &target, error));
    if (target.is_stream)
        return FAIL(error, EM_ERROR_UNSUPPORTED, "cannot record to %s: it is not a regular file",
                    path);
    const uint32_t process = emi_process_id();
    snprintf(id, EM_RECORDING_SIZE, "%" PRIx64 "-%" PRIx32 "-%" PRIx64 "-%" PRIx64, emi_date(),
             process, emi_process_birth(process), hash_path(&target));
    em_snapshot *empty = NULL;
    TRY(em_snapshot_create(NULL, &empty, error));
    const em_status status = write_new(empty, path, &(struct claim){.recording = id}, error);
    em_snapshot_free(empty);
    return status;
}

struct bytes {
    const char *text;
    size_t size;
};

static em_status write_bytes(const void *context, FILE *file, em_error *error)
{
    (void)error;
    const struct bytes *bytes = context;
    fwrite(bytes->text, 1, bytes->size, file);
    return EM_OK;
}

em_status em_file_write(const char *path, const char *const *patterns, const char *text,
                        size_t size, em_error *error)
{
    REQUIRE(path && patterns && text, error);
    return emi_target_replace(path, patterns, write_bytes, &(struct bytes){text, size}, error);
}
