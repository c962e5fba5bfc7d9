#include "hosts/classfile/calls.h"

#include "hosts/classfile/opcodes.h"

#include <stdlib.h>
#include <string.h>

/* The list is made twice: with no block, to measure it, and then to fill it. */
struct maker {
    const struct cf_class *cls;
    struct cf_calls *list;
    char *text;
    size_t text_size;
    uint32_t count;
};

static const char *put(struct maker *maker, const char *text, size_t length)
{
    char *start = maker->list ? memcpy(maker->text + maker->text_size, text, length) : NULL;
    maker->text_size += length;
    return start;
}

static const char *put_method(struct maker *maker, const struct cf_reference *method,
                              size_t class_length)
{
    const char *start = put(maker, method->class_name, class_length);
    put(maker, ".", 1);
    put(maker, method->name, strlen(method->name));
    put(maker, method->descriptor, strlen(method->descriptor) + 1);
    return start;
}

static void add(struct maker *maker, struct cf_call call, const struct cf_reference *callee)
{
    call.callee = put_method(maker, callee, strlen(callee->class_name));
    if (maker->list)
        maker->list->calls[maker->count] = call;
    maker->count++;
}

static bool method_at(const struct cf_class *cls, uint32_t index, struct cf_reference *method)
{
    return cf_reference_at(cls, index, method) && method->class_name;
}

static bool handle_at(const struct cf_class *cls, uint32_t index, struct cf_reference *method)
{
    const struct cf_constant *handle = cf_constant_at(cls, index, CF_METHOD_HANDLE);
    return handle && method_at(cls, handle->second, method);
}

/* The site returns the interface. Its bootstrap's arguments start with the interface method's type
 * and the body. */
static void add_lambda(struct maker *maker, uint32_t offset, uint16_t index)
{
    const struct cf_class *cls = maker->cls;
    const struct cf_constant *constant = cf_constant_at(cls, index, CF_INVOKE_DYNAMIC);
    struct cf_bootstrap bootstrap;
    struct cf_reference site;
    struct cf_reference factory;
    struct cf_reference body;
    if (!constant || !cf_reference_at(cls, index, &site) ||
        !cf_bootstrap_at(cls, constant->first, &bootstrap) || bootstrap.argument_count < 2 ||
        !handle_at(cls, bootstrap.method_handle, &factory) ||
        strcmp(factory.class_name, "java/lang/invoke/LambdaMetafactory") != 0 ||
        !handle_at(cls, cf_u2(bootstrap.arguments + 2), &body))
        return;
    const char *result = strstr(site.descriptor, ")L");
    site.descriptor = cf_text(cls, cf_u2(bootstrap.arguments), CF_METHOD_TYPE);
    if (!result || !site.descriptor)
        return;
    site.class_name = result + 2;
    const char *through = put_method(maker, &site, strcspn(site.class_name, ";"));
    add(maker, (struct cf_call){offset, CF_CALL_LAMBDA, NULL, through}, &body);
}

static void add_instruction(struct maker *maker, const uint8_t *at, uint32_t offset)
{
    struct cf_reference callee;
    if (*at == OP_INVOKEDYNAMIC) {
        add_lambda(maker, offset, cf_u2(at + 1));
    } else if (*at >= OP_INVOKEVIRTUAL && *at <= OP_INVOKEINTERFACE &&
               method_at(maker->cls, cf_u2(at + 1), &callee)) {
        const enum cf_call_kind kind = *at == OP_INVOKEVIRTUAL     ? CF_CALL_VIRTUAL
                                       : *at == OP_INVOKEINTERFACE ? CF_CALL_INTERFACE
                                                                   : CF_CALL_DIRECT;
        add(maker, (struct cf_call){offset, kind}, &callee);
    }
}

static void make(struct maker *maker, const struct cf_code *code)
{
    const struct cf_class *cls = maker->cls;
    for (uint32_t i = 0; cls->super_name && i <= cls->interface_count; i++) {
        const char *type = i == 0 ? cls->super_name : cls->interfaces[i - 1];
        put(maker, type, strlen(type));
        put(maker, ";", 1);
    }
    put(maker, "", 1);
    for (uint32_t offset = 0, size = 1; size > 0 && offset < code->length; offset += size) {
        size = cf_instruction_length(code->bytes, code->length, offset);
        if (size > 0)
            add_instruction(maker, code->bytes + offset, offset);
    }
}

struct cf_calls *cf_calls(const struct cf_class *cls, const struct cf_code *code)
{
    struct maker measure = {.cls = cls};
    make(&measure, code);
    struct cf_calls *list =
        malloc(sizeof *list + measure.count * sizeof *list->calls + measure.text_size);
    if (!list)
        return NULL;
    struct maker fill = {.cls = cls, .list = list, .text = (char *)&list->calls[measure.count]};
    make(&fill, code);
    list->supertypes = fill.text;
    list->count = fill.count;
    return list;
}
