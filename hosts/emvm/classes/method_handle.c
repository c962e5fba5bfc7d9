#include "hosts/emvm/classes/method_handle.h"

#include "hosts/classfile/class.h"
#include "hosts/emvm/base/descriptor.h"
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/classes/load.h"
#include "hosts/emvm/classes/resolve.h"
#include "hosts/emvm/runtime/java.h"
#include "hosts/emvm/runtime/text.h"

enum {
    FEW_ARGUMENTS = 8,
    LAST_FIELD_KIND = 4,
    KIND_INVOKE_VIRTUAL = 5
};

enum way {
    BY_HANDLE,  /* invokeBasic: to the code of the first argument's form */
    BY_MEMBER,  /* linkToStatic and linkToSpecial: to the method that the last argument names */
    BY_VIRTUAL, /* linkToVirtual and linkToInterface: likewise, but as a virtual call */
    BY_INVOKER
};

struct relay {
    struct method method;
    enum way way;
    struct method *invoker;
    struct object *appendix; /* the loader keeps these two alive */
};

/* Returns the method to go on to. `arguments` has room for one more. */
static inline struct method *aim(struct thread *thread, const struct relay *relay, value *arguments)
{
    const uint32_t count = relay->method.argument_count;
    struct method *target = relay->invoker;
    if (relay->way == BY_INVOKER) {
        arguments[count].ref = relay->appendix;
    } else if (relay->way == BY_HANDLE) {
        struct object *form = MEMBER(arguments[0].ref, "form", struct object *);
        target = member_name_method(MEMBER(form, "vmentry", struct object *));
    } else {
        target = member_name_method(arguments[count - 1].ref);
    }
    if (target->flags & ACC_STATIC)
        return target->class->state == CLASS_READY || class_initialize(thread, target->class)
                   ? target
                   : NULL;
    if (!check_not_null(thread, arguments[0].ref))
        return NULL;
    return relay->way == BY_VIRTUAL ? class_target(thread, arguments[0].ref->class, target)
                                    : target;
}

/* In C's calling convention, too many arguments do no harm, nor does reading too many. */
static value relay_few(struct thread *thread, struct method *method, value a, value b, value c,
                       value d, value e, value f, value g)
{
    value all[FEW_ARGUMENTS] = {a, b, c, d, e, f, g};
    struct method *target = aim(thread, (const struct relay *)method, all);
    if (!target)
        return long_value(0);
    return ((value(*)(struct thread *, struct method *, value, value, value, value, value, value,
                      value, value))target->entry)(thread, target, all[0], all[1], all[2], all[3],
                                                   all[4], all[5], all[6], all[7]);
}

static value relay_many(struct thread *thread, struct method *method, ...)
{
    value all[method->argument_count + 1];
    memset(all, 0, sizeof all);
    va_list arguments;
    va_start(arguments, method);
    for (uint32_t i = 0; i < method->argument_count; i++)
        all[i].bits = va_arg(arguments, uint64_t);
    va_end(arguments);
    struct method *target = aim(thread, (const struct relay *)method, all);
    if (!target)
        return long_value(0);
    value slots[target->argument_slots + 1];
    for (uint32_t i = 0, slot = 0; i < target->argument_count; i++) {
        slots[slot] = all[i];
        slot += type_slots(target->arguments[i]);
    }
    return upcalls.invoke(thread, target, slots);
}

static struct relay *make_relay(struct thread *thread, struct loader *loader, const char *name,
                                const char *descriptor, uint16_t flags, enum way way)
{
    struct class *class = boot_class(thread, "java/lang/invoke/MethodHandle");
    struct signature signature;
    if (class && !signature_read(descriptor, !(flags & ACC_STATIC), &signature))
        throw_new(thread, "java/lang/LinkageError", "bad descriptor for %s: %s", name, descriptor);
    if (!class || thread->exception)
        return NULL;
    struct relay *relay = loader_allocate(loader, sizeof *relay);
    relay->way = way;
    relay->method = (struct method){
        .entry = signature.count < FEW_ARGUMENTS ? (entry_point)relay_few : (entry_point)relay_many,
        .class = class,
        .name = loader_copy_text(loader, name),
        .descriptor = loader_copy_text(loader, descriptor),
        .arguments = loader_copy_text(loader, signature.arguments),
        .flags = flags | ACC_NATIVE | ACC_FINAL,
        .argument_count = signature.count,
        .argument_slots = signature.slots,
        .result = signature.result,
    };
    return relay;
}

