#include "tools/emprof/base/text.h"

#include <em/report.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

char *printable(const char *name)
{
    char small[256];
    const size_t size = em_printable(name, small, sizeof small) + 1;
    if (size <= sizeof small)
        return require_memory(strdup(small));
    char *text = allocate(size, 1);
    em_printable(name, text, size);
    return text;
}

char *formatted(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return require_memory(length < 0 ? NULL : text);
}

void put_printable(const char *name, FILE *out)
{
    char *text = printable(name);
    fputs(text, out);
    free(text);
}

void put_csv_text(const char *name, FILE *out)
{
    char *text = printable(name);
    const bool is_quoted = strpbrk(text, "\",");
    if (is_quoted)
        fputc('"', out);
    if (strspn(text + strspn(text, " "), "=+-@") > 0)
        fputc('\'', out);
    for (const char *at = text; *at; at++) {
        if (*at == '"')
            fputc('"', out);
        fputc(*at, out);
    }
    if (is_quoted)
        fputc('"', out);
    free(text);
}

json_t *json_name(const char *name)
{
    if (!name)
        return json_null();
    char *text = printable(name);
    json_t *value = require_memory(json_string(text));
    free(text);
    return value;
}

json_t *json_count(uint64_t count)
{
    return require_memory(count <= INT64_MAX ? json_integer((json_int_t)count)
                                             : json_real((double)count));
}

void append(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) != 0)
        fail("out of memory");
}

void set_member(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new_nocheck(object, key, value) != 0)
        fail("out of memory");
}

void put_json(json_t *value, FILE *out)
{
    json_dumpf(require_memory(value), out,
               JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_decref(value);
}

bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

struct name_parts split_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    const size_t class_name = dot ? (size_t)(dot - name) : 0;
    const char *slash = memrchr(name, '/', class_name);
    return (struct name_parts){slash ? (size_t)(slash - name) + 1 : 0, class_name};
}

struct figure grouped(uint64_t count)
{
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    struct figure figure = {""};
    char *end = figure.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *end++ = ',';
        *end++ = digits[i];
    }
    return figure;
}

struct figure estimated(uint64_t count, bool is_estimate)
{
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, "%s%.26s", is_estimate ? "~" : "",
             grouped(count).text);
    return figure;
}

struct figure duration(uint64_t nanoseconds)
{
    struct figure figure;
    const double time = (double)nanoseconds;
    if (time < 1e4)
        snprintf(figure.text, sizeof figure.text, "%.1f us", time / 1e3);
    else if (time < 1e6)
        snprintf(figure.text, sizeof figure.text, "%.0f us", time / 1e3);
    else if (time < 1e9)
        snprintf(figure.text, sizeof figure.text, "%.1f ms", time / 1e6);
    else
        snprintf(figure.text, sizeof figure.text, "%.2f s", time / 1e9);
    return figure;
}

const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

int column_width(uint64_t most, const char *title)
{
    const size_t digits = strlen(grouped(most).text);
    return (int)(digits > strlen(title) ? digits : strlen(title));
}
