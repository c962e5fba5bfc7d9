/* Saving an EM's profile, again and again, in a file that other processes may add to.
 *
 * A process locks the file, reads it, takes out what it put there last time, and puts in its
 * present counts. Until its last save, a note in the file says that it has not finished. That note
 * also shows that the file still holds its earlier share.
 *
 * If the file turns out not to be ours, the counts go to NAME.PID from then on. */
#ifndef REPORTS_SAVE_H
#define REPORTS_SAVE_H

#include "port/thread.h"

#include <em/file.h>
#include <em/origin.h>
#include <em/snapshot.h>

#define LAST_TURN UINT64_MAX

enum save_mode {
    SAVE_OWN,    /* a recording of this process and its forks */
    SAVE_SHARED, /* em.profile.recording */
    SAVE_ADD,    /* em.profile.add */
    SAVE_UPDATE  /* the file is em.profile.in: add, but keep only this run's code and figures */
};

/* The pointers outlive the saver. */
struct save_settings {
    const char *pattern; /* the file's name, with any %p; or NULL */
    const char *input;
    const char *recording;
    bool adds;
    const em_allocator *allocator;
};

struct saver {
    struct save_settings settings;
    enum save_mode mode;
    char own_id[EM_RECORDING_SIZE];
    _Atomic uint64_t turns;

    struct mutex lock; /* guards the rest */
    uint32_t process;  /* whose these are; a child of a fork starts afresh */
    uint64_t saved_turn;
    em_snapshot *share; /* what this process has added so far, or NULL */
    bool is_diverted;   /* to NAME.PID */
};

/* One save. */
struct save {
    uint64_t turn;
    bool is_asked; /* the user wants it in the file itself, finished or not */
    /* Set by the saver: something that the user should know, or "". */
    char warning[EM_MESSAGE_SIZE];
};

void emi_saver_init(struct saver *saver);
void emi_saver_destroy(struct saver *saver);

em_status emi_saver_open(struct saver *saver, const struct save_settings *settings,
                         const em_process *process, em_error *error);

/* Tells a file that others add to that this process has begun, in case it is killed. */
em_status emi_saver_announce(struct saver *saver, const em_process *process, em_error *error);

/* Taken before a snapshot, so that an older one never replaces a newer. */
static inline uint64_t emi_saver_turn(struct saver *saver)
{
    return ++saver->turns;
}

/* Does nothing if a later turn has been saved. It takes the snapshot over. */
em_status emi_save(struct saver *saver, struct save *save, em_snapshot *snapshot, em_error *error);

/* Corrects the process's ending in the file, if it has made its last save. */
em_status emi_save_ending(struct saver *saver, const em_process *process, em_error *error);

#endif
