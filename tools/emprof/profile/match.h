/* Finding the method that a user means. Dots and slashes are alike, and the closest kind of fit
 * wins: "mark" means Sieve.mark even if there is a Sieve.markAll. */
#ifndef EMPROF_MATCH_H
#define EMPROF_MATCH_H

#include "tools/emprof/profile/profile.h"

/* The method's full name. If none or several fit, it lists the nearest and ends the tool. */
const char *match_method(const struct profile *profile, const char *query);

#endif
