/* Matches class files to the code that ran, by their methods' checksums. */
#ifndef EMPROF_VERSIONS_H
#define EMPROF_VERSIONS_H

#include "tools/emprof/coverage/classes.h"

/* Sorts the classes by name, and gives each its standing. Of those of one name, each version that
 * ran counts, or else the nearest or first. So does one from each further module of a build, since
 * that has a source file of its own. */
void match_versions(struct classes *classes, const struct profile *profile);

/* A method's name in a profile, which the caller frees. */
char *full_name(const struct cf_class *cls, const struct cf_member *method);

/* The record of this name and of this very code, or NULL. */
method_ref find_record(const struct profile *profile, const char *name, const struct cf_class *cls,
                       const struct cf_member *method);

#endif
