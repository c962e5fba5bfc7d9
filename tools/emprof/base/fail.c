#include "tools/emprof/base/fail.h"

#include "tools/emprof/base/terminal.h"

#include <em/report.h>
#include <stdarg.h>
#include <stdlib.h>

__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list arguments)
{
    char raw[4096];
    char shown[sizeof raw];
    vsnprintf(raw, sizeof raw, format, arguments);
    em_printable(raw, shown, sizeof shown);
    progress_end();
    fprintf(stderr, "emprof: %s\n", shown);
}

void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    exit(EXIT_BAD_INPUT);
}

void fail_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    fputs("Try 'emprof --help'.\n", stderr);
    exit(EXIT_BAD_USAGE);
}

void require_ok(em_status status, const em_error *error)
{
    if (status != EM_OK)
        fail("%s", error->message);
}

void *require_memory(void *block)
{
    if (!block)
        fail("out of memory");
    return block;
}

void *allocate(size_t count, size_t size)
{
    return require_memory(calloc(count ? count : 1, size));
}

void *make_room(void *items, size_t count, size_t size)
{
    const bool is_full = (count & (count - 1)) == 0;
    return require_memory(is_full ? reallocarray(items, count ? 2 * count : 1, size) : items);
}
