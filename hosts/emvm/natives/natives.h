/* Methods of the class library that are written in C. Each is its method's entry point, as in
 * class.h, so it takes int32_t for a boolean, and `value` for a float or a double. */
#ifndef EMVM_NATIVES_NATIVES_H
#define EMVM_NATIVES_NATIVES_H

#include "hosts/emvm/java.h"
#include "hosts/emvm/text.h"

#include <time.h>

#define UNUSED __attribute__((unused))
#define NATIVE(result, name, ...)                                                                  \
    static result name(UNUSED struct thread *thread, UNUSED struct method *method, ##__VA_ARGS__)

/* A table names a class, and then its methods. A method's name may go on with the start of its
 * descriptor. A method that has bytecode can be bound too. */
struct native {
    const char *name;
    entry_point entry;
};

/* clang-format off */
#define IN(class_name) {class_name, NULL}
#define BIND(name, function) {name, (entry_point)(function)}
#define IGNORE(name) BIND(name, native_zero)
/* clang-format on */

extern const struct native array_natives[], class_natives[], io_natives[], loader_natives[],
    math_natives[], reference_natives[], reflect_natives[], system_natives[], thread_natives[],
    trace_natives[], unsafe_natives[], zlib_natives[];

/* Binds the methods of a class of the boot loader to C, and to those of its overlay. */
bool natives_bind(struct thread *thread, struct class *class);

/* Does nothing, and returns 0, false or null. */
value native_zero(struct thread *thread, struct method *method);

static inline bool check_not_null(struct thread *thread, const struct object *object)
{
    if (!object)
        throw_null_pointer(thread);
    return object != NULL;
}

/* Whether a part of an array is all within it. */
static inline bool is_within(const struct object *array, int32_t start, int32_t count)
{
    return start >= 0 && count >= 0 && count <= array->length - start;
}

static inline int64_t clock_read(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

#endif
