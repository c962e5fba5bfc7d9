/* Questions about classes, and the classes that have no class file. */
#include "hosts/emvm/base/descriptor.h"
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/runtime/heap.h"
#include "hosts/emvm/runtime/java.h"
#include "hosts/emvm/runtime/loader.h"
#include "hosts/emvm/runtime/module.h"

#include <stdatomic.h>
#include <stdio.h>

static const struct itable_entry no_entry;

struct class *class_create(struct loader *loader, const char *name, struct class *super,
                           uint32_t vtable_room)
{
    const uint32_t inherited = super ? super->vtable_size : 0;
    struct class *class =
        gc_allocate(sizeof *class + (inherited + vtable_room) * sizeof(struct method *));
    class->loader = loader;
    class->name = name;
    class->type = 'L';
    class->super = super;
    class->depth = DISPLAY_SIZE;
    class->vtable_size = inherited;
    for (uint32_t i = 0; i < ITABLE_SIZE; i++)
        atomic_init(&class->itable[i], &no_entry);
    if (super) {
        memcpy(class->display, super->display, sizeof class->display);
        memcpy(class->vtable, super->vtable, inherited * sizeof(struct method *));
    }
    return class;
}

struct class *class_primitive(char type)
{
    for (size_t i = FIRST_ARRAY_TYPE; i < sizeof vm.primitives / sizeof(struct class *); i++) {
        if (vm.primitives[i]->type == type)
            return vm.primitives[i];
    }
    return NULL;
}

static const char *array_name(const struct class *element)
{
    const size_t size = strlen(element->name) + sizeof "[L;";
    char *name = loader_allocate(element->loader, size);
    if (element->type != 'L')
        snprintf(name, size, "[%c", element->type);
    else
        snprintf(name, size, element->element ? "[%s" : "[L%s;", element->name);
    return name;
}

struct class *class_array_of(struct class *element)
{
    struct class *first = element->array;
    if (first)
        return first;
    struct class *array = class_create(element->loader, array_name(element), vm.object_class, 0);
    array->element = element;
    array->package = element->package;
    array->element_shift = type_shift(element->type);
    array->flags = (element->flags & ACC_PUBLIC) | ACC_FINAL | ACC_ABSTRACT;
    array->interfaces = vm.array_interfaces;
    array->interface_count = array->direct_interface_count = 2;
    array->interface_bits = UINT64_MAX;
    return atomic_compare_exchange_strong(&element->array, &first, array) ? array : first;
}

struct object *class_mirror(struct thread *thread, struct class *class)
{
    struct object *first = class->mirror;
    if (first)
        return first;
    struct object *element = class->element ? class_mirror(thread, class->element) : NULL;
    if (class->element && !element)
        return NULL;
    struct object *mirror = new_object(thread, vm.class_class);
    if (!mirror)
        return NULL;
    FIELD(mirror, VM_FIELD, struct class *) = class;
    MEMBER(mirror, "classLoader", struct object *) = class->loader->object;
    MEMBER(mirror, "componentType", struct object *) = element;
    module_enter(mirror);
    return atomic_compare_exchange_strong(&class->mirror, &first, mirror) ? mirror : first;
}

static bool searches_to(struct class *class, const struct class *target)
{
    if (target->element)
        return class->element && class_is_subtype(class->element, target->element);
    if (target->flags & ACC_INTERFACE) {
        const uint32_t count =
            class->interface_bits & interface_bit(target) ? class->interface_count : 0;
        for (uint32_t i = 0; i < count; i++) {
            if (class->interfaces[i] == target)
                return true;
        }
        return false;
    }
    while (class != target && class->super)
        class = class->super;
    return class == target;
}

bool class_is_subtype_slow(struct class *class, const struct class *target)
{
    if (!searches_to(class, target))
        return false;
    atomic_store_explicit(&class->last_supertype, target, memory_order_relaxed);
    return true;
}

static bool same_text(const char *one, const char *other)
{
    return *one == *other && strcmp(one, other) == 0;
}

struct field *class_find_field(const struct class *class, const char *name, const char *descriptor,
                               enum field_kind kind)
{
    for (uint32_t i = 0; i < class->field_count; i++) {
        struct field *field = &class->fields[i];
        if (same_text(field->name, name) &&
            kind & (field->flags & ACC_STATIC ? STATIC_FIELD : INSTANCE_FIELD) &&
            (!descriptor || same_text(field->descriptor, descriptor)))
            return field;
    }
    struct field *field = NULL;
    for (uint32_t i = 0; i < class->direct_interface_count && !field; i++)
        field = class_find_field(class->interfaces[i], name, descriptor, kind);
    return field || !class->super ? field : class_find_field(class->super, name, descriptor, kind);
}

