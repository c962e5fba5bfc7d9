/* Binds methods to the C functions of the tables. */
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/jdk/natives/natives.h"

static const struct native *const tables[] = {
    array_natives,       class_natives,     loader_natives,   math_natives,
    member_name_natives, reference_natives, security_natives, system_natives,
    thread_natives,      trace_natives,     unsafe_natives,   wait_natives};

typedef value (*forwarded)(struct thread *thread, value a, value b, value c, value d);

value native_forward(struct thread *thread, struct method *method, value a, value b, value c,
                     value d)
{
    return ((forwarded)method->native)(thread, a, b, c, d);
}

value native_zero(UNUSED struct thread *thread, UNUSED struct method *method)
{
    return int_value(0);
}

static void bind(struct class *class, const struct native *native)
{
    const size_t length = strcspn(native->name, "(");
    const char *descriptor = native->name + length;
    for (uint32_t i = 0; i < class->method_count; i++) {
        struct method *method = &class->methods[i];
        if (*method->name == *native->name && strncmp(method->name, native->name, length) == 0 &&
            !method->name[length] && starts_with(method->descriptor, descriptor)) {
            method->entry = native->entry;
            method->native = native->function;
            method->code = NULL;
        }
    }
}

static void bind_table(struct class *class, const struct native *native)
{
    for (bool applies = false; native->name; native++) {
        if (!native->entry)
            applies = strcmp(native->name, class->name) == 0;
        else if (applies)
            bind(class, native);
    }
}

void natives_bind(struct class *class)
{
    for (size_t i = 0; i < sizeof tables / sizeof(struct native *); i++)
        bind_table(class, tables[i]);
}
