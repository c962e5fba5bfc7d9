#include "hosts/classfile/class.h"

#include "hosts/classfile/pool.h"

#include <stdlib.h>
#include <string.h>

#define MAGIC 0xCAFEBABE
#define SMALLEST_MEMBER 8

bool cf_next_attribute(const struct cf_class *cls, struct cf_attributes *rest,
                       struct cf_attribute *attribute)
{
    if (rest->count == 0)
        return false;
    const size_t length = cf_u4(rest->bytes + 2);
    attribute->name_index = cf_u2(rest->bytes);
    attribute->name = cls->constants[attribute->name_index].text;
    attribute->body = (struct cf_cursor){.at = rest->bytes + 6, .left = length};
    rest->bytes += 6 + length;
    rest->size -= 6 + length;
    rest->count--;
    return true;
}

bool cf_find_attribute(const struct cf_class *cls, struct cf_attributes attributes,
                       const char *name, struct cf_cursor *body)
{
    struct cf_attribute attribute;
    while (cf_next_attribute(cls, &attributes, &attribute)) {
        if (strcmp(attribute.name, name) == 0) {
            *body = attribute.body;
            return true;
        }
    }
    return false;
}

bool cf_bootstrap_at(const struct cf_class *cls, uint32_t number, struct cf_bootstrap *bootstrap)
{
    struct cf_cursor in;
    if (!cf_find_attribute(cls, cls->attributes, "BootstrapMethods", &in) ||
        number >= cf_take_u2(&in))
        return false;
    for (uint32_t i = 0; i <= number; i++) {
        bootstrap->method_handle = cf_take_u2(&in);
        bootstrap->argument_count = cf_take_u2(&in);
        bootstrap->arguments = cf_take(&in, (size_t)bootstrap->argument_count * 2);
    }
    if (in.overrun || !cf_constant_at(cls, bootstrap->method_handle, CF_METHOD_HANDLE))
        return false;
    for (size_t i = 0; i < bootstrap->argument_count; i++) {
        const uint16_t index = cf_u2(bootstrap->arguments + 2 * i);
        if (index >= cls->constant_count || cls->constants[index].tag == CF_UNUSED)
            return false;
    }
    return true;
}

/* These return what is wrong, or NULL. */

static const char *read_attributes(struct cf_cursor *in, const struct cf_class *cls,
                                   struct cf_attributes *attributes)
{
    attributes->count = cf_take_u2(in);
    attributes->bytes = in->at;
    for (uint32_t i = 0; i < attributes->count && !in->overrun; i++) {
        const uint16_t name = cf_take_u2(in);
        if (cf_take(in, cf_take_u4(in)) && !in->overrun && !cf_text(cls, name, CF_UTF8))
            return "has an attribute whose name is not a string";
    }
    attributes->size = (size_t)(in->at - attributes->bytes);
    return in->overrun ? "is cut short" : NULL;
}

static const char *read_code(struct cf_cursor in, const struct cf_class *cls, struct cf_code *code)
{
    code->max_stack = cf_take_u2(&in);
    code->max_locals = cf_take_u2(&in);
    code->length = cf_take_u4(&in);
    code->bytes = cf_take(&in, code->length);
    code->handler_count = cf_take_u2(&in);
    code->handlers = cf_take(&in, (size_t)code->handler_count * 8);
    if (read_attributes(&in, cls, &code->attributes) || in.left)
        return "has a malformed Code attribute";
    if (code->length == 0 || code->length > UINT16_MAX)
        return "has no bytecode, or more than 65,535 bytes of it";
    for (uint32_t i = 0; i < code->handler_count; i++) {
        const struct cf_handler handler = cf_handler_at(code, i);
        if (handler.start >= handler.end || handler.end > code->length ||
            handler.target >= code->length)
            return "has an exception handler outside its code";
        if (handler.catch_type && !cf_text(cls, handler.catch_type, CF_CLASS))
            return "has an exception handler whose type is not a class";
    }
    return NULL;
}

