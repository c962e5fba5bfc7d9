/* Leaves a profile with the methods of its scope, each charged with the work that it led to in the
 * others. Every report then has the scope, with no code of its own for it. */
#ifndef EMPROF_NARROW_H
#define EMPROF_NARROW_H

#include "tools/emprof/profile.h"

/* For a profile whose snapshot and scopes have been read, and whose methods are not yet listed. */
void narrow_to_scope(struct profile *profile);

#endif
