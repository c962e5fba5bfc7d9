/* Reading a profile file in part. */
#ifndef REPORTS_READ_H
#define REPORTS_READ_H

#include "reports/snapshot.h"

#include <jansson.h>

/* Sees each line after the first. One that it takes is only added to the file's checksum. */
struct line_taker {
    em_status (*offer)(void *context, const char *line, size_t length, bool *is_taken,
                       em_error *error);
    void *context;
};

/* Like em_snapshot_read. `taker` may be NULL. */
em_status emi_snapshot_read_rest(const char *path, const em_allocator *allocator,
                                 const struct line_taker *taker, em_snapshot **snapshot,
                                 em_error *error);

/* Reads up to the first method. A file that starts as a profile of a known version, and then has a
 * fault, gives EM_OK and what came before that. The message does not name the file. */
em_status emi_snapshot_read_head(const char *path, const em_allocator *allocator,
                                 em_snapshot **head, bool *is_damaged, em_error *error);

/* Decodes and checks a method's line. The record points into `object` and `scratch`. */
em_status emi_read_method(json_t *object, struct arena *scratch, em_method_record *record,
                          em_error *error);

#endif
