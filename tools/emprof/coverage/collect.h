/* Decides which code a coverage report is about, and says what it leaves out. */
#ifndef EMPROF_COLLECT_H
#define EMPROF_COLLECT_H

#include "tools/emprof/coverage/coverage.h"
#include "tools/emprof/export/formats.h"

/* Each also needs what those before it do. */
enum need {
    NEEDS_LINES,   /* without class files, the profile's own methods will do */
    NEEDS_CLASSES, /* the job's, or else those of the build in the current folder */
    NEEDS_ALL      /* for a threshold: whatever would be a warning about the total ends the tool */
};

/* The result has at least one line. */
struct coverage coverage_collect(const struct export_job *job, enum need need);

#endif
