/* Reading a profile file in part. */
#ifndef REPORTS_READ_H
#define REPORTS_READ_H

#include "reports/snapshot.h"

enum profile_part {
    READ_ALL,
    READ_METHODS, /* all but the events */
    READ_HEAD     /* up to the first method, so the checksum proves nothing */
};

/* Like em_snapshot_read. */
em_status emi_snapshot_read_part(const char *path, const em_allocator *allocator,
                                 enum profile_part part, em_snapshot **snapshot, em_error *error);

/* Reads up to the first method. A file that starts as a profile of a known version, and then has a
 * fault, gives EM_OK and what came before that. The message does not name the file. */
em_status emi_snapshot_read_head(const char *path, const em_allocator *allocator,
                                 em_snapshot **head, bool *is_damaged, em_error *error);

#endif
