/* The VM's share of the class library.
 *
 * Most native methods are in the JDK's own libraries, which call back into the JVM_ functions here.
 * A JNIEnv is a struct thread, and a local reference is the object's address.
 *
 * The rest are bound to C directly: those that HotSpot itself supplies, and those that are called
 * too often for JNI. Each is its method's entry point, as in class.h, so it takes int32_t for a
 * boolean, and `value` for a float or a double. */
#ifndef EMVM_NATIVES_NATIVES_H
#define EMVM_NATIVES_NATIVES_H

#include "hosts/emvm/runtime/java.h"
#include "hosts/emvm/runtime/text.h"

#include <time.h>

#define UNUSED __attribute__((unused))
#define NATIVE(result, name, ...)                                                                  \
    static result name(UNUSED struct thread *thread, UNUSED struct method *method, ##__VA_ARGS__)

/* These return int32_t for a boolean, so that they can be bound directly too. */
#define JVM_PLAIN(result, name, ...)                                                               \
    result JVM_##name(__VA_ARGS__);                                                                \
    result JVM_##name(__VA_ARGS__)
#define JVM(result, name, ...) JVM_PLAIN(result, name, UNUSED struct thread *thread, ##__VA_ARGS__)

/* The class that JNI passes to a static method. */
#define STATIC UNUSED struct object *own_class

/* clang-format off */
/* One whose right answer in emvm is nothing, 0, false or null. */
#define JVM_IGNORED(name) JVM_PLAIN(int64_t, name, void) { return 0; }
#define JVM_UNSUPPORTED(name, feature) \
    JVM(int64_t, name) { throw_unsupported(thread, feature); return 0; }
/* clang-format on */

/* A table names a class, and then its methods. A method's name may go on with the start of its
 * descriptor. A method that has bytecode can be bound too. */
struct native {
    const char *name;
    entry_point entry;
    void *function; /* that `entry` passes the call on to */
};

/* clang-format off */
#define IN(class_name) {class_name, NULL, NULL}
#define BIND(name, function) {name, (entry_point)(function), NULL}
#define IGNORE(name) BIND(name, native_zero)
/* To a JVM_ function of at most four arguments, none of them floating. It gets no STATIC. */
#define FORWARD(name, function) {name, (entry_point)native_forward, (void *)JVM_##function}
/* clang-format on */

extern const struct native array_natives[], class_natives[], loader_natives[], math_natives[],
    member_name_natives[], reference_natives[], security_natives[], system_natives[],
    thread_natives[], trace_natives[], unsafe_natives[], wait_natives[];

/* Binds the methods of a class of the boot loader. */
void natives_bind(struct class *class);

value native_zero(struct thread *thread, struct method *method);
value native_forward(struct thread *thread, struct method *method, value a, value b, value c,
                     value d);

/* Lets go of softly reachable objects. It is in reference.c. */
void references_soften(void);

/* Makes a MemberName stand for a method. It is in member_name.c. */
void member_name_set(struct thread *thread, struct object *member, struct method *method);

/* Like memmove, but no other thread sees half of an element. It is in array.c. */
void copy_elements(void *to, const void *from, size_t size);

/* Defines a class for a java.lang.ClassLoader, and returns its mirror. It is in loader.c. */
struct object *define_class_in(struct thread *thread, struct object *object, const char *name,
                               const uint8_t *bytes, int32_t size, struct object *domain);

/* The rest are in reflect.c and invoke.c. To and from a Method or a Constructor, and a Field. */
struct object *reflect_method(struct thread *thread, struct method *method);
struct object *reflect_field(struct thread *thread, struct field *field);
struct method *reflected_method(struct object *object);
struct field *reflected_field(struct object *object);

/* Whether not even reflection may change it. */
bool field_is_trusted_final(const struct field *field);

/* An object on which no constructor has run. It throws InstantiationException. */
struct object *instantiate(struct thread *thread, struct class *class);

/* As Unsafe takes it. The class of a static field has a mirror. */
static inline uintptr_t field_offset(const struct field *field)
{
    return field->address ? (uintptr_t)field->address - (uintptr_t)field->class->mirror
                          : field->offset;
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
