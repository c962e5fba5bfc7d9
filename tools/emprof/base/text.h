/* Names and numbers as text. A name from a profile reaches the output only through `printable` or
 * a function that calls it, so it is always valid UTF-8 on one line. */
#ifndef EMPROF_TEXT_H
#define EMPROF_TEXT_H

#include "tools/emprof/base/fail.h"

#include <jansson.h>
#include <stdio.h>

/* The caller frees these two. */
char *printable(const char *name);
PRINTF_LIKE(1) char *formatted(const char *format, ...);

void put_printable(const char *name, FILE *out);

/* A field that a spreadsheet takes as text. */
void put_csv_text(const char *name, FILE *out);

/* JSON's null for NULL. */
json_t *json_name(const char *name);
json_t *json_count(uint64_t count);

/* Each takes over `value`. */
void append(json_t *array, json_t *value);
void set_member(json_t *object, const char *key, json_t *value);

/* Writes a value compactly, and frees it. */
void put_json(json_t *value, FILE *out);

bool starts_with(const char *text, const char *start);

/* The lengths of "demo/" and of "demo/Sieve", in "demo/Sieve.mark([ZI)V". */
struct name_parts {
    size_t package;
    size_t class_name;
};

struct name_parts split_name(const char *name);

struct figure {
    char text[32];
};

struct figure grouped(uint64_t count);        /* 1,234,567 */
struct figure duration(uint64_t nanoseconds); /* 1.25 ms */

/* Grouped, after a '~' if it is an estimate. */
struct figure estimated(uint64_t count, bool is_estimate);

/* Of a column with this title, whose counts go up to `most`. */
int column_width(uint64_t most, const char *title);

/* The ending of a noun after this count. */
const char *plural(uint64_t count);

#endif
