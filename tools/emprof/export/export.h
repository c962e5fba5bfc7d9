/* The formats of `emprof export`. Each writes the profile's methods, which may be just one. */
#ifndef EMPROF_EXPORT_H
#define EMPROF_EXPORT_H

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
void export_lcov(const struct export_job *job);
void export_jacoco(const struct export_job *job);
void export_callgrind(const struct export_job *job);
void export_trace(const struct export_job *job);

#endif
