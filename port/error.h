/* Reporting failures, and checking what the host passes in. */
#ifndef PORT_ERROR_H
#define PORT_ERROR_H

#include <em/base.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

PRINTF_LIKE(3) void emi_set_error(em_error *error, em_status status, const char *format, ...);

/* Fills `error`, which may be NULL, and is the status. */
#define FAIL(error, status, ...)                                                                   \
    (emi_set_error((error), (status), __VA_ARGS__), (em_status)(status))
#define FAIL_MEMORY(error) FAIL((error), EM_ERROR_MEMORY, "out of memory")

/* An invariant, which only a debug build checks: configure --enable-debug. */
#ifdef EM_DEBUG
#include <assert.h>
#define ASSERT(condition) assert(condition)
#else
#define ASSERT(condition) ((void)0)
#endif

/* Returns from the function if the call fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const em_status tried = (call);                                                            \
        if (tried != EM_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

/* Returns from a public function if its arguments are wrong. */
#define REQUIRE(condition, error)                                                                  \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return FAIL((error), EM_ERROR_ARGUMENT, "%s needs %s", __func__, #condition);          \
    } while (0)

/* "cannot ACTION PATH: " and the system's words for `number`, an errno value. */
void emi_set_system_error(em_error *error, int number, const char *action, const char *path);
#define FAIL_SYSTEM(error, ...)                                                                    \
    (emi_set_system_error((error), __VA_ARGS__), (em_status)EM_ERROR_SYSTEM)

/* The size of a struct up to and including a member: its last in the first release. */
#define SIZE_THROUGH(type, member)                                                                 \
    (offsetof(type, member) + sizeof(__typeof__(((type *)0)->member)))

/* Copy a struct that starts with its size from, or to, a host built against another release.
 * Members that only one side knows are zero. */
#define COPY_SIZED(to, from, type, last, error)                                                    \
    emi_copy_sized((to), sizeof(type), (from), (from)->size, SIZE_THROUGH(type, last), #type, error)
#define FILL_SIZED(to, from, type, last, error)                                                    \
    emi_copy_sized((to), (to)->size, (from), sizeof(type), SIZE_THROUGH(type, last), #type, error)

em_status emi_copy_sized(void *to, size_t to_size, const void *from, size_t from_size, size_t least,
                         const char *type, em_error *error);

#endif
