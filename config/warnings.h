/* Finds the keys of a loaded configuration that had no effect. */
#ifndef CONFIG_WARNINGS_H
#define CONFIG_WARNINGS_H

#include "config/model.h"

em_status emi_warnings_collect(em_config *config, em_error *error);

#endif