static const char *read_member(struct cf_cursor *in, const struct cf_class *cls, bool is_method,
                               struct cf_member *member)
{
    member->access = cf_take_u2(in);
    member->name = cf_text(cls, cf_take_u2(in), CF_UTF8);
    member->descriptor = cf_text(cls, cf_take_u2(in), CF_UTF8);
    const char *fault = read_attributes(in, cls, &member->attributes);
    if (fault)
        return fault;
    if (!member->name || !member->descriptor)
        return "has a name or descriptor that is not a string";
    struct cf_cursor code;
    if (is_method && cf_find_attribute(cls, member->attributes, "Code", &code))
        return read_code(code, cls, &member->code);
    return NULL;
}

static bool read_members(struct cf_cursor *in, struct cf_class *cls, bool are_methods,
                         struct cf_error *error)
{
    const char *kind = are_methods ? "method" : "field";
    const uint16_t count = cf_take_u2(in);
    if (in->overrun || count > in->left / SMALLEST_MEMBER)
        return CF_FAIL(error, "the class file ends in its %ss", kind);
    struct cf_member *members = calloc((size_t)count + 1, sizeof *members);
    *(are_methods ? &cls->methods : &cls->fields) = members;
    *(are_methods ? &cls->method_count : &cls->field_count) = count;
    if (!members)
        return CF_FAIL(error, "out of memory");
    for (uint32_t i = 0; i < count; i++) {
        const char *fault = read_member(in, cls, are_methods, &members[i]);
        if (fault && members[i].name)
            return CF_FAIL(error, "%s %.100s %s", kind, members[i].name, fault);
        if (fault)
            return CF_FAIL(error, "%s number %u %s", kind, i + 1, fault);
    }
    return true;
}

static bool read_header(struct cf_cursor *in, struct cf_class *cls, struct cf_error *error)
{
    cls->access = cf_take_u2(in);
    cls->this_class = cf_take_u2(in);
    const uint16_t super_class = cf_take_u2(in);
    cls->interface_count = cf_take_u2(in);
    const uint8_t *interfaces = cf_take(in, (size_t)cls->interface_count * 2);
    if (in->overrun)
        return CF_FAIL(error, "the class file ends after its constant pool");
    cls->name = cf_text(cls, cls->this_class, CF_CLASS);
    cls->super_name = cf_text(cls, super_class, CF_CLASS);
    if (!cls->name || (super_class && !cls->super_name))
        return CF_FAIL(error, "the class or its superclass is not a class constant");
    cls->interfaces = calloc((size_t)cls->interface_count + 1, sizeof *cls->interfaces);
    if (!cls->interfaces)
        return CF_FAIL(error, "out of memory");
    for (size_t i = 0; i < cls->interface_count; i++) {
        cls->interfaces[i] = cf_text(cls, cf_u2(interfaces + 2 * i), CF_CLASS);
        if (!cls->interfaces[i])
            return CF_FAIL(error, "interface number %zu is not a class constant", i + 1);
    }
    return true;
}

static bool read_class(struct cf_cursor *in, struct cf_class *cls, struct cf_error *error)
{
    if (cf_take_u4(in) != MAGIC)
        return CF_FAIL(error, "not a class file: it does not start with 0xCAFEBABE");
    cf_take_u2(in);
    cls->major_version = cf_take_u2(in);
    if (!cf_pool_read(in, cls, error))
        return false;
    cls->pool_end = cls->size - in->left;
    if (!read_header(in, cls, error) || !read_members(in, cls, false, error) ||
        !read_members(in, cls, true, error))
        return false;
    const char *fault = read_attributes(in, cls, &cls->attributes);
    if (fault)
        return CF_FAIL(error, "the class file %s", fault);
    if (in->left)
        return CF_FAIL(error, "%zu bytes follow the end of the class", in->left);
    struct cf_cursor source;
    if (cf_find_attribute(cls, cls->attributes, "SourceFile", &source))
        cls->source_file = cf_text(cls, cf_take_u2(&source), CF_UTF8);
    return true;
}

bool cf_class_read(const uint8_t *bytes, size_t size, struct cf_class *cls, struct cf_error *error)
{
    struct cf_cursor in = {.at = bytes, .left = size};
    *cls = (struct cf_class){.bytes = bytes, .size = size};
    if (read_class(&in, cls, error))
        return true;
    cf_class_free(cls);
    return false;
}

void cf_class_free(struct cf_class *cls)
{
    free(cls->methods);
    free(cls->fields);
    free((void *)cls->interfaces);
    free(cls->strings);
    free(cls->constants);
    *cls = (struct cf_class){0};
}
