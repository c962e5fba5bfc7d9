/* Turns a method's counts by block and edge into counts by line and branch. Both functions fill in
 * only the calls, lines and branches of their result. */
#ifndef EMPROF_MEASURE_H
#define EMPROF_MEASURE_H

#include "tools/emprof/coverage/coverage.h"
#include "tools/emprof/coverage/listing.h"

/* From the profile alone, and so with all that the compiler added. */
struct covered measure_record(method_ref record);

/* From filtered code. `lines` has each instruction's line, or 0 to leave it out. `record` has the
 * counts of this very code, or no counts at all if it never ran. */
struct covered measure_listing(struct listing *listing, const uint32_t *lines, method_ref record);

#endif
