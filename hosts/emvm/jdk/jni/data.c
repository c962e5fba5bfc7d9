/* JNI's access to fields, arrays, strings and buffers. Objects never move, so native code gets an
 * array's own elements. */
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/jdk/jni/functions.h"
#include "hosts/emvm/runtime/boxes.h"
#include "hosts/emvm/runtime/loader.h"

#include <inttypes.h>
#include <stdatomic.h>

static void *place_of(jobject owner, const struct field *field)
{
    return field->address ? field->address : (char *)unwrap(owner) + field->offset;
}

static any_result get_field(ENV, jobject owner, const struct field *field)
{
    return jni_result(thread, field->type, value_load(place_of(owner, field), field->type));
}

/* The value is in the one register or the other, as in any_result. */
static void set_field(ENV, jobject owner, const struct field *field, jobject bits, double number)
{
    value stored = {.bits = (uintptr_t)bits};
    if (field->type == 'F' || field->type == 'D')
        stored.d = number;
    else if (field->type == 'L')
        stored.ref = unwrap(bits);
    else if (field->type == 'Z')
        stored.i &= 1;
    value_store(place_of(owner, field), field->type, stored);
    if (field->flags & ACC_VOLATILE)
        atomic_thread_fence(memory_order_seq_cst);
}

static jsize array_length(ENV, jarray array)
{
    return unwrap(array)->length;
}

static void *elements(ENV, jarray array, jboolean *is_copy)
{
    if (is_copy)
        *is_copy = false;
    return unwrap(array) + 1;
}

static void release_elements(void)
{
}

static void *region(struct thread *thread, struct object *array, jsize start, jsize count)
{
    if (is_within(array, start, count))
        return ELEMENTS(array, char) + ((size_t)start << array->class->element_shift);
    throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException",
              "Array region %" PRId32 "..%" PRId64 " out of bounds for length %" PRId32, start,
              (int64_t)start + count, array->length);
    return NULL;
}

static void get_region(ENV, jarray reference, jsize start, jsize count, void *to)
{
    struct object *array = unwrap(reference);
    const void *from = region(thread, array, start, count);
    if (from)
        copy_elements(to, from, (size_t)count << array->class->element_shift);
}

static void set_region(ENV, jarray reference, jsize start, jsize count, const void *from)
{
    struct object *array = unwrap(reference);
    void *to = region(thread, array, start, count);
    if (to)
        copy_elements(to, from, (size_t)count << array->class->element_shift);
}

static jobject get_element(ENV, jarray array, jsize index)
{
    struct object **element = region(thread, unwrap(array), index, 1);
    return element ? wrap(thread, *element) : NULL;
}

static void set_element(ENV, jarray reference, jsize index, jobject stored)
{
    struct object *array = unwrap(reference);
    struct object *object = unwrap(stored);
    struct object **element = region(thread, array, index, 1);
    if (element && object && !class_is_subtype(object->class, array->class->element))
        throw_array_store(thread, object->class);
    else if (element)
        *element = object;
}

static jobject new_object_array(ENV, jsize length, jclass element, jobject first)
{
    struct object *array = new_array(thread, class_array_of(class_of(unwrap(element))), length);
    for (jsize i = 0; array && first && i < length; i++)
        ELEMENTS(array, struct object *)[i] = unwrap(first);
    return wrap(thread, array);
}

/* clang-format off */
#define NEW_ARRAY(Type, letter) \
    static jobject new_##Type##_array(ENV, jsize length) \
    { \
        return wrap(thread, new_array(thread, class_array_of(class_primitive(letter)), length)); \
    }
NEW_ARRAY(Boolean, 'Z') NEW_ARRAY(Byte, 'B') NEW_ARRAY(Char, 'C') NEW_ARRAY(Short, 'S')
NEW_ARRAY(Int, 'I') NEW_ARRAY(Long, 'J') NEW_ARRAY(Float, 'F') NEW_ARRAY(Double, 'D')
    /* clang-format on */

    static jstring new_string(ENV, const jchar *units, jsize count)
{
    return wrap(thread, string_from_units(thread, units, (size_t)count));
}

static jstring new_string_of_text(ENV, const char *text)
{
    return text ? wrap(thread, string_new(thread, text)) : NULL;
}

static jsize unit_count(ENV, jstring string)
{
    return string_length(unwrap(string));
}

static jsize text_length(ENV, jstring string)
{
    char *text = string_text(unwrap(string));
    const size_t length = strlen(text);
    free(text);
    return (jsize)length;
}

