/* Saving an EM's profile, again and again, in a file that it replaces or that it adds to.
 *
 * To add, a process locks the file, reads it, takes out what it put there last time, and puts in
 * its present counts. Until its last save, a note in the file says that it has not finished. That
 * note also shows that the file still holds its earlier share. */
#ifndef REPORTS_SAVE_H
#define REPORTS_SAVE_H

#include "port/thread.h"

#include <em/snapshot.h>
#include <stdatomic.h>

#define LAST_TURN UINT64_MAX

enum save_mode {
    SAVE_REPLACE,
    SAVE_ADD,   /* em.profile.add */
    SAVE_UPDATE /* the file is em.profile.in: add, but keep only this run's code and figures */
};

struct saver {
    const char *pattern; /* the file's name, with any %p */
    const em_allocator *allocator;
    enum save_mode mode;
    uint64_t started; /* tells apart two processes of one id */
    _Atomic uint64_t turns;

    struct mutex lock; /* guards the rest */
    uint64_t saved_turn;
    em_snapshot *share; /* what this process has added so far, or NULL */
};

void emi_saver_init(struct saver *saver);
void emi_saver_destroy(struct saver *saver);

/* Either path may be NULL. All three pointers must outlive the saver. */
em_status emi_saver_open(struct saver *saver, const char *out, const char *in, bool adds,
                         const em_allocator *allocator, em_error *error);

/* Taken before a snapshot, so that an older one never replaces a newer. */
static inline uint64_t emi_saver_turn(struct saver *saver)
{
    return ++saver->turns;
}

/* Does nothing if a later turn has been saved. It may add the file's counts to `snapshot`. */
em_status emi_save(struct saver *saver, uint64_t turn, em_snapshot *snapshot, em_error *error);

#endif
