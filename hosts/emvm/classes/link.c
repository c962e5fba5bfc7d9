/* Makes a class of a class file: its supertypes, the layout of its fields, and its vtable. */
#include "hosts/classfile/class.h"
#include "hosts/emvm/base/descriptor.h"
#include "hosts/emvm/base/gc.h"
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/classes/access.h"
#include "hosts/emvm/classes/attribute.h"
#include "hosts/emvm/classes/load.h"
#include "hosts/emvm/runtime/java.h"
#include "hosts/emvm/runtime/module.h"

static bool refuse(struct thread *thread, const char *error, const char *name, const char *fault,
                   const char *other)
{
    throw_new(thread, error, "%s %s %s", name, fault, other);
    return false;
}

static bool refuse_member(struct thread *thread, const struct class *class, const char *member)
{
    return refuse(thread, "java/lang/ClassFormatError", class->name, "has a malformed member,",
                  member);
}

static bool may_inherit(struct thread *thread, struct class *class, const struct class *from)
{
    struct cf_cursor permitted;
    if (!access_is_unchecked(class) && class_attribute(from, "PermittedSubclasses", &permitted) &&
        (class_module(class) != class_module(from) ||
         !class_lists(from, "PermittedSubclasses", class->name)))
        return refuse(thread, "java/lang/IncompatibleClassChangeError", class->name,
                      "cannot inherit from the sealed", from->name);
    return access_check_class(thread, class, from);
}

static void add_interface(struct class *class, struct class *interface)
{
    for (uint32_t i = 0; i < class->interface_count; i++) {
        if (class->interfaces[i] == interface)
            return;
    }
    class->interfaces[class->interface_count++] = interface;
    class->interface_bits |= interface_bit(interface);
}

static void inherit_interfaces(struct class *class, const struct class *from)
{
    for (uint32_t i = 0; from && i < from->interface_count; i++)
        add_interface(class, from->interfaces[i]);
}

static bool link_interfaces(struct thread *thread, struct class *class)
{
    const struct cf_class *file = class->file;
    struct class **direct = loader_allocate(class->loader, file->interface_count * sizeof(void *));
    size_t most = class->super ? class->super->interface_count : 0;
    for (uint32_t i = 0; i < file->interface_count; i++) {
        direct[i] = loader_load(thread, class->loader, file->interfaces[i]);
        if (!direct[i] || !may_inherit(thread, class, direct[i]))
            return false;
        if (!(direct[i]->flags & ACC_INTERFACE))
            return refuse(thread, "java/lang/IncompatibleClassChangeError", class->name,
                          "cannot implement the class", direct[i]->name);
        most += direct[i]->interface_count + 1;
    }
    class->interfaces = loader_allocate(class->loader, most * sizeof(void *));
    for (uint32_t i = 0; i < file->interface_count; i++)
        add_interface(class, direct[i]);
    class->direct_interface_count = class->interface_count;
    for (uint32_t i = 0; i < file->interface_count; i++)
        inherit_interfaces(class, direct[i]);
    inherit_interfaces(class, class->super);
    return true;
}

/* Places the largest fields first, but lets smaller ones fill the gap before them. */
static uint32_t place_fields(struct class *class, uint16_t is_static, uint32_t end)
{
    uint32_t gap = end;
    const uint32_t gap_end = (uint32_t)round_up(end, sizeof(uint64_t));
    for (uint32_t size = sizeof(uint64_t); size > 0; size /= 2) {
        for (uint32_t i = 0; i < class->field_count; i++) {
            struct field *field = &class->fields[i];
            if ((field->flags & ACC_STATIC) != is_static || 1U << type_shift(field->type) != size)
                continue;
            const bool fits_gap = end > gap_end && round_up(gap, size) + size <= gap_end;
            uint32_t *next = fits_gap ? &gap : &end;
            field->offset = (uint32_t)round_up(*next, size);
            *next = field->offset + size;
            if (!fits_gap && end <= gap_end)
                gap = end;
        }
    }
    return end;
}

static uint32_t first_field(const struct class *class)
{
    if (class->loader == vm.boot_loader &&
        (strcmp(class->name, "java/lang/Class") == 0 ||
         strcmp(class->name, "java/lang/ClassLoader") == 0 ||
         strcmp(class->name, "java/lang/invoke/MemberName") == 0))
        return VM_FIELD + sizeof(void *);
    return class->super ? class->super->fields_end : FIRST_FIELD;
}