static bool check_part(struct thread *thread, struct object *string, jsize start, jsize count)
{
    const bool is_valid = start >= 0 && count >= 0 && count <= string_length(string) - start;
    if (!is_valid)
        throw_wrapped(thread, "java/lang/StringIndexOutOfBoundsException", NULL);
    return is_valid;
}

static void copy_units(ENV, jstring reference, jsize start, jsize count, jchar *units)
{
    struct object *string = unwrap(reference);
    if (!check_part(thread, string, start, count))
        return;
    for (jsize i = 0; i < count; i++)
        units[i] = string_at(string, start + i);
}

static void copy_text(ENV, jstring string, jsize start, jsize count, char *text)
{
    if (check_part(thread, unwrap(string), start, count) && text)
        string_encode(unwrap(string), start, count, text);
}

static jchar *get_units(ENV, jstring string, jboolean *is_copy)
{
    const jsize count = unit_count(thread, string);
    jchar *units = allocate(((size_t)count + 1) * sizeof *units);
    copy_units(thread, string, 0, count, units);
    if (is_copy)
        *is_copy = true;
    return units;
}

static char *get_text(ENV, jstring string, jboolean *is_copy)
{
    if (is_copy)
        *is_copy = true;
    return string_text(unwrap(string));
}

static void release_copy(ENV, UNUSED jstring string, void *copy)
{
    free(copy);
}

static jobject new_buffer(ENV, void *address, jlong capacity)
{
    value arguments[] = {{0}, {.bits = (uintptr_t)address}, {0}, int_value((int32_t)capacity)};
    return wrap(thread, construct(thread, "java/nio/DirectByteBuffer", "(JI)V", arguments));
}

static struct object *direct_buffer(jobject reference)
{
    const struct class *direct = loader_find_own(vm.boot_loader, "sun/nio/ch/DirectBuffer");
    struct object *buffer = unwrap(reference);
    return buffer && direct && class_is_subtype(buffer->class, direct) ? buffer : NULL;
}

static void *buffer_address(ENV, jobject reference)
{
    struct object *buffer = direct_buffer(reference);
    return buffer ? MEMBER(buffer, "address", void *) : NULL;
}

static jlong buffer_capacity(ENV, jobject reference)
{
    struct object *buffer = direct_buffer(reference);
    return buffer ? MEMBER(buffer, "capacity", int32_t) : -1;
}

/* clang-format off */
#define ADD_FIELDS(Type) \
    table->Get##Type##Field = (void *)get_field; \
    table->GetStatic##Type##Field = (void *)get_field; \
    table->Set##Type##Field = (void *)set_field; \
    table->SetStatic##Type##Field = (void *)set_field;
#define ADD_ARRAYS(Type) \
    table->New##Type##Array = (void *)new_##Type##_array; \
    table->Get##Type##ArrayElements = (void *)elements; \
    table->Release##Type##ArrayElements = (void *)release_elements; \
    table->Get##Type##ArrayRegion = (void *)get_region; \
    table->Set##Type##ArrayRegion = (void *)set_region;

void jni_add_data(struct JNINativeInterface_ *table)
{
    PRIMITIVES(ADD_FIELDS)
    ADD_FIELDS(Object)
    PRIMITIVES(ADD_ARRAYS)
    table->GetArrayLength = (void *)array_length;
    /* clang-format on */
    table->GetPrimitiveArrayCritical = (void *)elements;
    table->ReleasePrimitiveArrayCritical = (void *)release_elements;
    table->NewObjectArray = (void *)new_object_array;
    table->GetObjectArrayElement = (void *)get_element;
    table->SetObjectArrayElement = (void *)set_element;
    table->NewString = (void *)new_string;
    table->NewStringUTF = (void *)new_string_of_text;
    table->GetStringLength = (void *)unit_count;
    table->GetStringUTFLength = (void *)text_length;
    table->GetStringRegion = (void *)copy_units;
    table->GetStringUTFRegion = (void *)copy_text;
    table->GetStringChars = (void *)get_units;
    table->GetStringCritical = (void *)get_units;
    table->GetStringUTFChars = (void *)get_text;
    table->ReleaseStringChars = (void *)release_copy;
    table->ReleaseStringCritical = (void *)release_copy;
    table->ReleaseStringUTFChars = (void *)release_copy;
    table->NewDirectByteBuffer = (void *)new_buffer;
    table->GetDirectBufferAddress = (void *)buffer_address;
    table->GetDirectBufferCapacity = (void *)buffer_capacity;
}