struct method *link_invoker(struct thread *thread, struct class *caller, const char *descriptor,
                            uint16_t flags, struct object *invoker, struct object *appendix)
{
    struct relay *relay =
        invoker ? make_relay(thread, caller->loader, "invoke", descriptor, flags, BY_INVOKER)
                : NULL;
    if (!relay)
        return NULL;
    relay->invoker = member_name_method(invoker);
    relay->appendix = ELEMENTS(appendix, struct object *)[0];
    loader_keep(caller->loader, invoker);
    loader_keep(caller->loader, appendix);
    return &relay->method;
}

bool method_is_polymorphic(const struct class *class, const char *name)
{
    if (class->loader != vm.boot_loader ||
        (strcmp(class->name, "java/lang/invoke/MethodHandle") != 0 &&
         strcmp(class->name, "java/lang/invoke/VarHandle") != 0))
        return false;
    for (uint32_t i = 0; i < class->method_count; i++) {
        if (class->methods[i].flags & ACC_NATIVE && strcmp(class->methods[i].name, name) == 0)
            return true;
    }
    return false;
}

struct method *link_polymorphic_call(struct thread *thread, struct class *caller,
                                     struct class *class, const char *name, const char *descriptor)
{
    const bool links = starts_with(name, "linkTo");
    if (links || strcmp(name, "invokeBasic") == 0) {
        const bool is_virtual = strstr(name, "Virtual") || strstr(name, "Interface");
        const enum way way = is_virtual ? BY_VIRTUAL : links ? BY_MEMBER : BY_HANDLE;
        return (struct method *)make_relay(thread, caller->loader, name, descriptor,
                                           links ? ACC_STATIC : 0, way);
    }
    struct object *type = method_type_of(thread, caller, descriptor);
    struct object *appendix = boot_array(thread, NULL, 1);
    const value arguments[] = {{.ref = class_mirror(thread, caller)},
                               int_value(KIND_INVOKE_VIRTUAL),
                               {.ref = class_mirror(thread, class)},
                               {.ref = string_constant(thread, name)},
                               {.ref = type},
                               {.ref = appendix}};
    struct object *invoker =
        call_static(thread, METHOD_HANDLE_NATIVES, "linkMethod",
                    "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;"
                    "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;",
                    arguments)
            .ref;
    return link_invoker(thread, caller, descriptor, 0, invoker, appendix);
}

struct object *method_type_of(struct thread *thread, struct class *caller, const char *descriptor)
{
    struct signature signature;
    if (!signature_read(descriptor, false, &signature)) {
        throw_new(thread, "java/lang/ClassFormatError", "%s has a malformed descriptor, %s",
                  caller->name, descriptor);
        return NULL;
    }
    value arguments[2];
    arguments[1].ref = parameter_mirrors(thread, caller->loader, descriptor, &arguments[0].ref);
    return call_static(thread, METHOD_HANDLE_NATIVES, "findMethodHandleType",
                       "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;",
                       arguments)
        .ref;
}

struct object *method_handle_constant(struct thread *thread, struct class *pool, uint32_t index)
{
    const struct cf_constant *constant = &pool->file->constants[index];
    struct object *owner =
        resolve_constant(thread, pool, pool->file->constants[constant->second].first);
    struct cf_reference member;
    if (!owner || !cf_reference_at(pool->file, constant->second, &member))
        return NULL;
    struct object *type = constant->first > LAST_FIELD_KIND
                              ? method_type_of(thread, pool, member.descriptor)
                              : type_mirror(thread, pool->loader, member.descriptor);
    const value arguments[] = {{.ref = class_mirror(thread, pool)},
                               int_value(constant->first),
                               {.ref = owner},
                               {.ref = string_constant(thread, member.name)},
                               {.ref = type}};
    return call_static(thread, METHOD_HANDLE_NATIVES, "linkMethodHandleConstant",
                       "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)"
                       "Ljava/lang/invoke/MethodHandle;",
                       arguments)
        .ref;
}
