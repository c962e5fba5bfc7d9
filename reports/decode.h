/* From a JSON object to a record. Members that it does not know are passed over. */
#ifndef REPORTS_DECODE_H
#define REPORTS_DECODE_H

#include "reports/shape.h"

#include <jansson.h>

/* Fills a zeroed record, which then points into `object` and `scratch`. A wrong member gives
 * EM_ERROR_FORMAT, and a message with no place in it. */
em_status emi_decode(const struct shape *shape, json_t *object, void *record, struct arena *scratch,
                     em_error *error);

/* One member each, from a value that has been parsed. A record keeps a pointer to `text`. */
em_status emi_decode_number(const struct field *field, uint64_t number, void *record,
                            em_error *error);
em_status emi_decode_string(const struct field *field, const char *text, void *record,
                            struct arena *scratch, em_error *error);

/* Gives a list `length` zeroed items, and returns the first, or NULL if memory runs out. */
char *emi_decode_list(const struct field *field, size_t length, void *record,
                      struct arena *scratch);

#endif
