/* Moves a StackMapTable (JVMS 4.7.4). A probe changes no types, and a trampoline stands just before
 * its target and has the same frame, so frames are repeated and never worked out. */
#ifndef HOSTS_OPENJDK_REWRITE_FRAMES_H
#define HOSTS_OPENJDK_REWRITE_FRAMES_H

#include "hosts/openjdk/rewrite/code.h"

/* False if the table is malformed. */
bool frames_write(const struct layout *layout, struct cf_cursor *in, struct buffer *out);

#endif
