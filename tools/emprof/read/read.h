/* Reads a profile file, narrows it to its scope, and ranks its methods. */
#ifndef EMPROF_READ_H
#define EMPROF_READ_H

#include "tools/emprof/profile/profile.h"

struct profile profile_read(const char *path);

/* With only the methods of `scope`, which must outlive it. Both keep to the file's own scope. */
struct profile profile_read_within(const char *path, const struct scope *scope);

#endif
