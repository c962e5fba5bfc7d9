/* The little reflection that emvm has: constructors without arguments, enum constants, and the
 * fields that the atomic classes look up. */
#include "hosts/emvm/descriptor.h"
#include "hosts/emvm/heap.h"
#include "hosts/emvm/interpreter.h"
#include "hosts/emvm/loader.h"
#include "hosts/emvm/memory.h"
#include "hosts/emvm/natives/natives.h"

static struct object *type_mirror(struct thread *thread, struct loader *loader, const char *type)
{
    struct class *class = class_primitive(*type);
    if (!class) {
        char *name = or_die(*type == 'L' ? strndup(type + 1, strlen(type) - 2) : strdup(type));
        class = loader_load(thread, loader, name);
        free(name);
    }
    return class ? class_mirror(thread, class) : NULL;
}

NATIVE(struct object *, find_field, struct object *mirror, struct object *name)
{
    struct class *class = class_of(mirror);
    char *text = string_text(name);
    const struct field *field = class_find_field(class, text, NULL);
    free(text);
    if (!field || field->class != class)
        return NULL;
    const bool is_trusted_final = (field->flags & ACC_FINAL) && (field->flags & ACC_STATIC);
    value arguments[9] = {{0},
                          {.ref = mirror},
                          {.ref = string_intern(name)},
                          {.ref = type_mirror(thread, class->loader, field->descriptor)},
                          int_value(field->flags),
                          int_value(is_trusted_final),
                          int_value((int32_t)(field - class->fields))};
    return construct(
        thread, "java/lang/reflect/Field",
        "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/Class;IZILjava/lang/String;[B)V",
        arguments);
}

NATIVE(struct object *, find_constructor, struct object *mirror, struct object *descriptor,
       struct object *parameters)
{
    char *text = string_text(descriptor);
    const struct method *constructor = class_own_method(class_of(mirror), "<init>", text);
    free(text);
    if (!constructor)
        return NULL;
    const value none = ref_value(new_array(thread, class_array_of(vm.class_class), 0));
    value arguments[9] = {{0},
                          {.ref = mirror},
                          {.ref = parameters},
                          none,
                          int_value(constructor->flags),
                          int_value((int32_t)(constructor - class_of(mirror)->methods))};
    return construct(
        thread, "java/lang/reflect/Constructor",
        "(Ljava/lang/Class;[Ljava/lang/Class;[Ljava/lang/Class;IILjava/lang/String;[B[B)V",
        arguments);
}

NATIVE(struct object *, allocate_instance, UNUSED struct object *unsafe, struct object *mirror)
{
    if (!check_not_null(thread, mirror))
        return NULL;
    struct class *class = class_of(mirror);
    if (!(class->flags & (ACC_ABSTRACT | ACC_INTERFACE)))
        return class_initialize(thread, class) ? new_object(thread, class) : NULL;
    throw_new(thread, "java/lang/InstantiationException", "%s", class->name);
    return NULL;
}

NATIVE(struct object *, new_instance, struct object *accessor, struct object *arguments)
{
    struct object *constructor = MEMBER(accessor, "c", struct object *);
    struct object *mirror = MEMBER(constructor, "clazz", struct object *);
    struct method *init = &class_of(mirror)->methods[MEMBER(constructor, "slot", int32_t)];
    const int32_t count = arguments ? arguments->length : 0;
    if (count > 1 || count != init->argument_slots - 1) {
        throw_new(thread, "java/lang/IllegalArgumentException", "wrong number of arguments");
        return NULL;
    }
    const value slots[] = {{.ref = allocate_instance(thread, method, NULL, mirror)},
                           {.ref = count ? ELEMENTS(arguments, struct object *)[0] : NULL}};
    if (!slots[0].ref)
        return NULL;
    invoke(thread, init, slots);
    if (!thread->exception)
        return slots[0].ref;
    value cause[] = {{0}, {.ref = thread->exception}};
    thread->exception = NULL;
    if (construct(thread, "java/lang/reflect/InvocationTargetException", "(Ljava/lang/Throwable;)V",
                  cause))
        thread->exception = cause[0].ref;
    return NULL;
}

NATIVE(struct object *, enum_values, struct object *mirror)
{
    struct class *class = class_of(mirror);
    struct object **cached = &MEMBER(mirror, "enumConstants", struct object *);
    for (uint32_t i = 0; i < class->method_count && !*cached; i++) {
        struct method *values = &class->methods[i];
        if (strcmp(values->name, "values") == 0 && values->argument_count == 0 &&
            class_initialize(thread, class))
            *cached = call_method(thread, values, NULL).ref;
    }
    return *cached;
}

const struct native reflect_natives[] = {
    IN("java/lang/ClassOverlay"),
    BIND("findField", find_field),
    BIND("findConstructor", find_constructor),
    BIND("enumValues", enum_values),
    IN("jdk/internal/reflect/NativeConstructorAccessorImpl"),
    BIND("newInstance", new_instance),
    IN("jdk/internal/misc/Unsafe"),
    BIND("allocateInstance", allocate_instance),
    {0},
};
