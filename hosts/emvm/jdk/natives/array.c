/* Copying arrays, and java.lang.reflect.Array. */
#include "hosts/emvm/jdk/natives/natives.h"
#include "hosts/emvm/runtime/boxes.h"
#include "hosts/emvm/runtime/heap.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DIMENSIONS = 255
};

typedef uint64_t sixteen_bytes __attribute__((vector_size(16), aligned(1)));

/* NOLINTBEGIN(bugprone-macro-parentheses): this takes a type. */
#define MOVE(type, at)                                                                             \
    (*(volatile type *)(void *)((char *)to + (at)) =                                               \
         *(const volatile type *)(const void *)((const char *)from + (at)))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Moves the piece of this type's size, if the size leaves one after the larger pieces. */
#define MOVE_REST(type)                                                                            \
    if (size & sizeof(type))                                                                       \
    MOVE(type, size & ~(2 * sizeof(type) - 1))

void copy_elements(void *to, const void *from, size_t size)
{
    const size_t whole = size & ~(sizeof(sixteen_bytes) - 1);
    if ((uintptr_t)to - (uintptr_t)from >= size) {
        for (size_t at = 0; at < whole; at += sizeof(sixteen_bytes))
            MOVE(sixteen_bytes, at);
        MOVE_REST(uint64_t);
        MOVE_REST(uint32_t);
        MOVE_REST(uint16_t);
        MOVE_REST(uint8_t);
        return;
    }
    MOVE_REST(uint8_t);
    MOVE_REST(uint16_t);
    MOVE_REST(uint32_t);
    MOVE_REST(uint64_t);
    for (size_t at = whole; at > 0; at -= sizeof(sixteen_bytes))
        MOVE(sixteen_bytes, at - sizeof(sixteen_bytes));
}

static const char *element_name(const struct class *array)
{
    return array->element->type == 'L' ? "object array" : array->element->name;
}

__attribute__((cold)) static void throw_bad_range(struct thread *thread, const char *role,
                                                  const struct object *array, int32_t start,
                                                  int32_t count)
{
    static const char name[] = "java/lang/ArrayIndexOutOfBoundsException";
    if (count < 0)
        throw_new(thread, name, "arraycopy: length %" PRId32 " is negative", count);
    else
        throw_new(thread, name,
                  "arraycopy: %s%s index %" PRId64 " out of bounds for %s[%" PRId32 "]",
                  start < 0 ? "" : "last ", role, start < 0 ? start : (int64_t)start + count,
                  element_name(array->class), array->length);
}

__attribute__((cold)) static void throw_bad_types(struct thread *thread, const struct class *from,
                                                  const struct class *to)
{
    static const char name[] = "java/lang/ArrayStoreException";
    if (!from->element || !to->element) {
        char *dotted = dotted_name((from->element ? to : from)->name);
        throw_new(thread, name, "arraycopy: %s type %s is not an array",
                  from->element ? "destination" : "source", dotted);
        free(dotted);
    } else {
        throw_new(thread, name, "arraycopy: type mismatch: can not copy %s[] into %s[]",
                  element_name(from), element_name(to));
    }
}

static bool is_reference_array(const struct object *object)
{
    return object->class->element && object->class->element->type == 'L';
}

static void copy_with_checks(struct thread *thread, struct object **from, struct object **to,
                             const struct class *element, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        struct object *object = from[i];
        if (object && !class_is_subtype(object->class, element)) {
            throw_array_store(thread, object->class);
            return;
        }
        to[i] = object;
    }
}

NATIVE(void, array_copy, struct object *from, int32_t from_start, struct object *to,
       int32_t to_start, int32_t count)
{
    if (!check_not_null(thread, from) || !check_not_null(thread, to))
        return;
    struct class *class = from->class;
    if (class == to->class ? !class->element
                           : !is_reference_array(from) || !is_reference_array(to)) {
        throw_bad_types(thread, class, to->class);
    } else if (!is_within(from, from_start, count)) {
        throw_bad_range(thread, "source", from, from_start, count);
    } else if (!is_within(to, to_start, count)) {
        throw_bad_range(thread, "destination", to, to_start, count);
    } else if (class == to->class || class_is_subtype(class->element, to->class->element)) {
        const uint8_t shift = class->element_shift;
        char *target = ELEMENTS(to, char) + ((size_t)to_start << shift);
        const char *source = ELEMENTS(from, char) + ((size_t)from_start << shift);
        if (shift)
            copy_elements(target, source, (size_t)count << shift);
        else
            memmove(target, source, (size_t)count);
    } else {
        copy_with_checks(thread, ELEMENTS(from, struct object *) + from_start,
                         ELEMENTS(to, struct object *) + to_start, to->class->element, count);
    }
}

