/* A fast path from a line of a profile file to its record, with no tree of JSON values between.
 *
 * It takes only the form that our writer gives nearly every line: members in the shape's order, no
 * spaces, and text in ASCII with no escapes. It passes no verdict on any other line, which is left
 * to Jansson and emi_decode. For a line that both take, they give the same record. */
#ifndef REPORTS_FAST_DECODE_H
#define REPORTS_FAST_DECODE_H

#include "reports/shape.h"

/* Fills a zeroed record, which then points into `scratch`. Gives EM_ERROR_FORMAT for a line that it
 * does not take, and the record is then of no use. */
em_status emi_fast_decode(const struct shape *shape, const char *line, size_t length, void *record,
                          struct arena *scratch);

#endif
