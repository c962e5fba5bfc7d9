#include "tools/emprof/coverage/generated.h"

#include "hosts/classfile/graph.h"
#include "hosts/classfile/opcodes.h"
#include "tools/emprof/base/text.h"

#include <string.h>

enum {
    ACC_BRIDGE = 0x0040
};

static bool extends(const struct cf_class *cls, const char *name)
{
    return cls->super_name && strcmp(cls->super_name, name) == 0;
}

/* Compilers mark these as synthetic, though their code is the programmer's. */
static bool is_lambda_body(const char *name)
{
    return starts_with(name, "lambda$") || starts_with(name, "$anonfun$") ||
           strstr(name, "$lambda");
}

/* It loads `this` and its arguments, calls the superclass's, and returns. */
static bool is_empty_constructor(const struct cf_member *method, const char *descriptor,
                                 uint32_t arguments)
{
    return strcmp(method->name, "<init>") == 0 && method->access & CF_ACC_PRIVATE &&
           strcmp(method->descriptor, descriptor) == 0 && method->code.length == 5 + arguments;
}

/* The constructor that a compiler gives a class with none, where all else is static. One that was
 * written on one line, with nothing in it, looks the same. */
static bool is_idle_constructor(const struct cf_class *cls, const struct cf_member *method)
{
    if (strcmp(method->name, "<init>") != 0 || method->code.length != 5 ||
        !extends(cls, "java/lang/Object") || cls->method_count < 2 ||
        cf_line_at(cls, &method->code, 0) != cf_line_at(cls, &method->code, 4))
        return false;
    for (uint32_t i = 0; i < cls->method_count; i++) {
        if (&cls->methods[i] != method && !(cls->methods[i].access & CF_ACC_STATIC))
            return false;
    }
    return true;
}

static bool is_of_enum(const struct cf_member *method)
{
    return (strcmp(method->name, "values") == 0 && starts_with(method->descriptor, "()[")) ||
           (strcmp(method->name, "valueOf") == 0 &&
            starts_with(method->descriptor, "(Ljava/lang/String;)")) ||
           is_empty_constructor(method, "(Ljava/lang/String;I)V", 2);
}

/* It only returns the field of its own name. */
static bool is_accessor(const struct cf_class *cls, const struct cf_member *method)
{
    const uint8_t *code = method->code.bytes;
    struct cf_reference field;
    return method->code.length == 5 && code[0] == OP_ALOAD_0 && code[1] == OP_GETFIELD &&
           cf_reference_at(cls, cf_u2(code + 2), &field) && strcmp(field.name, method->name) == 0;
}

/* A record's own toString, hashCode and equals are each one invokedynamic. */
static bool is_of_record(const struct cf_member *method)
{
    const bool is_equals = strcmp(method->name, "equals") == 0;
    return (is_equals || strcmp(method->name, "toString") == 0 ||
            strcmp(method->name, "hashCode") == 0) &&
           method->code.length == 7U + is_equals &&
           method->code.bytes[1 + is_equals] == OP_INVOKEDYNAMIC;
}

static bool skip_annotation(struct cf_cursor *in, unsigned depth);

static bool skip_value(struct cf_cursor *in, unsigned depth)
{
    const uint8_t *tag = cf_take(in, 1);
    if (!tag || depth > 16)
        return false;
    const uint16_t first = cf_take_u2(in);
    if (*tag == '@')
        return skip_annotation(in, depth + 1);
    if (*tag == 'e')
        cf_take_u2(in);
    for (uint32_t i = 0; *tag == '[' && i < first; i++) {
        if (!skip_value(in, depth + 1))
            return false;
    }
    return true;
}

/* From just after its type. */
static bool skip_annotation(struct cf_cursor *in, unsigned depth)
{
    for (uint32_t left = cf_take_u2(in); left > 0; left--) {
        cf_take_u2(in);
        if (!skip_value(in, depth))
            return false;
    }
    return true;
}

/* By an annotation whose own name holds "Generated", such as Lombok's. */
static bool is_marked(const struct cf_class *cls, struct cf_attributes attributes)
{
    static const char *const tables[] = {"RuntimeVisibleAnnotations",
                                         "RuntimeInvisibleAnnotations"};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        struct cf_cursor in;
        for (uint32_t left = cf_find_attribute(cls, attributes, tables[i], &in) ? cf_take_u2(&in)
                                                                                : 0;
             left > 0; left--) {
            const char *type = cf_text(cls, cf_take_u2(&in), CF_UTF8);
            const char *word = type ? strstr(type, "Generated") : NULL;
            if (word && !strpbrk(word, "/$"))
                return true;
            if (!skip_annotation(&in, 0))
                break;
        }
    }
    return false;
}

bool is_generated(const struct cf_class *cls, const struct cf_member *method)
{
    return cls->access & CF_ACC_SYNTHETIC || method->access & ACC_BRIDGE ||
           (method->access & CF_ACC_SYNTHETIC && !is_lambda_body(method->name)) ||
           is_empty_constructor(method, "()V", 0) || is_idle_constructor(cls, method) ||
           (extends(cls, "java/lang/Enum") && is_of_enum(method)) ||
           (extends(cls, "java/lang/Record") &&
            (is_of_record(method) || is_accessor(cls, method))) ||
           is_marked(cls, cls->attributes) || is_marked(cls, method->attributes);
}
