/* Builds a configuration's chains, steps and collectors from its entries. */
#ifndef CONFIG_CHAINS_H
#define CONFIG_CHAINS_H

#include "config/model.h"

em_status emi_chains_read(em_config *config, em_error *error);

#endif
