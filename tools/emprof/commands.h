/* The commands that have no folder of their own. Each returns the exit status, or ends the tool
 * through base/fail.h. */
#ifndef EMPROF_COMMANDS_H
#define EMPROF_COMMANDS_H

#include "tools/emprof/base/options.h"

int run_run(const struct options *options);
int run_record(const struct options *options);
int run_check(const struct options *options);
int run_top(const struct options *options);
int run_stats(const struct options *options);
int run_origin(const struct options *options);
int run_blocks(const struct options *options);
int run_traces(const struct options *options);
int run_events(const struct options *options);
int run_why(const struct options *options);
int run_merge(const struct options *options);
int run_subtract(const struct options *options);
int run_callers(const struct options *options);
int run_export(const struct options *options);

#endif
