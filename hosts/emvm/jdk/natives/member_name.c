/* MethodHandleNatives: a MemberName is how a method handle refers to a method or a field. */
#include "hosts/emvm/classes/method_handle.h"
#include "hosts/emvm/jdk/natives/natives.h"

#include <stdlib.h>
#include <string.h>

/* MemberName.flags has the member's own flags, these, and the kind of reference. */
enum {
    IS_METHOD = 0x10000,
    IS_CONSTRUCTOR = 0x20000,
    IS_FIELD = 0x40000,
    IS_CALLER_SENSITIVE = 0x100000,
    IS_TRUSTED_FINAL = 0x200000,
    KIND_SHIFT = 24
};

enum kind {
    GET_FIELD = 1,
    GET_STATIC,
    PUT_FIELD,
    PUT_STATIC,
    INVOKE_VIRTUAL,
    INVOKE_STATIC,
    INVOKE_SPECIAL,
    NEW_INVOKE_SPECIAL,
    INVOKE_INTERFACE
};

#define FLAGS(member) MEMBER(member, "flags", int32_t)
#define OWNER(member) MEMBER(member, "clazz", struct object *)
#define FIELD_OF(member) FIELD(member, VM_FIELD, struct field *)

/* A call that needs no dispatch becomes a special one. */
static void set_method(struct thread *thread, struct object *member, struct method *method,
                       enum kind wanted)
{
    enum kind kind = wanted;
    if (method->flags & ACC_STATIC)
        kind = INVOKE_STATIC;
    else if (method->dispatch == DISPATCH_DIRECT)
        kind = INVOKE_SPECIAL;
    else if (method->dispatch == DISPATCH_VTABLE && wanted == INVOKE_INTERFACE)
        kind = INVOKE_VIRTUAL;
    FIELD(member, VM_FIELD, struct method *) = method;
    OWNER(member) = class_mirror(thread, method->class);
    FLAGS(member) = method->flags | (int32_t)kind << KIND_SHIFT |
                    (strcmp(method->name, "<init>") == 0 ? IS_CONSTRUCTOR : IS_METHOD) |
                    (method->marks & MARK_CALLER_SENSITIVE ? IS_CALLER_SENSITIVE : 0);
}

void member_name_set(struct thread *thread, struct object *member, struct method *method)
{
    set_method(thread, member, method, INVOKE_INTERFACE);
}

static void set_field(struct thread *thread, struct object *member, struct field *field, bool puts)
{
    const int32_t kind = (puts ? PUT_FIELD : GET_FIELD) + (field->address != NULL);
    FIELD_OF(member) = field;
    OWNER(member) = class_mirror(thread, field->class);
    FLAGS(member) = field->flags | kind << KIND_SHIFT | IS_FIELD |
                    (field_is_trusted_final(field) ? IS_TRUSTED_FINAL : 0);
}

/* The JDK itself deals with a Method that takes any arguments. */
NATIVE(void, init, struct object *member, struct object *reflected)
{
    if (strcmp(reflected->class->name, "java/lang/reflect/Field") == 0) {
        set_field(thread, member, reflected_field(reflected), false);
        return;
    }
    struct method *target = reflected_method(reflected);
    if (!method_is_polymorphic(target->class, target->name))
        member_name_set(thread, member, target);
}

/* Only StackWalker's names, which are of methods, lack these. */
NATIVE(void, expand, struct object *member)
{
    const struct method *target = member_name_method(member);
    MEMBER(member, "name", struct object *) = string_constant(thread, target->name);
    MEMBER(member, "type", struct object *) = string_new(thread, target->descriptor);
}

static struct method *find_method(struct thread *thread, struct class *class, const char *name,
                                  const char *descriptor)
{
    if (method_is_polymorphic(class, name))
        return link_polymorphic_call(thread, class, class, name, descriptor);
    return *name == '<' ? class_own_method(class, name, descriptor)
                        : class_find_method(class, name, descriptor);
}

/* Returns the name of the error, or NULL. The JDK checks access. */
static const char *look_up(struct thread *thread, struct object *member, const char *name,
                           const char *descriptor)
{
    struct class *class = class_of(OWNER(member));
    const enum kind kind = (enum kind)(FLAGS(member) >> KIND_SHIFT & 0xF);
    if (FLAGS(member) & IS_FIELD) {
        struct field *field = class_find_field(class, name, descriptor, ANY_FIELD);
        if (field)
            set_field(thread, member, field, kind >= PUT_FIELD);
        return field ? NULL : "java/lang/NoSuchFieldError";
    }
    struct method *target = find_method(thread, class, name, descriptor);
    if (!target)
        return "java/lang/NoSuchMethodError";
    if ((kind == INVOKE_STATIC) != ((target->flags & ACC_STATIC) != 0))
        return "java/lang/IncompatibleClassChangeError";
    set_method(thread, member, target, kind);
    return NULL;
}

NATIVE(struct object *, resolve, struct object *member, UNUSED struct object *caller,
       UNUSED int32_t modes, int32_t is_speculative)
{
    if (member_name_method(member))
        return member;
    struct object *signature =
        call_virtual(thread, "getSignature", "()Ljava/lang/String;", &(value){.ref = member}).ref;
    if (!signature)
        return NULL;
    char *name = string_text(MEMBER(member, "name", struct object *));
    char *descriptor = string_text(signature);
    const char *error = look_up(thread, member, name, descriptor);
    if (error && !is_speculative && !thread->exception)
        throw_wrapped(thread, error, name);
    free(descriptor);
    free(name);
    return error ? NULL : member;
}

NATIVE(uintptr_t, offset, struct object *member)
{
    return field_offset(FIELD_OF(member));
}

NATIVE(struct object *, base, struct object *member)
{
    return OWNER(member);
}

/* No compiled code takes a call site's target for a constant. */
NATIVE(void, set_target, struct object *site, struct object *target)
{
    MEMBER(site, "target", struct object * _Atomic) = target;
}

NATIVE(int32_t, yes)
{
    return true;
}

const struct native member_name_natives[] = {
    IN(METHOD_HANDLE_NATIVES),
    IGNORE("registerNatives"),
    BIND("init", init),
    BIND("expand", expand),
    BIND("resolve", resolve),
    BIND("objectFieldOffset", offset),
    BIND("staticFieldOffset", offset),
    BIND("staticFieldBase", base),
    BIND("setCallSiteTargetNormal", set_target),
    BIND("setCallSiteTargetVolatile", set_target),
    IGNORE("clearCallSiteContext"),
    /* These two are assertions about HotSpot's own tables. */
    IGNORE("getNamedCon"),
    IN("java/lang/invoke/MemberName"),
    BIND("vminfoIsConsistent", yes),
    {0},
};
