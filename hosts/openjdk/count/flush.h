/* Drops the compiled code that still runs probes that have been switched off, when the EM says so.
 *
 * A flush makes HotSpot compile all hot code again, which for a large program costs more than a few
 * stale probes ever will. So the EM is told what each side costs. */
#ifndef HOSTS_OPENJDK_COUNT_FLUSH_H
#define HOSTS_OPENJDK_COUNT_FLUSH_H

#include <stdint.h>

/* The bytecode of promoted methods, which stands for what a flush would have compiled again. */
void flush_add_hot_code(int64_t bytes);

void flush_add_stale_hits(uint64_t hits);

/* For one attached thread only. */
void flush_if_due(void);

#endif
