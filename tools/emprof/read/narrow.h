/* Leaves a profile with the methods of its scope, each charged with the work that it led to in the
 * others. Every report then has the scope, with no code of its own for it. */
#ifndef EMPROF_NARROW_H
#define EMPROF_NARROW_H

#include "tools/emprof/profile/profile.h"

/* A gap that leaves the counts of the listed methods' own blocks whole. */
#define NOTE_UNDERCHARGED                                                                          \
    "Some of the code that is not listed was not counted in full, so too little work is added "    \
    "for it."

/* For a profile whose snapshot and scopes have been read, and whose methods are not yet listed. */
void narrow_to_scope(struct profile *profile);

#endif
