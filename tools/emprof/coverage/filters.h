/* The filters mark what a compiler adds within a method. Where a programmer could write the same
 * instructions, the lines tell them apart: added code has no line of its own. */
#ifndef EMPROF_FILTERS_H
#define EMPROF_FILTERS_H

#include "tools/emprof/coverage/listing.h"

/* `finally`, `synchronized` and `try` with resources. */
void filter_cleanups(struct listing *listing);

/* `assert`, switches on strings, exhaustive switches and patterns. */
void filter_choices(struct listing *listing);

#endif
