/* The reports of coverage: a command, which returns the exit status, and two formats to export. */
#ifndef EMPROF_REPORTS_H
#define EMPROF_REPORTS_H

#include "tools/emprof/export/formats.h"

int run_coverage(const struct options *options);

void export_lcov(const struct export_job *job);
void export_jacoco(const struct export_job *job);

#endif
