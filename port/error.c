#include "port/error.h"

#include <apr_errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* No public struct comes near this, so a larger size is an uninitialised one. */
enum {
    LARGEST_STRUCT = 4096
};

const char *em_version(void)
{
    return PACKAGE_VERSION;
}

const char *em_status_name(em_status status)
{
    static const char *const names[] = {
        [EM_OK] = "ok",
        [EM_ERROR_ARGUMENT] = "bad argument",
        [EM_ERROR_MEMORY] = "out of memory",
        [EM_ERROR_NOT_FOUND] = "not found",
        [EM_ERROR_EXISTS] = "already there",
        [EM_ERROR_STATE] = "not possible now",
        [EM_ERROR_LIMIT] = "past a limit",
        [EM_ERROR_CONFIG] = "bad configuration",
        [EM_ERROR_FORMAT] = "bad profile file",
        [EM_ERROR_SYSTEM] = "system error",
        [EM_ERROR_TIMEOUT] = "timed out",
        [EM_ERROR_STALE] = "stale",
        [EM_ERROR_UNSUPPORTED] = "not supported",
        [EM_ERROR_COMPILE] = "compile failed",
    };
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "unknown status";
}

void emi_set_error(em_error *error, em_status status, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void emi_set_system_error(em_error *error, int number, const char *action, const char *path)
{
    char cause[128];
    apr_strerror(APR_FROM_OS_ERROR(number), cause, sizeof cause);
    emi_set_error(error, EM_ERROR_SYSTEM, "cannot %s %s: %s", action, path, cause);
}

em_status emi_copy_sized(void *to, size_t to_size, const void *from, size_t from_size, size_t least,
                         const char *type, em_error *error)
{
    const size_t shared = to_size < from_size ? to_size : from_size;
    if (shared < least || to_size > LARGEST_STRUCT || from_size > LARGEST_STRUCT)
        return FAIL(error, EM_ERROR_ARGUMENT, "set the size of an %s to its sizeof", type);
    memcpy(to, from, shared);
    memset((char *)to + shared, 0, to_size - shared);
    memcpy(to, &to_size, sizeof to_size);
    return EM_OK;
}
