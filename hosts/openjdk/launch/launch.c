/* libemlaunch.so, which `emprof run` and `record` preload into their command. It makes up for three
 * effects of the agent that begin before any agent is loaded. Every other call passes through.
 *
 * - A JVM announces JAVA_TOOL_OPTIONS on standard error, which would change the command's output
 *   and mislead scripts that read `java -version`.
 * - Probes make compiled frames larger, so a recursion that just fits in its stack would overflow.
 * - A JVM that writes a class-data archive refuses to start with a native agent. */
#undef _FORTIFY_SOURCE /* or stdio.h would define vfprintf itself */
#include "hosts/openjdk/launch/launch.h"

#include "hosts/openjdk/launch/archive.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

#define ANNOUNCEMENT "Picked up %s: %s\n"

/* A probe makes the smallest frame of HotSpot's C1 1.8 times as large. */
enum {
    STACK_FACTOR = 3
};

/* JLI_Launch, which the main function of `java` and of each of the JDK's tools calls. */
typedef int launcher(int argc, char **argv, int built_in_count, const char **built_in,
                     int path_count, const char **paths, const char *full_version,
                     const char *version, const char *program, const char *name, uint8_t is_tool,
                     uint8_t has_wildcards, uint8_t is_windowed, int32_t policy);

union function {
    void *address;
    int (*print)(FILE *, const char *, va_list);
    int (*print_checked)(FILE *, int, const char *, va_list);
    int (*set_size)(pthread_attr_t *, size_t);
    launcher *launch;
    void (*left_out)(const char *text);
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
    if (strcmp(format, ANNOUNCEMENT) != 0 || !getenv(ADDED_OPTIONS_VARIABLE))
        return false;
    va_list copy;
    va_copy(copy, arguments);
    const char *variable = va_arg(copy, const char *);
    const char *options = va_arg(copy, const char *);
    va_end(copy);
    const bool has_added = strcmp(variable, OPTIONS_VARIABLE) == 0 && find_added_options(options);
    char *own = has_added ? without_added_options(options) : NULL;
    if (!own)
        return false;
    if (*own)
        fprintf(out, ANNOUNCEMENT, variable, own);
    free(own);
    return true;
}

/* They have other libraries' names for the linker only. */
int print_plain(FILE *out, const char *format, va_list arguments) __asm__("vfprintf");
int print_checked(FILE *out, int flag, const char *format,
                  va_list arguments) __asm__("__vfprintf_chk");
int set_stack_size(pthread_attr_t *attributes, size_t size) __asm__("pthread_attr_setstacksize");
char *get_variable(const char *name) __asm__("getenv");
launcher launch_java __asm__("JLI_Launch");
const char *sanitizer_options(void) __asm__("__asan_default_options");

/* ASAN_OPTIONS says so too, for a program that has this function itself. But scripts set that. */
const char *sanitizer_options(void)
{
    return SANITIZER_OPTION;
}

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

static bool is_in(const char *library, const void *address)
{
    Dl_info info;
    return dladdr(address, &info) && info.dli_fname && strstr(info.dli_fname, library);
}

/* The launcher makes the main thread, and the JVM all the others. */
int set_stack_size(pthread_attr_t *attributes, size_t size)
{
    static void *_Atomic next;
    const void *caller = __builtin_return_address(0);
    const bool has_probes =
        getenv(PROBES_VARIABLE) && (is_in("/libjvm.so", caller) || is_in("/libjli.so", caller));
    const size_t factor = has_probes ? STACK_FACTOR : 1;
    return next_named("pthread_attr_setstacksize", &next).set_size(attributes, size * factor);
}

/* From the launcher's arguments, with @argfiles and JDK_JAVA_OPTIONS expanded. It is written before
 * the JVM's first thread starts, and stays empty in a program that creates its JVM itself. */
static struct archive_options command_line;

int launch_java(int argc, char **argv, int built_in_count, const char **built_in, int path_count,
                const char **paths, const char *full_version, const char *version,
                const char *program, const char *name, uint8_t is_tool, uint8_t has_wildcards,
                uint8_t is_windowed, int32_t policy)
{
    static void *_Atomic next;
    /* A program may have loaded the launcher's library privately. */
    if (!next_named("JLI_Launch", &next).address)
        next = dlsym(dlopen("libjli.so", RTLD_LAZY | RTLD_NOLOAD), "JLI_Launch");
    archive_read_arguments(&command_line, argv + 1, (size_t)argc - 1, is_tool);
    return next_named("JLI_Launch", &next)
        .launch(argc, argv, built_in_count, built_in, path_count, paths, full_version, version,
                program, name, is_tool, has_wildcards, is_windowed, policy);
}

/* Allocators read variables as they start, so this cannot go through dlsym, which allocates. */
static char *find_variable(const char *name)
{
    const size_t length = strlen(name);
    for (char **entry = environ; length > 0 && entry && *entry; entry++)
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
            return *entry + length + 1;
    return NULL;
}

/* What emprof adds is one option, -agentpath:LIBRARY=OPTIONS. */
static void call_agent(char *option)
{
    cut_option(option);
    char *rest = option;
    strsep(&rest, ":");
    const char *library = strsep(&rest, "=");
    void *agent = rest ? dlopen(library, RTLD_NOW) : NULL;
    const union function found = {agent ? dlsym(agent, "Agent_OnLeftOut") : NULL};
    if (found.left_out)
        found.left_out(rest);
}

/* A child does it, so that nothing of the agent is in this JVM. That has no other thread at work
 * yet. */
static void tell_agent_left_out(void)
{
    const pid_t child = fork();
    if (child == 0) {
        call_agent(find_variable(ADDED_OPTIONS_VARIABLE));
        _exit(0);
    }
    if (child > 0)
        waitpid(child, NULL, 0);
}

/* The environment stays as it is, so the children of a JVM that goes without the agent get it. */
char *get_variable(const char *name)
{
    static char *_Atomic own;
    char *value = find_variable(name);
    if (strcmp(name, OPTIONS_VARIABLE) != 0 || !find_added_options(value) ||
        !is_in("/libjvm.so", __builtin_return_address(0)))
        return value;
    const enum archive_answer answer = own ? AGENT_ALLOWED : archive_answer(&command_line);
    if (answer != AGENT_ALLOWED)
        own = without_added_options(value);
    if (answer == AGENT_EXCLUDED)
        tell_agent_left_out();
    if (!own)
        return value;
    return *own ? own : NULL;
}
