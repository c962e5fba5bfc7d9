/* From a JSON object to a record. Members that it does not know are passed over. */
#ifndef REPORTS_DECODE_H
#define REPORTS_DECODE_H

#include "reports/shape.h"

#include <jansson.h>

/* Fills a zeroed record, which then points into `object` and `scratch`. A wrong member gives
 * EM_ERROR_FORMAT, and a message with no place in it. */
em_status emi_decode(const struct shape *shape, json_t *object, void *record, struct arena *scratch,
                     em_error *error);

#endif
