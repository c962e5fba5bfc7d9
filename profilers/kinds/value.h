/* The sites of a value profile. Reading one needs the store's lock. */
#ifndef PROFILERS_KINDS_VALUE_H
#define PROFILERS_KINDS_VALUE_H

#include "profilers/store.h"

#include <em/value.h>

/* Reads the site of the key at `place`. If `loaders` is not NULL, it gets the loader of each value;
 * that is NULL for a value that lasts as long as the site. */
void emi_values_read(const em_profile *profile, uint32_t place, em_values *values,
                     struct stored_loader *loaders[EM_MAX_VALUES]);

#endif
