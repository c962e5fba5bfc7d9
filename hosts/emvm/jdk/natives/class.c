/* What java.lang.Class knows of a class's place among others. */
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/classes/access.h"
#include "hosts/emvm/classes/attribute.h"
#include "hosts/emvm/classes/load.h"
#include "hosts/emvm/jdk/natives/natives.h"
#include "hosts/emvm/runtime/heap.h"

enum {
    ACC_SUPER = 0x20,
    VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED
};

NATIVE(int32_t, is_instance, struct object *self, struct object *object)
{
    return object && class_is_subtype(object->class, class_of(self));
}

NATIVE(int32_t, is_assignable_from, struct object *self, struct object *other)
{
    return check_not_null(thread, other) && class_is_subtype(class_of(other), class_of(self));
}

NATIVE(struct object *, get_superclass, struct object *self)
{
    const struct class *class = class_of(self);
    return class->flags & ACC_INTERFACE ? NULL : mirror_or_null(thread, class->super);
}

JVM(int32_t, IsInterface, struct object *self)
{
    return (class_of(self)->flags & ACC_INTERFACE) != 0;
}

JVM(int32_t, IsArrayClass, struct object *self)
{
    return class_of(self)->element != NULL;
}

JVM(int32_t, IsPrimitiveClass, struct object *self)
{
    return class_of(self)->type != 'L';
}

JVM(int32_t, IsHiddenClass, struct object *self)
{
    return class_of(self)->is_hidden;
}

JVM(int32_t, IsRecord, struct object *self)
{
    struct cf_cursor body;
    return class_attribute(class_of(self), "Record", &body);
}

/* The name of a hidden class ends in its address. */
JVM(struct object *, InitClassName, struct object *self)
{
    const struct class *class = class_of(self);
    char *text = dotted_name(class->name + (class->written_for ? strlen("emvm/") : 0));
    char *name = class->is_hidden ? format_text("%s/0x%016zx", text, (size_t) class) : NULL;
    struct object *string = string_constant(thread, name ? name : text);
    free(name);
    free(text);
    return MEMBER(self, "name", struct object *) = string;
}

static struct object *mirror_array(struct thread *thread, struct class *const *classes,
                                   uint32_t count)
{
    struct object *array = boot_array(thread, vm.class_class->name, count);
    for (uint32_t i = 0; array && i < count; i++)
        ELEMENTS(array, struct object *)[i] = class_mirror(thread, classes[i]);
    return array;
}

JVM(struct object *, GetClassInterfaces, struct object *self)
{
    return mirror_array(thread, class_of(self)->interfaces, class_of(self)->direct_interface_count);
}

JVM(struct object *, FindPrimitiveClass, const char *name)
{
    for (size_t i = FIRST_ARRAY_TYPE; i <= LAST_ARRAY_TYPE + 1; i++) {
        if (strcmp(vm.primitives[i]->name, name) == 0)
            return class_mirror(thread, vm.primitives[i]);
    }
    return NULL;
}

/* An entry of InnerClasses. */
struct nesting {
    uint16_t inner;
    uint16_t outer;
    uint16_t simple_name;
    uint16_t flags;
};

static struct nesting take_nesting(struct cf_cursor *in)
{
    struct nesting nesting;
    nesting.inner = cf_take_u2(in);
    nesting.outer = cf_take_u2(in);
    nesting.simple_name = cf_take_u2(in);
    nesting.flags = cf_take_u2(in);
    return nesting;
}

static bool names_itself(const struct class *class, uint32_t index)
{
    const char *name = cf_text(class->file, index, CF_CLASS);
    return name && strcmp(name, class->name) == 0;
}

static struct nesting find_nesting(const struct class *class)
{
    struct cf_cursor in;
    class_attribute(class, "InnerClasses", &in);
    for (uint16_t count = cf_take_u2(&in); count > 0; count--) {
        const struct nesting nesting = take_nesting(&in);
        if (names_itself(class, nesting.inner))
            return nesting;
    }
    return (struct nesting){.flags = class->flags};
}

/* These are not references from code, so access is not checked. */
static struct class *class_constant(struct thread *thread, struct class *class, uint32_t index)
{
    const char *name = index ? cf_text(class->file, index, CF_CLASS) : NULL;
    if (!name || names_itself(class, index))
        return name ? class : NULL;
    return loader_load(thread, class->loader, name);
}

static struct object *text_constant(struct thread *thread, const struct class *class,
                                    uint32_t index)
{
    const char *text = index ? cf_text(class->file, index, CF_UTF8) : NULL;
    return text ? string_constant(thread, text) : NULL;
}

