/* Making and copying arrays. */
#include "hosts/emvm/heap.h"
#include "hosts/emvm/natives/natives.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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
        memmove(ELEMENTS(to, char) + ((size_t)to_start << shift),
                ELEMENTS(from, char) + ((size_t)from_start << shift), (size_t)count << shift);
    } else {
        copy_with_checks(thread, ELEMENTS(from, struct object *) + from_start,
                         ELEMENTS(to, struct object *) + to_start, to->class->element, count);
    }
}

NATIVE(int32_t, get_length, struct object *array)
{
    if (!check_not_null(thread, array))
        return 0;
    if (!array->class->element)
        throw_new(thread, "java/lang/IllegalArgumentException", "Argument is not an array");
    return array->length;
}

NATIVE(struct object *, make_array, struct object *element, int32_t length)
{
    if (!check_not_null(thread, element))
        return NULL;
    if (class_of(element)->type != 'V')
        return new_array(thread, class_array_of(class_of(element)), length);
    throw_wrapped(thread, "java/lang/IllegalArgumentException", NULL);
    return NULL;
}

const struct native array_natives[] = {
    IN("java/lang/System"),        BIND("arraycopy", array_copy), IN("java/lang/reflect/Array"),
    BIND("getLength", get_length), BIND("newArray", make_array),  {0},
};
