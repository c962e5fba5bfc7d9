/* Replacing a file whole.
 *
 * The new text goes into a draft, NAME.emtmp, which is synced and renamed. The draft is also the
 * lock: one process at a time holds it. One that nobody holds was left by a kill, and the next save
 * in that folder removes it. The new file has the old one's owner and mode.
 *
 * A stream is never replaced, only added to. That is a device, a pipe, or an open file that is
 * named by its descriptor, as /dev/stdout is. */
#ifndef PORT_TARGET_H
#define PORT_TARGET_H

#include <em/base.h>
#include <limits.h>
#include <stdio.h>

/* The longest suffix that a file beside the target may have. */
#define SUFFIX_SIZE 48

struct target {
    const char *name;    /* as it was given, for messages */
    char path[PATH_MAX]; /* from the root, with links followed */
    bool is_stream;
    int descriptor; /* the stream's, if this process has it open; or -1 */
    int draft;      /* while it is locked; or -1 */
};

struct target_path {
    char text[PATH_MAX + SUFFIX_SIZE];
};

typedef em_status write_function(const void *context, FILE *file, em_error *error);

/* Finds where a name leads, and checks that it can be written. A file that this user may not
 * replace gives EM_ERROR_EXISTS. */
em_status emi_target_find(const char *name, struct target *target, em_error *error);

/* The path of the target with a suffix, which may be "". */
struct target_path emi_target_path(const struct target *target, const char *suffix);

/* Gives `visit` the whole path of each file in the target's folder, if that can be read. */
void emi_target_visit_folder(const struct target *target,
                             void (*visit)(void *context, const char *path), void *context);

/* Fails with EM_ERROR_EXISTS if the target has text that none of the shell patterns matches. They
 * end with NULL, and see the first 511 bytes. */
em_status emi_target_require_start(const struct target *target, const char *const *patterns,
                                   em_error *error);

/* Waits for the draft. It gives EM_ERROR_TIMEOUT once a holder has done nothing for 15 s. */
em_status emi_target_lock(struct target *target, em_error *error);

/* Does nothing unless it is locked. */
void emi_target_unlock(struct target *target);

/* Has `write` fill the draft, or add to the stream. */
em_status emi_target_fill(const struct target *target, write_function *write, const void *context,
                          em_error *error);

/* Makes the draft the file of this suffix, which unlocks. */
em_status emi_target_commit(struct target *target, const char *suffix, em_error *error);

/* All of these in turn, for a file that is known by the start of its text. */
em_status emi_target_replace(const char *name, const char *const *patterns, write_function *write,
                             const void *context, em_error *error);

#endif
