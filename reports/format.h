/* What the writer and the reader of profile files agree on. docs/profile-format.md has the rest. */
#ifndef REPORTS_FORMAT_H
#define REPORTS_FORMAT_H

#include <inttypes.h>
#include <stddef.h>

#define FORMAT_NAME "emprof"
#define FORMAT_VERSION 1

#define PROOF_FORMAT "%016" PRIx64
#define LONGEST_LINE ((size_t)128 << 20)

#endif
