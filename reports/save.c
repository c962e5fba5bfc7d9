#include "reports/save.h"

#include "port/error.h"
#include "port/file.h"
#include "reports/place.h"
#include "reports/snapshot.h"

#include <inttypes.h>
#include <string.h>

#define NOT_SAVED "saved no counts: it was killed, or is still running"
#define STILL_RUNNING "had not ended when it last saved its counts"

struct sentence {
    char text[128];
};

static struct sentence about(const em_process *process, const char *standing)
{
    struct sentence sentence;
    snprintf(sentence.text, sizeof sentence.text, "Process %" PRIu32 " (start %" PRIx64 ") %s.",
             process->id, process->started, standing);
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

em_status emi_saver_open(struct saver *saver, const struct save_settings *settings,
                         const em_process *process, em_error *error)
{
    saver->settings = *settings;
    saver->process = process->id;
    emi_recording_id(process->started, process->id, saver->own_id);
    if (!settings->pattern)
        return EM_OK;
    char path[PATH_MAX];
    TRY(emi_file_name(settings->pattern, path, error));
    saver->mode = settings->adds                                               ? SAVE_ADD
                  : settings->input && emi_file_is_same(settings->input, path) ? SAVE_UPDATE
                  : settings->recording                                        ? SAVE_SHARED
                                                                               : SAVE_OWN;
    return EM_OK;
}

/* The rest need the saver's lock, unless they take it. */

static enum save_mode mode_of(const struct saver *saver)
{
    return saver->is_diverted ? SAVE_OWN : saver->mode;
}

static void follow_fork(struct saver *saver, const em_process *process)
{
    if (saver->process == process->id)
        return;
    saver->process = process->id;
    saver->is_diverted = false;
    em_snapshot_free(saver->share);
    saver->share = NULL;
}

/* A place, and the name that it was opened by. */
struct visit {
    char path[PATH_MAX];
    struct place place;
};

static em_status open_place(const struct saver *saver, bool is_finished, struct visit *visit,
                            em_error *error)
{
    const enum save_mode mode = mode_of(saver);
    const struct claim claim = {.recording = mode == SAVE_OWN      ? saver->own_id
                                             : mode == SAVE_SHARED ? saver->settings.recording
                                                                   : NULL,
                                .is_shared = mode == SAVE_SHARED,
                                .is_finished = is_finished,
                                .adds = mode == SAVE_ADD || mode == SAVE_UPDATE};
    char pattern[PATH_MAX + sizeof ".%p"];
    snprintf(pattern, sizeof pattern, "%s%s", saver->settings.pattern,
             saver->is_diverted ? ".%p" : "");
    visit->place = (struct place){.target.draft = -1};
    TRY(emi_file_name(pattern, visit->path, error));
    return emi_place_open(&visit->place, visit->path, &claim, saver->settings.allocator, error);
}

/* The counts so far of all who add to the file. */
static em_status read_sum(const struct saver *saver, const struct place *place, em_snapshot **sum,
                          em_error *error)
{
    const em_allocator *allocator = saver->settings.allocator;
    if (place->from)
        return em_snapshot_read(emi_target_path(&place->target, place->from).text, allocator, sum,
                                error);
    TRY(em_snapshot_create(allocator, sum, error));
    if (mode_of(saver) != SAVE_SHARED)
        return EM_OK;
    return em_snapshot_add_note(*sum, EM_NOTE_GAP,
                                "The file was moved or removed during the recording, with the "
                                "counts of any process that had ended.",
                                error);
}

static em_status announce(const struct saver *saver, struct place *place, const em_process *process,
                          em_error *error)
{
    em_snapshot *sum = NULL;
    em_status status = read_sum(saver, place, &sum, error);
    if (status == EM_OK)
        status = em_snapshot_add_note(sum, EM_NOTE_GAP, about(process, NOT_SAVED).text, error);
    if (status == EM_OK)
        status = emi_snapshot_add_process(sum, process, error);
    if (status == EM_OK)
        status = emi_place_write(place, sum, error);
    em_snapshot_free(sum);
    return status;
}

em_status emi_saver_announce(struct saver *saver, const em_process *process, em_error *error)
{
    if (saver->mode == SAVE_UPDATE)
        return EM_OK;
    struct visit visit;
    mutex_lock(&saver->lock);
    follow_fork(saver, process);
    em_status status = open_place(saver, false, &visit, error);
    if (status == EM_OK && !visit.place.target.is_stream)
        status = announce(saver, &visit.place, process, error);
    emi_place_close(&visit.place);
    mutex_unlock(&saver->lock);
    return status;
}

static em_status add_notes(em_snapshot *own, const em_snapshot *others, em_error *error)
{
    for (size_t i = 0; i < others->note_count; i++)
        TRY(em_snapshot_add_note(own, others->notes[i].kind, others->notes[i].text, error));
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
    return add_notes(own, others, error);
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

/* Returns whether the file holds this process's earlier share. */
static bool remove_notes(em_snapshot *file, const em_process *process)
{
    emi_snapshot_remove_note(file, about(process, NOT_SAVED).text);
    return emi_snapshot_remove_note(file, about(process, STILL_RUNNING).text);
}

static em_status add_sum(const struct saver *saver, const struct place *place, em_snapshot *own,
                         const em_process *process, em_error *error)
{
    em_snapshot *others = NULL;
    em_status status = read_sum(saver, place, &others, error);
    if (status == EM_OK && remove_notes(others, process) && saver->share)
        status = emi_snapshot_take_out(others, saver->share, error);
    if (status == EM_OK)
        status = (mode_of(saver) == SAVE_UPDATE ? carry_over : add_others)(own, others, error);
    em_snapshot_free(others);
    return status;
}

/* Then there is nothing in the file to read and add to. */
static bool is_alone(const struct saver *saver, const struct place *place,
                     const em_process *process)
{
    const em_snapshot *head = place->head;
    if (mode_of(saver) == SAVE_ADD || mode_of(saver) == SAVE_UPDATE)
        return false;
    return head ? head->process_count == 1 && emi_snapshot_find_process(head, process)
                : mode_of(saver) == SAVE_OWN;
}

/* Until the last save, `own` is kept as the share, so what others have counted goes in a copy. */
static em_status write_sum(const struct saver *saver, struct place *place, bool is_last,
                           em_snapshot *own, em_error *error)
{
    const em_process process = *own->processes[0];
    const bool has_others = !is_alone(saver, place, &process);
    em_snapshot *copy = NULL;
    em_status status = has_others && !is_last ? emi_snapshot_copy(own, &copy, error) : EM_OK;
    em_snapshot *sum = copy ? copy : own;
    if (status == EM_OK && has_others) {
        status = add_sum(saver, place, sum, &process, error);
    } else if (status == EM_OK && place->head) {
        remove_notes(place->head, &process);
        status = add_notes(sum, place->head, error);
    }
    if (status == EM_OK && !is_last)
        status =
            em_snapshot_add_note(sum, EM_NOTE_RUNNING, about(&process, STILL_RUNNING).text, error);
    if (status == EM_OK)
        status = emi_place_write(place, sum, error);
    em_snapshot_free(copy);
    return status;
}

static em_status save_once(const struct saver *saver, struct save *save, em_snapshot *own,
                           em_error *error)
{
    const bool is_last = save->turn == LAST_TURN;
    const bool has_run = emi_snapshot_has_run(own);
    const bool has_started = own->processes[0]->ending != EM_ENDING_NEVER_STARTED;
    if (!has_started && mode_of(saver) == SAVE_UPDATE && !saver->share)
        return EM_OK;
    struct visit visit;
    const struct place *place = &visit.place;
    em_status status = open_place(saver, save->is_asked && has_run, &visit, error);
    if (status == EM_OK && (save->is_asked || !place->target.is_stream))
        status = write_sum(saver, &visit.place, is_last, own, error);
    if (status == EM_OK && is_last && *place->to)
        snprintf(save->warning, sizeof save->warning, "%s, so %s is left as it was",
                 has_started ? "nothing was counted" : "the program never started", visit.path);
    emi_place_close(&visit.place);
    return status;
}

/* A lock that was not to be had may be free at the next save, if there is one. */
static bool must_divert(em_status status, const struct save *save)
{
    return status == EM_ERROR_EXISTS || status == EM_ERROR_STATE || status == EM_ERROR_FORMAT ||
           (status == EM_ERROR_TIMEOUT && save->turn == LAST_TURN);
}

/* An input that cannot be used is only a warning, so its update is one too. */
static em_status divert(struct saver *saver, struct save *save, em_snapshot *own,
                        const em_error *cause, bool *is_saved, em_error *error)
{
    char path[PATH_MAX];
    TRY(emi_file_name(saver->settings.pattern, path, error));
    saver->is_diverted = true;
    TRY(save_once(saver, save, own, error));
    *is_saved = true;
    em_error outcome;
    emi_set_error(&outcome, cause->status, "%s. This run's profile is %s.%" PRIu32, cause->message,
                  path, saver->process);
    if (saver->mode != SAVE_UPDATE && save->is_asked)
        return FAIL(error, cause->status, "%s", outcome.message);
    memcpy(save->warning, outcome.message, sizeof save->warning);
    return EM_OK;
}

static em_status save_somewhere(struct saver *saver, struct save *save, em_snapshot *own,
                                bool *is_saved, em_error *error)
{
    em_error cause;
    const em_status status = save_once(saver, save, own, &cause);
    *is_saved = status == EM_OK;
    if (must_divert(status, save) && !saver->is_diverted && emi_snapshot_has_run(own))
        return divert(saver, save, own, &cause, is_saved, error);
    return *is_saved ? EM_OK : FAIL(error, status, "%s", cause.message);
}

em_status emi_save(struct saver *saver, struct save *save, em_snapshot *snapshot, em_error *error)
{
    em_status status = EM_OK;
    bool is_saved = false;
    mutex_lock(&saver->lock);
    follow_fork(saver, snapshot->processes[0]);
    if (save->turn > saver->saved_turn)
        status = save_somewhere(saver, save, snapshot, &is_saved, error);
    if (is_saved) {
        em_snapshot *earlier = saver->share;
        saver->saved_turn = save->turn;
        saver->share = snapshot;
        snapshot = earlier;
    }
    mutex_unlock(&saver->lock);
    em_snapshot_free(snapshot);
    return status;
}

static em_status correct(const struct saver *saver, struct place *place, const em_process *process,
                         em_error *error)
{
    em_snapshot *sum = NULL;
    TRY(read_sum(saver, place, &sum, error));
    em_process *saved = emi_snapshot_find_process(sum, process);
    if (saved) {
        saved->ending = process->ending;
        saved->exit_status = process->exit_status;
    }
    const em_status status = saved ? emi_place_write(place, sum, error) : EM_OK;
    em_snapshot_free(sum);
    return status;
}

em_status emi_save_ending(struct saver *saver, const em_process *process, em_error *error)
{
    em_status status = EM_OK;
    mutex_lock(&saver->lock);
    if (saver->saved_turn == LAST_TURN && saver->process == process->id) {
        struct visit visit;
        status = open_place(saver, false, &visit, error);
        if (status == EM_OK && visit.place.from)
            status = correct(saver, &visit.place, process, error);
        emi_place_close(&visit.place);
    }
    mutex_unlock(&saver->lock);
    return status;
}
