/* The text of a profile file. */
#ifndef REPORTS_WRITE_H
#define REPORTS_WRITE_H

#include <em/snapshot.h>
#include <stdio.h>

struct profile_text {
    const em_snapshot *snapshot;
    const char *recording; /* the id of the one that adds to the file, or NULL */
};

/* A write_function, whose context is a profile_text. */
em_status emi_write_profile(const void *context, FILE *file, em_error *error);

#endif
