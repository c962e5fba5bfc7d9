/* Moves the tables of a Code attribute to the new offsets. */
#ifndef HOSTS_OPENJDK_REWRITE_TABLES_H
#define HOSTS_OPENJDK_REWRITE_TABLES_H

#include "hosts/openjdk/rewrite/code.h"

/* Writes all that follows the bytecode: handlers, frames, lines and variables. Other attributes,
 * such as the type annotations of instructions, are dropped, as HotSpot drops them. */
bool tables_write(const struct cf_class *cls, const struct layout *layout, struct buffer *out,
                  struct cf_error *error);

#endif
