/* Ending the tool with a message. Nothing in emprof recovers from a failure, so callers of these
 * functions never see one. */
#ifndef EMPROF_FAIL_H
#define EMPROF_FAIL_H

#include <em/base.h>

#define PRINTF_LIKE(place) __attribute__((format(printf, place, (place) + 1)))

enum {
    EXIT_BAD_INPUT = 1,
    EXIT_BAD_USAGE = 2,
    EXIT_PAST_LIMIT = 3
};

/* Each writes one line to standard error, with control characters escaped. */
PRINTF_LIKE(1) void note(const char *format, ...);
PRINTF_LIKE(1) _Noreturn void fail(const char *format, ...);
PRINTF_LIKE(1) _Noreturn void fail_usage(const char *format, ...);

void require_ok(em_status status, const em_error *error);

/* Returns `block`, unless it is the NULL of a failed allocation. */
__attribute__((returns_nonnull)) void *require_memory(void *block);

/* A zeroed array, which may be empty. */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);

/* For an array that starts as NULL and grows only so: returns it with room for item `count`. */
__attribute__((returns_nonnull)) void *make_room(void *items, size_t count, size_t size);

#endif
