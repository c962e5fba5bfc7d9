#include "reports/save.h"

#include "port/error.h"
#include "port/file.h"
#include "reports/snapshot.h"

#include <inttypes.h>

#define NOT_SAVED "saved no counts: it was killed, or is still running"
#define STILL_RUNNING "had not ended when it last saved its counts"

struct sentence {
    char text[PATH_MAX];
};

static struct sentence about_process(const struct saver *saver, const char *standing)
{
    char pattern[128];
    snprintf(pattern, sizeof pattern, "Process %%p (start %" PRIx64 ") %s.", saver->started,
             standing);
    struct sentence sentence;
    emi_file_name(pattern, sentence.text, NULL);
    return sentence;
}

void emi_saver_init(struct saver *saver)
{
    emi_mutex_init(&saver->lock);
}

void emi_saver_destroy(struct saver *saver)
{
    em_snapshot_free(saver->share);
    emi_mutex_destroy(&saver->lock);
}

static em_status read_if_any(const struct saver *saver, const char *path, em_snapshot **file,
                             em_error *error)
{
    return emi_file_has_content(path) ? em_snapshot_read(path, saver->allocator, file, error)
                                      : em_snapshot_create(saver->allocator, file, error);
}

static em_status announce(const struct saver *saver, const char *path, em_error *error)
{
    int lock = 0;
    TRY(emi_file_lock(path, &lock, error));
    em_snapshot *file = NULL;
    em_status status = read_if_any(saver, path, &file, error);
    if (status == EM_OK)
        status =
            em_snapshot_add_note(file, EM_NOTE_GAP, about_process(saver, NOT_SAVED).text, error);
    if (status == EM_OK)
        status = em_snapshot_write(file, path, error);
    emi_file_unlock(lock);
    em_snapshot_free(file);
    return status;
}

em_status emi_saver_open(struct saver *saver, const char *out, const char *in, bool adds,
                         const em_allocator *allocator, em_error *error)
{
    saver->pattern = out;
    saver->allocator = allocator;
    saver->started = emi_clock();
    if (!out)
        return EM_OK;
    char path[PATH_MAX];
    TRY(emi_file_name(out, path, error));
    saver->mode = adds ? SAVE_ADD : in && emi_file_is_same(in, path) ? SAVE_UPDATE : SAVE_REPLACE;
    return adds ? announce(saver, path, error) : EM_OK;
}

/* What the other processes have put in the file. A damaged file must not cost this one its counts.
 */
static em_status read_others(const struct saver *saver, const char *path, em_snapshot **others,
                             em_error *error)
{
    const em_status status = read_if_any(saver, path, others, error);
    if (status == EM_ERROR_FORMAT) {
        TRY(em_snapshot_create(saver->allocator, others, error));
        return saver->mode == SAVE_UPDATE
                   ? EM_OK
                   : em_snapshot_add_note(*others, EM_NOTE_GAP,
                                          "The file was damaged, and its earlier counts are lost.",
                                          error);
    }
    TRY(status);
    emi_snapshot_remove_note(*others, about_process(saver, NOT_SAVED).text);
    if (emi_snapshot_remove_note(*others, about_process(saver, STILL_RUNNING).text) && saver->share)
        return emi_snapshot_take_out(*others, saver->share, error);
    return EM_OK;
}

/* Counts of code that has since changed are of no use to a later start. */
static em_status carry_over(em_snapshot *own, const em_snapshot *others, em_error *error)
{
    const size_t started = own->method_count;
    for (size_t i = 0; i < others->method_count; i++) {
        const em_method_record *saved = others->methods[i].record;
        if (!emi_snapshot_has_name(own, saved->name, started) || emi_snapshot_has(own, saved))
            TRY(emi_snapshot_add_method(own, saved, 1, error));
    }
    for (size_t i = 0; i < others->note_count; i++)
        TRY(em_snapshot_add_note(own, others->notes[i].kind, others->notes[i].text, error));
    return EM_OK;
}

/* Events belong to one process, so they stay only while it is alone in the file. */
static em_status add_others(em_snapshot *own, const em_snapshot *others, em_error *error)
{
    for (size_t i = 0; i < others->method_count; i++) {
        if (others->methods[i].record->copies > 0)
            own->event_count = 0;
    }
    return em_snapshot_merge(own, others, 1, error);
}

static em_status write_sum(const struct saver *saver, const char *path, em_snapshot *own,
                           em_error *error)
{
    int lock = 0;
    TRY(emi_file_lock(path, &lock, error));
    em_snapshot *others = NULL;
    em_status status = read_others(saver, path, &others, error);
    if (status == EM_OK)
        status = (saver->mode == SAVE_ADD ? add_others : carry_over)(own, others, error);
    if (status == EM_OK)
        status = em_snapshot_write(own, path, error);
    emi_file_unlock(lock);
    em_snapshot_free(others);
    return status;
}

static em_status add_for_now(struct saver *saver, const char *path, em_snapshot *own,
                             em_error *error)
{
    em_snapshot *share = NULL;
    TRY(em_snapshot_create(saver->allocator, &share, error));
    em_status status = em_snapshot_merge(share, own, 1, error);
    if (status == EM_OK)
        status = em_snapshot_add_note(own, EM_NOTE_RUNNING,
                                      about_process(saver, STILL_RUNNING).text, error);
    if (status == EM_OK)
        status = write_sum(saver, path, own, error);
    em_snapshot_free(status == EM_OK ? saver->share : share);
    if (status == EM_OK)
        saver->share = share;
    return status;
}

em_status emi_save(struct saver *saver, uint64_t turn, em_snapshot *snapshot, em_error *error)
{
    char path[PATH_MAX];
    TRY(emi_file_name(saver->pattern, path, error));
    mutex_lock(&saver->lock);
    em_status status = EM_OK;
    if (turn > saver->saved_turn) {
        status = saver->mode == SAVE_REPLACE ? em_snapshot_write(snapshot, path, error)
                 : turn == LAST_TURN         ? write_sum(saver, path, snapshot, error)
                                             : add_for_now(saver, path, snapshot, error);
        saver->saved_turn = status == EM_OK ? turn : saver->saved_turn;
    }
    mutex_unlock(&saver->lock);
    return status;
}
