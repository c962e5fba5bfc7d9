/* The formats of `emprof export`. Each writes the profile's methods, which may be just one.
 * Those for coverage are in coverage/reports.h. */
#ifndef EMPROF_FORMATS_H
#define EMPROF_FORMATS_H

#include "tools/emprof/export/source.h"

struct export_job {
    const struct profile *profile;
    struct sources *sources; /* it may have no roots */
    struct words classes;
    FILE *out;
    bool allows_skipped;
};

void export_html(const struct export_job *job);
void export_dot(const struct export_job *job);
void export_callgrind(const struct export_job *job);
void export_trace(const struct export_job *job);

#endif
