/* Decides when to drop the compiled code that still runs probes that have been switched off.
 *
 * A flush makes HotSpot compile all hot code again, which for a large program costs more than a few
 * stale probes ever will. So it comes once stale probes have cost about as much as it would. */
#ifndef HOSTS_OPENJDK_FLUSH_H
#define HOSTS_OPENJDK_FLUSH_H

#include <stdint.h>

/* The bytecode of promoted methods, which stands for what a flush would have compiled again. */
void flush_add_hot_code(int64_t bytes);

void flush_add_stale_hits(uint64_t hits);

/* For one attached thread only. */
void flush_if_due(void);

#endif
