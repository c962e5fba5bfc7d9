/* Calls by reflection. After a few, the JDK writes a class for the call, and these are left out. */
#include "hosts/emvm/base/descriptor.h"
#include "hosts/emvm/classes/load.h"
#include "hosts/emvm/jdk/natives/natives.h"
#include "hosts/emvm/runtime/boxes.h"
#include "hosts/emvm/runtime/heap.h"

#include <stdlib.h>

struct object *instantiate(struct thread *thread, struct class *class)
{
    if (!(class->flags & (ACC_ABSTRACT | ACC_INTERFACE)) && class != vm.class_class)
        return class_initialize(thread, class) ? new_object(thread, class) : NULL;
    char *name = dotted_name(class->name);
    throw_wrapped(thread, "java/lang/InstantiationException", name);
    free(name);
    return NULL;
}

static bool refuse(struct thread *thread, const char *message)
{
    throw_wrapped(thread, "java/lang/IllegalArgumentException", message);
    return false;
}

static bool convert(struct thread *thread, struct object *given, const struct class *type,
                    value *slot)
{
    slot->ref = given;
    if (!given)
        return type->type == 'L' || refuse(thread, NULL);
    const bool fits = type->type == 'L' ? class_is_subtype(given->class, type)
                                        : value_widen(value_unbox(given, slot), type->type, slot);
    return fits || refuse(thread, "argument type mismatch");
}

static bool unpack(struct thread *thread, struct object *executable, struct object *arguments,
                   value *slots)
{
    struct object *types = MEMBER(executable, "parameterTypes", struct object *);
    if (types->length != (arguments ? arguments->length : 0))
        return refuse(thread, "wrong number of arguments");
    for (int32_t i = 0; arguments && i < types->length; i++) {
        const struct class *type = class_of(ELEMENTS(types, struct object *)[i]);
        if (!convert(thread, ELEMENTS(arguments, struct object *)[i], type, slots))
            return false;
        slots += type_slots(type->type);
    }
    return true;
}

static void wrap_exception(struct thread *thread)
{
    value arguments[] = {{0}, {.ref = thread->exception}};
    thread->exception = NULL;
    /* There may be no stack left, after a StackOverflowError. */
    thread->stack_limit -= thread->stack_reserve / 8;
    if (construct(thread, "java/lang/reflect/InvocationTargetException", "(Ljava/lang/Throwable;)V",
                  arguments))
        thread->exception = arguments[0].ref;
    thread->stack_limit += thread->stack_reserve / 8;
}

JVM(struct object *, InvokeMethod, struct object *object, struct object *receiver,
    struct object *arguments)
{
    struct method *method = reflected_method(object);
    const bool has_receiver = !(method->flags & ACC_STATIC);
    value slots[method->argument_slots + 1];
    slots[0].ref = receiver;
    if (!class_initialize(thread, method->class) ||
        (has_receiver && !check_not_null(thread, receiver)))
        return NULL;
    if (has_receiver && !class_is_subtype(receiver->class, method->class))
        refuse(thread, "object is not an instance of declaring class");
    if (thread->exception || !unpack(thread, object, arguments, slots + has_receiver))
        return NULL;
    const value result = call_method(
        thread, has_receiver ? class_target(thread, receiver->class, method) : method, slots);
    if (!thread->exception)
        return value_box(thread, method->result, result);
    wrap_exception(thread);
    return NULL;
}

JVM(struct object *, NewInstanceFromConstructor, struct object *object, struct object *arguments)
{
    struct method *method = reflected_method(object);
    value slots[method->argument_slots];
    slots[0].ref = instantiate(thread, method->class);
    if (!slots[0].ref || !unpack(thread, object, arguments, slots + 1))
        return NULL;
    call_method(thread, method, slots);
    if (thread->exception)
        wrap_exception(thread);
    return slots[0].ref;
}