JVM(int32_t, GetClassModifiers, struct object *self)
{
    const struct class *class = class_of(self);
    while (class->element)
        class = class->element;
    const int32_t flags = find_nesting(class).flags & ~ACC_SUPER;
    return class_of(self)->element ? (flags & VISIBILITY) | ACC_ABSTRACT | ACC_FINAL : flags;
}

JVM(int32_t, GetClassAccessFlags, struct object *mirror)
{
    return class_of(mirror)->flags;
}

JVM(struct object *, GetDeclaringClass, struct object *self)
{
    struct class *class = class_of(self);
    return mirror_or_null(thread, class_constant(thread, class, find_nesting(class).outer));
}

JVM(struct object *, GetDeclaredClasses, struct object *self)
{
    struct class *class = class_of(self);
    struct cf_cursor in;
    class_attribute(class, "InnerClasses", &in);
    const uint16_t most = cf_take_u2(&in);
    struct class *members[most + 1];
    uint32_t count = 0;
    for (uint32_t i = 0; i < most && !thread->exception; i++) {
        const struct nesting nesting = take_nesting(&in);
        if (names_itself(class, nesting.outer)) {
            members[count] = class_constant(thread, class, nesting.inner);
            count += members[count] != NULL;
        }
    }
    return mirror_array(thread, members, count);
}

JVM(struct object *, GetSimpleBinaryName, struct object *self)
{
    return text_constant(thread, class_of(self), find_nesting(class_of(self)).simple_name);
}

JVM(struct object *, GetClassSignature, struct object *self)
{
    struct cf_cursor in;
    class_attribute(class_of(self), "Signature", &in);
    return text_constant(thread, class_of(self), cf_take_u2(&in));
}

JVM(struct object *, GetEnclosingMethodInfo, struct object *self)
{
    struct class *class = class_of(self);
    struct cf_cursor in;
    if (!class_attribute(class, "EnclosingMethod", &in))
        return NULL;
    struct object *outer = mirror_or_null(thread, class_constant(thread, class, cf_take_u2(&in)));
    const struct cf_constant *name = cf_constant_at(class->file, cf_take_u2(&in), CF_NAME_AND_TYPE);
    struct object *array = outer ? boot_array(thread, NULL, 3) : NULL;
    if (array)
        ELEMENTS(array, struct object *)[0] = outer;
    if (array && name) {
        ELEMENTS(array, struct object *)[1] = text_constant(thread, class, name->first);
        ELEMENTS(array, struct object *)[2] = text_constant(thread, class, name->second);
    }
    return array;
}

/* The classes of a list that can be loaded. A nest's host comes first, and must be theirs. */
static struct object *listed_classes(struct thread *thread, struct class *class,
                                     struct cf_cursor in, struct class *host)
{
    const uint16_t most = cf_take_u2(&in);
    struct class *found[most + 1];
    uint32_t count = host != NULL;
    found[0] = host;
    for (uint32_t i = 0; i < most && !thread->exception; i++) {
        struct class *listed = class_constant(thread, class, cf_take_u2(&in));
        if (throw_is_pending(thread, "java/lang/LinkageError"))
            thread->exception = NULL;
        if (listed && (!host || class_nest_host(thread, listed) == host))
            found[count++] = listed;
    }
    return mirror_array(thread, found, count);
}

JVM(struct object *, GetPermittedSubclasses, struct object *self)
{
    struct cf_cursor in;
    return class_attribute(class_of(self), "PermittedSubclasses", &in)
               ? listed_classes(thread, class_of(self), in, NULL)
               : NULL;
}

JVM(struct object *, GetNestMembers, struct object *self)
{
    struct class *host = class_nest_host(thread, class_of(self));
    struct cf_cursor in;
    if (!host)
        return NULL;
    class_attribute(host, "NestMembers", &in);
    return listed_classes(thread, host, in, host);
}

JVM(struct object *, GetNestHost, struct object *self)
{
    return mirror_or_null(thread, class_nest_host(thread, class_of(self)));
}

JVM(int32_t, AreNestMates, struct object *one, struct object *other)
{
    return class_are_nest_mates(thread, class_of(one), class_of(other));
}

const struct native class_natives[] = {
    IN("java/lang/Class"),
    BIND("isInstance", is_instance),
    BIND("isAssignableFrom", is_assignable_from),
    BIND("getSuperclass", get_superclass),
    FORWARD("isInterface", IsInterface),
    FORWARD("isArray", IsArrayClass),
    FORWARD("isPrimitive", IsPrimitiveClass),
    FORWARD("isHidden", IsHiddenClass),
    FORWARD("getModifiers", GetClassModifiers),
    IN("jdk/internal/reflect/Reflection"),
    FORWARD("getClassAccessFlags", GetClassAccessFlags),
    {0},
};
