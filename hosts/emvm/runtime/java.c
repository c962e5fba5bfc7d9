#include "hosts/emvm/runtime/java.h"

#include "hosts/emvm/base/fatal.h"
#include "hosts/emvm/runtime/heap.h"
#include "hosts/emvm/runtime/loader.h"

#include <string.h>

struct vm vm;

struct object *boot_object(struct thread *thread, const char *name)
{
    struct class *class = boot_class(thread, name);
    return class ? new_object(thread, class) : NULL;
}

struct object *boot_array(struct thread *thread, const char *name, uint32_t length)
{
    struct class *class = boot_class(thread, name ? name : vm.object_class->name);
    return class ? new_array(thread, class_array_of(class), (int32_t)length) : NULL;
}

value call_method(struct thread *thread, struct method *method, const value *arguments)
{
    const value result =
        thread->exception ? ref_value(NULL) : upcalls.invoke(thread, method, arguments);
    return thread->exception ? ref_value(NULL) : result;
}

static value call(struct thread *thread, const struct class *class, const char *name,
                  const char *descriptor, const value *arguments)
{
    if (thread->exception || !class)
        return ref_value(NULL);
    struct method *method = class_find_method(class, name, descriptor);
    if (!method)
        fatal("the class library has no %s.%s%s", class->name, name, descriptor);
    return call_method(thread, method, arguments);
}

value call_static(struct thread *thread, const char *class_name, const char *name,
                  const char *descriptor, const value *arguments)
{
    return call(thread, boot_class(thread, class_name), name, descriptor, arguments);
}

value call_virtual(struct thread *thread, const char *name, const char *descriptor,
                   const value *arguments)
{
    const struct class *class = thread->exception ? NULL : arguments[0].ref->class;
    return call(thread, class, name, descriptor, arguments);
}

struct object *construct(struct thread *thread, const char *class_name, const char *descriptor,
                         value *arguments)
{
    struct class *class = boot_class(thread, class_name);
    arguments[0].ref = class ? new_object(thread, class) : NULL;
    call(thread, class, "<init>", descriptor, arguments);
    return thread->exception ? NULL : arguments[0].ref;
}

const struct field *boot_field(const struct class *class, const char *name)
{
    const struct field *highest = NULL;
    const char *class_name = class->name;
    for (const struct class *owner = class; owner; owner = owner->super) {
        for (uint32_t i = 0; owner->loader == vm.boot_loader && i < owner->field_count; i++) {
            if (*owner->fields[i].name == *name && strcmp(owner->fields[i].name, name) == 0)
                highest = &owner->fields[i];
        }
    }
    if (!highest)
        fatal("the class library has no %s.%s", class_name, name);
    return highest;
}
