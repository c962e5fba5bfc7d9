/* libemlaunch.so, which `emprof record` preloads into its command. It makes up for two effects of
 * the agent that begin before any agent is loaded. Recording works without it.
 *
 * A JVM announces JAVA_TOOL_OPTIONS on standard error, which would change the command's output and
 * mislead scripts that read `java -version`. And probes make compiled frames larger, so a recursion
 * that just fits in its stack would overflow. Every other call passes through. */
#undef _FORTIFY_SOURCE /* or stdio.h would define vfprintf itself */
#include "hosts/openjdk/launch/launch.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ANNOUNCEMENT "Picked up %s: %s\n"

/* A probe makes the smallest frame of HotSpot's C1 1.8 times as large. */
enum {
    STACK_FACTOR = 2
};

union function {
    void *address;
    int (*print)(FILE *, const char *, va_list);
    int (*print_checked)(FILE *, int, const char *, va_list);
    int (*set_size)(pthread_attr_t *, size_t);
};

static union function next_named(const char *name, void *_Atomic *known)
{
    if (!*known)
        *known = dlsym(RTLD_NEXT, name);
    return (union function){*known};
}

/* Returns whether this is the announcement, which is then made with the user's own options only. */
static bool announces(FILE *out, const char *format, va_list arguments)
{
    const char *added = strcmp(format, ANNOUNCEMENT) == 0 ? getenv(ADDED_OPTIONS_VARIABLE) : NULL;
    if (!added)
        return false;
    va_list copy;
    va_copy(copy, arguments);
    const char *variable = va_arg(copy, const char *);
    const char *options = va_arg(copy, const char *);
    va_end(copy);
    const char *start = strcmp(variable, "JAVA_TOOL_OPTIONS") == 0 ? strstr(options, added) : NULL;
    if (!start)
        return false;
    const char *rest = start + strlen(added);
    if (start > options || *rest)
        fprintf(out, "Picked up %s: %.*s%s\n", variable, (int)(start - options), options,
                rest + (*rest == ' '));
    return true;
}

/* They have the C library's names for the linker only. */
int print_plain(FILE *out, const char *format, va_list arguments) __asm__("vfprintf");
int print_checked(FILE *out, int flag, const char *format,
                  va_list arguments) __asm__("__vfprintf_chk");
int set_stack_size(pthread_attr_t *attributes, size_t size) __asm__("pthread_attr_setstacksize");

int print_plain(FILE *out, const char *format, va_list arguments)
{
    static void *_Atomic next;
    return announces(out, format, arguments)
               ? 0
               : next_named("vfprintf", &next).print(out, format, arguments);
}

int print_checked(FILE *out, int flag, const char *format, va_list arguments)
{
    static void *_Atomic next;
    return announces(out, format, arguments)
               ? 0
               : next_named("__vfprintf_chk", &next).print_checked(out, flag, format, arguments);
}

/* The launcher makes the main thread, and the JVM all the others. */
static bool is_in_java(const void *address)
{
    Dl_info info;
    return dladdr(address, &info) && info.dli_fname &&
           (strstr(info.dli_fname, "/libjvm.so") || strstr(info.dli_fname, "/libjli.so"));
}

int set_stack_size(pthread_attr_t *attributes, size_t size)
{
    static void *_Atomic next;
    const size_t factor = is_in_java(__builtin_return_address(0)) ? STACK_FACTOR : 1;
    return next_named("pthread_attr_setstacksize", &next).set_size(attributes, size * factor);
}
