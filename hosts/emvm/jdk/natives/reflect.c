/* The members of a class, as java.lang.reflect has them. A member's `slot` is its index. */
#include "hosts/emvm/base/descriptor.h"
#include "hosts/emvm/classes/attribute.h"
#include "hosts/emvm/classes/load.h"
#include "hosts/emvm/jdk/natives/natives.h"
#include "hosts/emvm/runtime/heap.h"

#include <string.h>

#define SET(owner, name, stored)                                                                   \
    do {                                                                                           \
        struct object *new_value = thread->exception ? NULL : (stored);                            \
        MEMBER(owner, name, struct object *) = new_value;                                          \
    } while (0)

static const char annotations[] = "RuntimeVisibleAnnotations";
static const char type_annotations[] = "RuntimeVisibleTypeAnnotations";

static struct object *attribute_bytes(struct thread *thread, const struct class *class,
                                      struct cf_attributes attributes, const char *name)
{
    struct cf_cursor body;
    return cf_find_attribute(class->file, attributes, name, &body)
               ? new_bytes(thread, body.at, body.left)
               : NULL;
}

static struct object *generic_signature(struct thread *thread, const struct class *class,
                                        struct cf_attributes attributes)
{
    struct cf_cursor in;
    const char *text = cf_find_attribute(class->file, attributes, "Signature", &in)
                           ? cf_text(class->file, cf_take_u2(&in), CF_UTF8)
                           : NULL;
    return text ? string_new(thread, text) : NULL;
}

static struct cf_attributes method_attributes(const struct method *method)
{
    return method->class->file->methods[method - method->class->methods].attributes;
}

static struct cf_attributes field_attributes(const struct field *field)
{
    return field->class->file->fields[field - field->class->fields].attributes;
}

/* What a Field, a Method and a Constructor have alike. */
static struct object *new_member(struct thread *thread, const char *kind, struct class *class,
                                 ptrdiff_t slot, uint16_t flags, struct cf_attributes attributes)
{
    struct object *member = boot_object(thread, kind);
    if (!member)
        return NULL;
    MEMBER(member, "slot", int32_t) = (int32_t)slot;
    MEMBER(member, "modifiers", int32_t) = flags;
    SET(member, "clazz", class_mirror(thread, class));
    SET(member, "signature", generic_signature(thread, class, attributes));
    SET(member, "annotations", attribute_bytes(thread, class, attributes, annotations));
    return member;
}

bool field_is_trusted_final(const struct field *field)
{
    struct cf_cursor record;
    return field->flags & ACC_FINAL && (field->flags & ACC_STATIC || field->class->is_hidden ||
                                        class_attribute(field->class, "Record", &record));
}

struct object *reflect_field(struct thread *thread, struct field *field)
{
    struct class *class = field->class;
    struct object *object =
        new_member(thread, "java/lang/reflect/Field", class, field - class->fields, field->flags,
                   field_attributes(field));
    if (!object)
        return NULL;
    MEMBER(object, "trustedFinal", bool) = field_is_trusted_final(field);
    SET(object, "name", string_constant(thread, field->name));
    SET(object, "type", type_mirror(thread, class->loader, field->descriptor));
    return object;
}

static struct object *declared_exceptions(struct thread *thread, const struct method *method)
{
    struct class *class = method->class;
    struct cf_cursor in;
    if (!cf_find_attribute(class->file, method_attributes(method), "Exceptions", &in))
        in = (struct cf_cursor){0};
    struct object *array = boot_array(thread, vm.class_class->name, cf_take_u2(&in));
    for (int32_t i = 0; !thread->exception && i < array->length; i++) {
        const char *name = cf_text(class->file, cf_take_u2(&in), CF_CLASS);
        ELEMENTS(array, struct object *)
        [i] = mirror_or_null(thread, loader_load(thread, class->loader, name ? name : ""));
    }
    return array;
}

struct object *reflect_method(struct thread *thread, struct method *method)
{
    struct class *class = method->class;
    const bool constructs = *method->name == '<';
    const struct cf_attributes attributes = method_attributes(method);
    struct object *object = new_member(
        thread, constructs ? "java/lang/reflect/Constructor" : "java/lang/reflect/Method", class,
        method - class->methods, method->flags, attributes);
    struct object *result = NULL;
    if (!object)
        return NULL;
    SET(object, "parameterTypes",
        parameter_mirrors(thread, class->loader, method->descriptor, &result));
    SET(object, "exceptionTypes", declared_exceptions(thread, method));
    SET(object, "parameterAnnotations",
        attribute_bytes(thread, class, attributes, "RuntimeVisibleParameterAnnotations"));
    if (constructs)
        return object;
    SET(object, "name", string_constant(thread, method->name));
    SET(object, "returnType", result);
    SET(object, "annotationDefault",
        attribute_bytes(thread, class, attributes, "AnnotationDefault"));
    return object;
}

struct method *reflected_method(struct object *object)
{
    return &class_of(MEMBER(object, "clazz", struct object *))
                ->methods[MEMBER(object, "slot", int32_t)];
}

struct field *reflected_field(struct object *object)
{
    return &class_of(MEMBER(object, "clazz", struct object *))
                ->fields[MEMBER(object, "slot", int32_t)];
}

