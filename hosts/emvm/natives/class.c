/* What java.lang.Class knows of a class's place among others. */
#include "hosts/classfile/class.h"
#include "hosts/emvm/heap.h"
#include "hosts/emvm/natives/natives.h"
#include "hosts/emvm/resolve.h"

#include <stdlib.h>
#include <string.h>

enum {
    ACC_SUPER = 0x20
};

NATIVE(int32_t, is_instance, struct object *self, struct object *object)
{
    return object && class_is_subtype(object->class, class_of(self));
}

NATIVE(int32_t, is_assignable_from, struct object *self, struct object *other)
{
    return check_not_null(thread, other) && class_is_subtype(class_of(other), class_of(self));
}

NATIVE(int32_t, is_interface, struct object *self)
{
    return (class_of(self)->flags & ACC_INTERFACE) != 0;
}

NATIVE(int32_t, is_array, struct object *self)
{
    return class_of(self)->element != NULL;
}

NATIVE(int32_t, is_primitive, struct object *self)
{
    return class_of(self)->type != 'L';
}

NATIVE(int32_t, is_hidden, struct object *self)
{
    return class_of(self)->is_hidden;
}

static bool find_attribute(struct object *mirror, const char *name, struct cf_cursor *body)
{
    const struct cf_class *file = class_of(mirror)->file;
    return file && cf_find_attribute(file, file->attributes, name, body);
}

NATIVE(int32_t, is_record, struct object *self)
{
    struct cf_cursor body;
    return find_attribute(self, "Record", &body);
}

NATIVE(struct object *, init_name, struct object *self)
{
    struct object *name = string_from_class_name(thread, class_of(self)->name);
    return MEMBER(self, "name", struct object *) = name ? string_intern(name) : NULL;
}

NATIVE(struct object *, get_superclass, struct object *self)
{
    const struct class *class = class_of(self);
    return class->super && !(class->flags & ACC_INTERFACE) ? class_mirror(thread, class->super)
                                                           : NULL;
}

NATIVE(struct object *, get_interfaces, struct object *self)
{
    const struct class *class = class_of(self);
    struct object *array =
        new_array(thread, class_array_of(vm.class_class), (int32_t) class->direct_interface_count);
    for (int32_t i = 0; array && i < array->length; i++)
        ELEMENTS(array, struct object *)[i] = class_mirror(thread, class->interfaces[i]);
    return array;
}

NATIVE(struct object *, get_primitive_class, struct object *name)
{
    char *text = string_text(name);
    size_t i = FIRST_ARRAY_TYPE;
    while (i <= LAST_ARRAY_TYPE && strcmp(vm.primitives[i]->name, text) != 0)
        i++;
    free(text);
    return class_mirror(thread, vm.primitives[i]);
}

/* A class's own entry in InnerClasses. */
struct nesting {
    uint16_t outer;
    uint16_t simple_name;
    uint16_t flags;
};

static struct nesting find_nesting(struct object *mirror)
{
    const struct class *class = class_of(mirror);
    struct cf_cursor in = {0};
    find_attribute(mirror, "InnerClasses", &in);
    for (uint16_t count = cf_take_u2(&in); count > 0; count--) {
        const char *inner = cf_text(class->file, cf_take_u2(&in), CF_CLASS);
        struct nesting nesting;
        nesting.outer = cf_take_u2(&in);
        nesting.simple_name = cf_take_u2(&in);
        nesting.flags = cf_take_u2(&in);
        if (inner && strcmp(inner, class->name) == 0)
            return nesting;
    }
    return (struct nesting){.flags = class->flags};
}

static struct object *class_constant(struct thread *thread, struct class *class, uint32_t index)
{
    return index && cf_constant_at(class->file, index, CF_CLASS)
               ? resolve_constant(thread, class, index)
               : NULL;
}

static struct object *text_constant(struct thread *thread, struct class *class, uint32_t index)
{
    const char *text = index ? cf_text(class->file, index, CF_UTF8) : NULL;
    return text ? string_new(thread, text) : NULL;
}

NATIVE(int32_t, get_modifiers, struct object *self)
{
    return find_nesting(self).flags & ~ACC_SUPER;
}

NATIVE(int32_t, get_access_flags, struct object *mirror)
{
    return class_of(mirror)->flags;
}

NATIVE(struct object *, get_declaring_class, struct object *self)
{
    return class_constant(thread, class_of(self), find_nesting(self).outer);
}

NATIVE(struct object *, get_simple_name, struct object *self)
{
    return text_constant(thread, class_of(self), find_nesting(self).simple_name);
}

/* HashMap asks for it, to learn whether colliding keys are comparable. */
NATIVE(struct object *, get_signature, struct object *self)
{
    struct cf_cursor in;
    return find_attribute(self, "Signature", &in)
               ? text_constant(thread, class_of(self), cf_take_u2(&in))
               : NULL;
}

NATIVE(struct object *, get_enclosing_method, struct object *self)
{
    struct class *class = class_of(self);
    struct cf_cursor in;
    if (!find_attribute(self, "EnclosingMethod", &in))
        return NULL;
    struct object *outer = class_constant(thread, class, cf_take_u2(&in));
    const struct cf_constant *name = cf_constant_at(class->file, cf_take_u2(&in), CF_NAME_AND_TYPE);
    struct object *array = outer ? new_array(thread, class_array_of(vm.object_class), 3) : NULL;
    if (array)
        ELEMENTS(array, struct object *)[0] = outer;
    if (array && name) {
        ELEMENTS(array, struct object *)[1] = text_constant(thread, class, name->first);
        ELEMENTS(array, struct object *)[2] = text_constant(thread, class, name->second);
    }
    return array;
}

static const char *nest_host(struct object *mirror)
{
    struct cf_cursor in;
    const char *host = find_attribute(mirror, "NestHost", &in)
                           ? cf_text(class_of(mirror)->file, cf_take_u2(&in), CF_CLASS)
                           : NULL;
    return host ? host : class_of(mirror)->name;
}

NATIVE(int32_t, are_nest_mates, struct object *one, struct object *other)
{
    return class_of(one)->loader == class_of(other)->loader &&
           strcmp(nest_host(one), nest_host(other)) == 0;
}

const struct native class_natives[] = {
    IN("java/lang/Class"),
    BIND("isInstance", is_instance),
    BIND("isAssignableFrom", is_assignable_from),
    BIND("isInterface", is_interface),
    BIND("isArray", is_array),
    BIND("isPrimitive", is_primitive),
    BIND("isHidden", is_hidden),
    BIND("isRecord0", is_record),
    BIND("initClassName", init_name),
    BIND("getSuperclass", get_superclass),
    BIND("getInterfaces0", get_interfaces),
    BIND("getPrimitiveClass", get_primitive_class),
    BIND("getModifiers", get_modifiers),
    BIND("getDeclaringClass0", get_declaring_class),
    BIND("getSimpleBinaryName0", get_simple_name),
    BIND("getEnclosingMethod0", get_enclosing_method),
    BIND("getGenericSignature0", get_signature),
    IGNORE("desiredAssertionStatus0"),
    IGNORE("getProtectionDomain0"),
    IGNORE("getSigners"),
    IGNORE("setSigners"),
    IN("jdk/internal/reflect/Reflection"),
    BIND("getClassAccessFlags", get_access_flags),
    BIND("areNestMates", are_nest_mates),
    {0},
};
