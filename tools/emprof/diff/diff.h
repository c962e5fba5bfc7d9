/* The command `diff`. It returns the exit status. */
#ifndef EMPROF_DIFF_H
#define EMPROF_DIFF_H

#include "tools/emprof/base/options.h"

int run_diff(const struct options *options);

#endif
