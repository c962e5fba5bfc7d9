#include "hosts/classfile/pool.h"

#include <stdlib.h>
#include <string.h>

/* A string's text is left pointing into the file. False for an unknown tag. */
static bool read_constant(struct cf_cursor *in, struct cf_constant *constant)
{
    constant->tag = cf_take_u1(in);
    switch (constant->tag) {
    case CF_UTF8:
        constant->first = cf_take_u2(in);
        constant->text = (const char *)cf_take(in, constant->first);
        return true;
    case CF_INTEGER:
    case CF_FLOAT:
        constant->bits = cf_take_u4(in);
        return true;
    case CF_LONG:
    case CF_DOUBLE:
        constant->bits = (uint64_t)cf_take_u4(in) << 32;
        constant->bits |= cf_take_u4(in);
        return true;
    case CF_CLASS:
    case CF_STRING:
    case CF_METHOD_TYPE:
    case CF_MODULE:
    case CF_PACKAGE:
        constant->first = cf_take_u2(in);
        return true;
    case CF_METHOD_HANDLE:
        constant->first = cf_take_u1(in);
        constant->second = cf_take_u2(in);
        return true;
    case CF_FIELDREF:
    case CF_METHODREF:
    case CF_INTERFACE_METHODREF:
    case CF_NAME_AND_TYPE:
    case CF_DYNAMIC:
    case CF_INVOKE_DYNAMIC:
        constant->first = cf_take_u2(in);
        constant->second = cf_take_u2(in);
        return true;
    default:
        return false;
    }
}

static bool copy_strings(struct cf_class *cls, size_t size, struct cf_error *error)
{
    cls->strings = malloc(size + 1);
    if (!cls->strings)
        return CF_FAIL(error, "out of memory");
    char *next = cls->strings;
    for (uint32_t i = 1; i < cls->constant_count; i++) {
        struct cf_constant *constant = &cls->constants[i];
        if (constant->tag != CF_UTF8)
            continue;
        if (memchr(constant->text, 0, constant->first))
            return CF_FAIL(error, "constant %u is a string that holds a zero byte", i);
        constant->text = memcpy(next, constant->text, constant->first);
        next += constant->first;
        *next++ = 0;
    }
    return true;
}

static bool is_member(const struct cf_class *cls, uint32_t index)
{
    return cf_constant_at(cls, index, CF_FIELDREF) || cf_constant_at(cls, index, CF_METHODREF) ||
           cf_constant_at(cls, index, CF_INTERFACE_METHODREF);
}

/* Constants refer only to simpler kinds, so there can be no cycle. */
static bool link_constant(const struct cf_class *cls, struct cf_constant *constant)
{
    switch (constant->tag) {
    case CF_CLASS:
    case CF_STRING:
    case CF_METHOD_TYPE:
    case CF_MODULE:
    case CF_PACKAGE:
        constant->text = cf_text(cls, constant->first, CF_UTF8);
        return constant->text != NULL;
    case CF_FIELDREF:
    case CF_METHODREF:
    case CF_INTERFACE_METHODREF:
        return cf_constant_at(cls, constant->first, CF_CLASS) &&
               cf_constant_at(cls, constant->second, CF_NAME_AND_TYPE);
    case CF_NAME_AND_TYPE:
        return cf_constant_at(cls, constant->first, CF_UTF8) &&
               cf_constant_at(cls, constant->second, CF_UTF8);
    case CF_METHOD_HANDLE:
        return constant->first >= 1 && constant->first <= 9 && is_member(cls, constant->second);
    case CF_DYNAMIC:
    case CF_INVOKE_DYNAMIC:
        return cf_constant_at(cls, constant->second, CF_NAME_AND_TYPE) != NULL;
    default:
        return true;
    }
}

bool cf_pool_read(struct cf_cursor *in, struct cf_class *cls, struct cf_error *error)
{
    cls->constant_count = cf_take_u2(in);
    cls->constants = calloc((size_t)cls->constant_count + 1, sizeof *cls->constants);
    if (!cls->constants)
        return CF_FAIL(error, "out of memory");
    size_t string_size = 0;
    for (uint32_t i = 1; i < cls->constant_count && !in->overrun; i++) {
        struct cf_constant *constant = &cls->constants[i];
        if (!read_constant(in, constant) && !in->overrun)
            return CF_FAIL(error, "constant %u has the unknown tag %u", i, constant->tag);
        if (constant->tag == CF_UTF8)
            string_size += constant->first + 1U;
        if (constant->tag != CF_LONG && constant->tag != CF_DOUBLE)
            continue;
        if (++i == cls->constant_count)
            return CF_FAIL(error, "the last constant is a long or double, which needs two places");
    }
    if (in->overrun)
        return CF_FAIL(error, "the class file ends in its constant pool");
    if (!copy_strings(cls, string_size, error))
        return false;
    for (uint32_t i = 1; i < cls->constant_count; i++) {
        if (!link_constant(cls, &cls->constants[i]))
            return CF_FAIL(error, "constant %u refers to a missing or unfit constant", i);
    }
    return true;
}

bool cf_reference_at(const struct cf_class *cls, uint32_t index, struct cf_reference *reference)
{
    const bool has_class = is_member(cls, index);
    if (!has_class && !cf_constant_at(cls, index, CF_DYNAMIC) &&
        !cf_constant_at(cls, index, CF_INVOKE_DYNAMIC))
        return false;
    const struct cf_constant *constant = &cls->constants[index];
    const struct cf_constant *names = &cls->constants[constant->second];
    reference->class_name = has_class ? cls->constants[constant->first].text : NULL;
    reference->name = cls->constants[names->first].text;
    reference->descriptor = cls->constants[names->second].text;
    return true;
}