JVM(struct object *, GetClassDeclaredFields, struct object *mirror, bool only_public)
{
    struct class *class = class_of(mirror);
    struct object *array = boot_array(thread, "java/lang/reflect/Field", class->field_count);
    int32_t count = 0;
    for (uint32_t i = 0; i < class->field_count && !thread->exception; i++) {
        if (!only_public || class->fields[i].flags & ACC_PUBLIC)
            ELEMENTS(array, struct object *)[count++] = reflect_field(thread, &class->fields[i]);
    }
    return shorten(array, count);
}

static struct object *declared_methods(struct thread *thread, struct class *class, bool only_public,
                                       bool constructors)
{
    struct object *array = boot_array(
        thread, constructors ? "java/lang/reflect/Constructor" : "java/lang/reflect/Method",
        class->method_count);
    int32_t count = 0;
    for (uint32_t i = 0; i < class->method_count && !thread->exception; i++) {
        struct method *method = &class->methods[i];
        if ((!only_public || method->flags & ACC_PUBLIC) &&
            (constructors ? strcmp(method->name, "<init>") == 0 : *method->name != '<'))
            ELEMENTS(array, struct object *)[count++] = reflect_method(thread, method);
    }
    return shorten(array, count);
}

JVM(struct object *, GetClassDeclaredMethods, struct object *mirror, bool only_public)
{
    return declared_methods(thread, class_of(mirror), only_public, false);
}

JVM(struct object *, GetClassDeclaredConstructors, struct object *mirror, bool only_public)
{
    return declared_methods(thread, class_of(mirror), only_public, true);
}

static struct object *take_component(struct thread *thread, struct class *class,
                                     struct cf_cursor *in)
{
    const char *name = cf_text(class->file, cf_take_u2(in), CF_UTF8);
    const char *type = cf_text(class->file, cf_take_u2(in), CF_UTF8);
    struct cf_attributes attributes = {.count = cf_take_u2(in)};
    attributes.bytes = in->at;
    for (uint32_t i = 0; i < attributes.count; i++) {
        cf_take_u2(in);
        cf_take(in, cf_take_u4(in));
    }
    attributes.size = (size_t)(in->at - attributes.bytes);
    if (!name || !type || !type_end(type) || in->overrun)
        throw_new(thread, "java/lang/ClassFormatError", "%s is a malformed record", class->name);
    struct object *component = boot_object(thread, "java/lang/reflect/RecordComponent");
    if (!component || !name || !type)
        return NULL;
    char descriptor[strlen(type) + sizeof "()"];
    stpcpy(stpcpy(descriptor, "()"), type);
    struct method *accessor = class_own_method(class, name, descriptor);
    SET(component, "clazz", class->mirror);
    SET(component, "name", string_constant(thread, name));
    SET(component, "type", type_mirror(thread, class->loader, type));
    SET(component, "accessor", accessor ? reflect_method(thread, accessor) : NULL);
    SET(component, "signature", generic_signature(thread, class, attributes));
    SET(component, "annotations", attribute_bytes(thread, class, attributes, annotations));
    SET(component, "typeAnnotations", attribute_bytes(thread, class, attributes, type_annotations));
    return component;
}

JVM(struct object *, GetRecordComponents, struct object *mirror)
{
    struct cf_cursor in;
    if (!class_attribute(class_of(mirror), "Record", &in))
        return NULL;
    struct object *array = boot_array(thread, "java/lang/reflect/RecordComponent", cf_take_u2(&in));
    for (int32_t i = 0; !thread->exception && i < array->length; i++)
        ELEMENTS(array, struct object *)[i] = take_component(thread, class_of(mirror), &in);
    return array;
}

JVM(struct object *, GetMethodParameters, struct object *executable)
{
    const struct method *method = reflected_method(executable);
    const struct cf_class *file = method->class->file;
    struct cf_cursor in;
    if (!cf_find_attribute(file, method_attributes(method), "MethodParameters", &in))
        return NULL;
    struct object *array = boot_array(thread, "java/lang/reflect/Parameter", cf_take_u1(&in));
    for (int32_t i = 0; !thread->exception && i < array->length; i++) {
        const char *name = cf_text(file, cf_take_u2(&in), CF_UTF8);
        value arguments[] = {{0},
                             {.ref = name ? string_new(thread, name) : NULL},
                             int_value(cf_take_u2(&in)),
                             {.ref = executable},
                             int_value(i)};
        ELEMENTS(array, struct object *)
        [i] = construct(thread, "java/lang/reflect/Parameter",
                        "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V", arguments);
    }
    return array;
}

static struct object *class_bytes(struct thread *thread, struct object *mirror, const char *name)
{
    const struct class *class = class_of(mirror);
    return class->file ? attribute_bytes(thread, class, class->file->attributes, name) : NULL;
}

JVM(struct object *, GetClassAnnotations, struct object *mirror)
{
    return class_bytes(thread, mirror, annotations);
}

JVM(struct object *, GetClassTypeAnnotations, struct object *mirror)
{
    return class_bytes(thread, mirror, type_annotations);
}

JVM(struct object *, GetMethodTypeAnnotations, struct object *object)
{
    const struct method *method = reflected_method(object);
    return attribute_bytes(thread, method->class, method_attributes(method), type_annotations);
}

JVM(struct object *, GetFieldTypeAnnotations, struct object *object)
{
    const struct field *field = reflected_field(object);
    return attribute_bytes(thread, field->class, field_attributes(field), type_annotations);
}
