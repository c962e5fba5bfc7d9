/* JNI's calls from native code into Java. */
#include "hosts/emvm/base/descriptor.h"
#include "hosts/emvm/jdk/jni/functions.h"
#include "hosts/emvm/runtime/boxes.h"

enum call {
    VIRTUAL,
    EXACT,
    CONSTRUCTING
};

/* A call's arguments come from the one or the other. */
struct source {
    va_list *list;
    const jvalue *array;
};

static value take(struct source *source, char type)
{
    jvalue given;
    if (!source->list)
        given = *source->array++;
    else if (type == 'F')
        given.f = (float)va_arg(*source->list, double);
    else if (type == 'D')
        given.d = va_arg(*source->list, double);
    else
        given.j = va_arg(*source->list, jlong);
    return type == 'L' ? ref_value(unwrap(given.l)) : value_load(&given, type);
}

/* `target` is the receiver, or else a class. */
static any_result call(struct thread *thread, enum call kind, jobject target, struct method *method,
                       struct source source)
{
    const bool has_receiver = !(method->flags & ACC_STATIC);
    value slots[method->argument_slots + 1];
    value *next = slots + has_receiver;
    for (const char *type = method->descriptor + 1; *type != ')'; type = type_end(type)) {
        *next = take(&source, type_letter(type));
        next += type_slots(*type);
    }
    if (has_receiver)
        slots[0].ref =
            kind == CONSTRUCTING ? instantiate(thread, class_of(unwrap(target))) : unwrap(target);
    if (thread->exception || (has_receiver && !check_not_null(thread, slots[0].ref)))
        return (any_result){0};
    if (kind == VIRTUAL && has_receiver)
        method = class_target(thread, slots[0].ref->class, method);
    const value result = call_method(thread, method, slots);
    if (thread->exception)
        return (any_result){0};
    return kind == CONSTRUCTING ? jni_result(thread, 'L', slots[0])
                                : jni_result(thread, method->result, result);
}

/* clang-format off */
#define THREE_FORMS(name, kind, ...) \
    static any_result name##_array(ENV, __VA_ARGS__, struct method *method, const jvalue *array) \
    { \
        return call(thread, kind, target, method, (struct source){NULL, array}); \
    } \
    static any_result name##_list(ENV, __VA_ARGS__, struct method *method, va_list given) \
    { \
        va_list list; \
        va_copy(list, given); \
        const any_result result = call(thread, kind, target, method, (struct source){&list, NULL}); \
        va_end(list); \
        return result; \
    } \
    static any_result name(ENV, __VA_ARGS__, struct method *method, ...) \
    { \
        va_list list; \
        va_start(list, method); \
        const any_result result = call(thread, kind, target, method, (struct source){&list, NULL}); \
        va_end(list); \
        return result; \
    }

THREE_FORMS(call_usual, VIRTUAL, jobject target)
THREE_FORMS(call_exact, EXACT, jobject target, UNUSED jclass class)
THREE_FORMS(call_new, CONSTRUCTING, jclass target)

#define ADD(Name, name) \
    table->Name = (void *)(name); \
    table->Name##V = (void *)name##_list; \
    table->Name##A = (void *)name##_array;
#define ADD_CALLS(Type) \
    ADD(Call##Type##Method, call_usual) \
    ADD(CallStatic##Type##Method, call_usual) \
    ADD(CallNonvirtual##Type##Method, call_exact)

void jni_add_calls(struct JNINativeInterface_ *table)
{
    PRIMITIVES(ADD_CALLS)
    ADD_CALLS(Object)
    ADD_CALLS(Void)
    ADD(NewObject, call_new)
}
/* clang-format on */