struct method *class_own_method(const struct class *class, const char *name, const char *descriptor)
{
    for (uint32_t i = 0; i < class->method_count; i++) {
        struct method *method = &class->methods[i];
        if (same_text(method->name, name) && same_text(method->descriptor, descriptor))
            return method;
    }
    return NULL;
}

static struct method *virtual_method(const struct class *class, const char *name,
                                     const char *descriptor)
{
    struct method *method = class_own_method(class, name, descriptor);
    return method && !(method->flags & (ACC_STATIC | ACC_PRIVATE)) ? method : NULL;
}

static bool is_most_specific(const struct class *class, const struct method *method)
{
    for (uint32_t i = 0; i < class->interface_count; i++) {
        struct class *other = class->interfaces[i];
        if (other != method->class && searches_to(other, method->class) &&
            virtual_method(other, method->name, method->descriptor))
            return false;
    }
    return true;
}

/* The most specific method of the class's interfaces, a default one if possible. */
static struct method *interface_method(const struct class *class, const char *name,
                                       const char *descriptor, bool *is_ambiguous)
{
    struct method *best = NULL;
    for (uint32_t i = 0; i < class->interface_count; i++) {
        struct method *method = virtual_method(class->interfaces[i], name, descriptor);
        if (!method || !is_most_specific(class, method))
            continue;
        if (!best || best->flags & ACC_ABSTRACT)
            best = method;
        else if (!(method->flags & ACC_ABSTRACT))
            *is_ambiguous = true;
    }
    return best;
}

struct method *class_find_method(const struct class *class, const char *name,
                                 const char *descriptor)
{
    struct method *method = class_own_method(class, name, descriptor);
    for (const struct class *owner = class->super; owner && !method; owner = owner->super) {
        method = class_own_method(owner, name, descriptor);
        /* An interface inherits only the public methods of Object. */
        if (method && class->flags & ACC_INTERFACE &&
            (method->flags & (ACC_PUBLIC | ACC_STATIC)) != ACC_PUBLIC)
            method = NULL;
    }
    bool is_ambiguous = false;
    return method ? method : interface_method(class, name, descriptor, &is_ambiguous);
}

/* `ignored` are the flags of the methods in classes that do not count. */
static struct method *select_by_name(const struct class *class, const struct method *like,
                                     uint16_t ignored)
{
    /* An interface inherits only the public methods of Object. */
    const uint16_t required = class->flags & ACC_INTERFACE ? ACC_PUBLIC : 0;
    for (const struct class *owner = class; owner; owner = owner->super) {
        struct method *method = class_own_method(owner, like->name, like->descriptor);
        if (method && (method->flags & (ignored | required)) == required)
            return method;
    }
    bool is_ambiguous = false;
    struct method *method = interface_method(class, like->name, like->descriptor, &is_ambiguous);
    return is_ambiguous ? NULL : method;
}

struct method *class_select_from(const struct class *class, const struct method *like)
{
    return select_by_name(class, like, ACC_STATIC);
}

struct method *class_select(const struct class *class, struct method *declared)
{
    if (declared->dispatch == DISPATCH_DIRECT)
        return declared;
    if (declared->dispatch == DISPATCH_VTABLE)
        return declared->index < class->vtable_size ? class->vtable[declared->index] : NULL;
    return select_by_name(class, declared, ACC_STATIC | ACC_PRIVATE);
}

static struct method *select_or_throw(struct thread *thread, struct class *class,
                                      struct method *declared)
{
    const bool implements = class_is_subtype(class, declared->class);
    struct method *target = implements ? class_select(class, declared) : NULL;
    if (!target)
        throw_new(thread, "java/lang/IncompatibleClassChangeError", "%s %s %s.%s", class->name,
                  implements ? "has conflicting default methods for" : "does not implement",
                  declared->class->name, declared->name);
    else if (!(target->flags & (ACC_PUBLIC | ACC_PRIVATE)))
        throw_new(thread, "java/lang/IllegalAccessError", "%s.%s implements %s, and is not public",
                  target->class->name, target->name, declared->class->name);
    else
        return target;
    return NULL;
}

struct method *class_dispatch_slow(struct thread *thread, struct class *class,
                                   struct method *declared)
{
    const struct itable_entry *first = class->itable[declared->index];
    for (const struct itable_entry *entry = first; entry; entry = entry->next) {
        if (entry->declared == declared)
            return entry->target;
    }
    struct method *target = select_or_throw(thread, class, declared);
    if (!target)
        return NULL;
    /* An entry that is lost in a race is made again. */
    struct itable_entry *entry = loader_allocate(class->loader, sizeof *entry);
    *entry = (struct itable_entry){declared, target, first};
    class->itable[declared->index] = entry;
    return target;
}
