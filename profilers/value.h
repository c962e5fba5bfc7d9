/* The sites of a value profile. All of these but emi_site_bytes need the store's lock. */
#ifndef PROFILERS_VALUE_H
#define PROFILERS_VALUE_H

#include "profilers/store.h"

#include <em/value.h>

size_t emi_site_bytes(const struct collector_config *config);

void emi_values_init(em_profile *profile);
void emi_values_reset(const em_profile *profile);

/* Takes the profile's slots off the lists of other loaders, before it is freed. */
void emi_values_detach(const em_profile *profile);

/* Moves the counts of this loader's values to "other", in every other loader's sites. */
void emi_values_evict(struct loader *loader);

/* Reads the site of the key at `place`. If `loaders` is not NULL, it gets the loader of each value;
 * that is NULL for a value that lasts as long as the site. */
void emi_values_read(const em_profile *profile, uint32_t place, em_values *values,
                     struct loader *loaders[EM_MAX_VALUES]);

#endif