static bool link_fields(struct thread *thread, struct class *class)
{
    class->field_count = class->file->field_count;
    class->fields = loader_allocate(class->loader, class->field_count * sizeof *class->fields);
    for (uint32_t i = 0; i < class->field_count; i++) {
        const struct cf_member *member = &class->file->fields[i];
        if (!type_end(member->descriptor))
            return refuse_member(thread, class, member->name);
        class->fields[i] = (struct field){.class = class,
                                          .name = member->name,
                                          .descriptor = member->descriptor,
                                          .flags = member->access,
                                          .type = type_letter(member->descriptor)};
    }
    class->fields_end = place_fields(class, 0, first_field(class));
    class->instance_size = (uint32_t)round_up(class->fields_end, GRANULE);
    const uint32_t statics_size = place_fields(class, ACC_STATIC, 0);
    class->statics = statics_size ? gc_allocate(statics_size) : NULL;
    for (uint32_t i = 0; i < class->field_count; i++) {
        if (class->fields[i].flags & ACC_STATIC)
            class->fields[i].address = (char *)class->statics + class->fields[i].offset;
    }
    return true;
}

static bool overrides(const struct method *method, const struct method *inherited)
{
    if (*method->name != *inherited->name || strcmp(method->name, inherited->name) != 0 ||
        strcmp(method->descriptor, inherited->descriptor) != 0)
        return false;
    return inherited->flags & (ACC_PUBLIC | ACC_PROTECTED) ||
           method->class->package == inherited->class->package;
}

static void enter_in_vtable(struct class *class, struct method *method)
{
    method->index = class->vtable_size;
    for (uint32_t i = 0; class->super && i < class->super->vtable_size; i++) {
        if (overrides(method, class->vtable[i])) {
            class->vtable[i]->is_overridden = true;
            class->vtable[i] = method;
            method->index = i;
        }
    }
    if (method->flags & ACC_FINAL || class->flags & ACC_FINAL)
        return;
    method->dispatch = DISPATCH_VTABLE;
    if (method->index == class->vtable_size)
        class->vtable[class->vtable_size++] = method;
}

static void choose_dispatch(struct class *class, struct method *method)
{
    static _Atomic uint32_t interface_methods;
    if (method->flags & (ACC_STATIC | ACC_PRIVATE) || *method->name == '<')
        return;
    if (class->flags & ACC_INTERFACE) {
        method->dispatch = DISPATCH_ITABLE;
        method->index = interface_methods++ % ITABLE_SIZE;
    } else {
        enter_in_vtable(class, method);
    }
}

static bool link_methods(struct thread *thread, struct class *class)
{
    class->method_count = class->file->method_count;
    class->methods = loader_allocate(class->loader, class->method_count * sizeof *class->methods);
    for (uint32_t i = 0; i < class->method_count; i++) {
        const struct cf_member *member = &class->file->methods[i];
        struct signature signature;
        if (!signature_read(member->descriptor, !(member->access & ACC_STATIC), &signature))
            return refuse_member(thread, class, member->name);
        class->methods[i] = (struct method){
            .entry = member->access & ACC_NATIVE ? upcalls.native_entry : upcalls.first_entry,
            .class = class,
            .name = member->name,
            .descriptor = member->descriptor,
            .arguments = loader_copy_text(class->loader, signature.arguments),
            .code = member->code.bytes ? &member->code : NULL,
            .flags = member->access,
            .argument_count = signature.count,
            .argument_slots = signature.slots,
            .result = signature.result,
            .marks = loader_is_jdk(class->loader) ? method_marks(class->file, member) : 0,
        };
        choose_dispatch(class, &class->methods[i]);
    }
    return true;
}

static bool load_super(struct thread *thread, struct loader *loader, const struct cf_class *file,
                       struct class **super)
{
    if (!file->super_name)
        return !vm.object_class ||
               refuse(thread, "java/lang/ClassFormatError", file->name, "has no", "superclass");
    *super = loader_load(thread, loader, file->super_name);
    if (*super && (*super)->flags & (ACC_INTERFACE | ACC_FINAL))
        return refuse(thread, "java/lang/IncompatibleClassChangeError", file->name, "cannot extend",
                      file->super_name);
    return *super != NULL;
}

struct class *class_link(struct thread *thread, struct loader *loader, const struct cf_class *file,
                         struct class *written_for)
{
    struct class *super = NULL;
    if (!load_super(thread, loader, file, &super))
        return NULL;
    const bool has_vtable = !(file->access & (ACC_INTERFACE | ACC_FINAL));
    struct class *class =
        class_create(loader, file->name, super, has_vtable ? file->method_count : 0);
    class->file = file;
    class->written_for = written_for;
    class->package = written_for ? written_for->package : package_of(loader->names, file->name);
    class->flags = file->access;
    class->state = CLASS_LINKED;
    class->resolved = loader_allocate(loader, file->constant_count * sizeof *class->resolved);
    const uint32_t depth = super ? super->depth + 1 : 0;
    if (!(class->flags & ACC_INTERFACE) && depth < DISPLAY_SIZE) {
        class->depth = depth;
        class->display[depth] = class;
    }
    if ((super && !may_inherit(thread, class, super)) || !link_interfaces(thread, class) ||
        !link_fields(thread, class) || !link_methods(thread, class))
        return NULL;
    if (loader == vm.boot_loader)
        upcalls.bind_natives(class);
    return class;
}
