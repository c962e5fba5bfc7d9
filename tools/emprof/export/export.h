/* The formats of `emprof export`. Each writes the profile's methods, which may be just one. */
#ifndef EMPROF_EXPORT_H
#define EMPROF_EXPORT_H

#include "tools/emprof/profile.h"

struct export_job {
    const struct profile *profile;
    const char *source_root; /* or NULL */
    FILE *out;
};

void export_html(const struct export_job *job);
void export_dot(const struct export_job *job);
void export_lcov(const struct export_job *job);
void export_callgrind(const struct export_job *job);
void export_trace(const struct export_job *job);

#endif
