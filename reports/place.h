/* Where a profile goes. Every profile that the library writes passes through here, under one rule:
 *
 *   A profile of a run is replaced only by a finished one.
 *   A file that is no profile, or that another recording is using, is never replaced.
 *
 * A recording is the run of one or more processes, which add their counts together. Its file names
 * it. Until it has a finished profile, it saves in NAME.unfinished if NAME has one to lose. What
 * another run has left there is set aside first. */
#ifndef REPORTS_PLACE_H
#define REPORTS_PLACE_H

#include "port/target.h"

#include <em/file.h>
#include <em/snapshot.h>

struct claim {
    const char *recording; /* its id, or NULL */
    bool is_shared;        /* the id is from em_recording_begin, which has made its file */
    bool is_finished;
    bool adds; /* to the file, whoever made it */
};

struct place {
    struct target target;
    /* Suffixes: of the file that has the counts to add to, or NULL, and of the one to write. */
    const char *from;
    const char *to;
    em_snapshot *head; /* of the first of those: its figures, notes and processes */
    const char *recording;
    uint64_t displaced;     /* the date of another run with counts in NAME.unfinished, or 0 */
    bool spares_unfinished; /* that file is of no use once NAME has been written */
    uint64_t alone_since;   /* the date of the recording, if no other process can have joined it */
};

/* The id of a recording of one process and the children that it forks. */
void emi_recording_id(uint64_t started, uint32_t process, char id[EM_RECORDING_SIZE]);

/* Locks the file and applies the rule. A file that is not ours gives EM_ERROR_EXISTS, and one that
 * another recording has gives EM_ERROR_STATE. Whatever it gives, the caller closes the place. */
em_status emi_place_open(struct place *place, const char *path, const struct claim *claim,
                         const em_allocator *allocator, em_error *error);

/* Once only. */
em_status emi_place_write(struct place *place, const em_snapshot *snapshot, em_error *error);
void emi_place_close(struct place *place);

#endif
