/* The configuration that a command line names. */
#ifndef EMPROF_CONFIGURATION_H
#define EMPROF_CONFIGURATION_H

#include "tools/emprof/base/options.h"

#include <em/config.h>

/* With the overrides of `options`. The caller frees it. */
em_config *load_config(const char *name, const struct options *options);

/* A key's value, from an option or the file, or "". The caller frees it. */
char *setting(const em_config *config, const char *key);

#endif