JVM(void, ArrayCopy, STATIC, struct object *from, int32_t from_start, struct object *to,
    int32_t to_start, int32_t count)
{
    array_copy(thread, NULL, from, from_start, to, to_start, count);
}

static bool refuse(struct thread *thread, const char *message)
{
    throw_wrapped(thread, "java/lang/IllegalArgumentException", message);
    return false;
}

static bool check_array(struct thread *thread, const struct object *array)
{
    return check_not_null(thread, array) &&
           (array->class->element || refuse(thread, "Argument is not an array"));
}

JVM(int32_t, GetArrayLength, struct object *array)
{
    return check_array(thread, array) ? array->length : 0;
}

static void *element_at(struct thread *thread, struct object *array, int32_t index)
{
    if (!check_array(thread, array))
        return NULL;
    if (is_within(array, index, 1))
        return ELEMENTS(array, char) + ((size_t)index << array->class->element_shift);
    throw_wrapped(thread, "java/lang/ArrayIndexOutOfBoundsException", NULL);
    return NULL;
}

JVM(struct object *, GetArrayElement, struct object *array, int32_t index)
{
    const void *element = element_at(thread, array, index);
    if (!element)
        return NULL;
    const char type = array->class->element->type;
    return value_box(thread, type, value_load(element, type));
}

/* A primitive type's code is as in newarray. */
JVM(uint64_t, GetPrimitiveArrayElement, struct object *array, int32_t index, int32_t code)
{
    const void *element = element_at(thread, array, index);
    if (!element)
        return 0;
    const char type = array->class->element->type;
    value number = value_load(element, type);
    if (!value_widen(type, vm.primitives[code]->type, &number))
        refuse(thread, type == 'L' ? "Argument is not an array of primitive type"
                                   : "argument type mismatch");
    return number.bits;
}

static void set_number(struct thread *thread, struct object *array, void *element, char type,
                       value number)
{
    if (value_widen(type, array->class->element->type, &number))
        value_store(element, array->class->element->type, number);
    else
        refuse(thread, "argument type mismatch");
}

JVM(void, SetPrimitiveArrayElement, struct object *array, int32_t index, uint64_t bits,
    uint8_t code)
{
    void *element = element_at(thread, array, index);
    const char type = vm.primitives[code]->type;
    if (element)
        set_number(thread, array, element, type, value_load(&bits, type));
}

JVM(void, SetArrayElement, struct object *array, int32_t index, struct object *stored)
{
    void *element = element_at(thread, array, index);
    if (!element)
        return;
    value number = {0};
    const char type = (char)(stored ? value_unbox(stored, &number) : 'L');
    if (!is_reference_array(array))
        set_number(thread, array, element, type, number);
    else if (stored && !class_is_subtype(stored->class, array->class->element))
        refuse(thread, "array element type mismatch");
    else
        *(struct object **)element = stored;
}

static struct class *array_class(struct thread *thread, struct object *element, int32_t dimensions)
{
    if (!check_not_null(thread, element))
        return NULL;
    struct class *class = class_of(element);
    if (class->type == 'V' || dimensions < 1 ||
        strspn(class->name, "[") + (size_t)dimensions > MAX_DIMENSIONS) {
        refuse(thread, NULL);
        return NULL;
    }
    for (; dimensions > 0; dimensions--)
        class = class_array_of(class);
    return class;
}

JVM(struct object *, NewArray, struct object *element, int32_t length)
{
    struct class *class = array_class(thread, element, 1);
    return class ? new_array(thread, class, length) : NULL;
}

JVM(struct object *, NewMultiArray, struct object *element, struct object *lengths)
{
    struct class *class =
        check_not_null(thread, lengths) ? array_class(thread, element, lengths->length) : NULL;
    value each[MAX_DIMENSIONS];
    for (int32_t i = 0; class && i < lengths->length; i++)
        each[i] = int_value(ELEMENTS(lengths, int32_t)[i]);
    return class ? new_multi_array(thread, class, (uint32_t)lengths->length, each) : NULL;
}

const struct native array_natives[] = {
    IN("java/lang/System"),          BIND("arraycopy", array_copy),
    IN("java/lang/reflect/Array"),   FORWARD("getLength", GetArrayLength),
    FORWARD("get", GetArrayElement), FORWARD("set", SetArrayElement),
    FORWARD("newArray", NewArray),   {0},
};
