/* The counts of runs that have not finished, once a later run needs their file. Each is set aside
 * as NAME.unfinished.DATE, by the date of its start. So that a server that keeps crashing does not
 * fill the disk, only the eight longest runs stay. */
#ifndef REPORTS_ASIDE_H
#define REPORTS_ASIDE_H

#include "port/target.h"

/* Moves NAME.unfinished. The target is locked. */
em_status emi_set_aside(const struct target *target, uint64_t date, em_error *error);

/* For a run that has saved again since. */
void emi_forget_aside(const struct target *target, uint64_t date);

#endif
