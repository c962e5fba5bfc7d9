#include "hosts/emvm/classes/access.h"

#include "hosts/emvm/classes/attribute.h"
#include "hosts/emvm/classes/load.h"
#include "hosts/emvm/runtime/java.h"
#include "hosts/emvm/runtime/module.h"
#include "hosts/emvm/runtime/text.h"

#include <stdlib.h>

bool access_is_unchecked(const struct class *from)
{
    return from->loader->is_trusted || from->written_for;
}

static bool refuse(struct thread *thread, const struct class *from, const struct class *class,
                   const char *member, const char *reason)
{
    if (thread->exception)
        return false;
    char *from_name = dotted_name(from->name);
    char *name = dotted_name(class->name);
    throw_new(thread, "java/lang/IllegalAccessError", "class %s cannot access %s%s%s: %s",
              from_name, name, member ? "." : "", member ? member : "", reason);
    free(name);
    free(from_name);
    return false;
}

static bool is_exported(struct thread *thread, const struct class *class, struct object *reader)
{
    if (!class->package->module || class->package->is_exported)
        return true;
    const value arguments[] = {{.ref = class->package->module},
                               {.ref = string_from_class_name(thread, class->package->name)},
                               {.ref = reader}};
    return call_virtual(thread, "isExported", "(Ljava/lang/String;Ljava/lang/Module;)Z", arguments)
        .i;
}

bool access_check_class(struct thread *thread, struct class *from, const struct class *class)
{
    if (access_is_unchecked(from) || class->package == from->package)
        return true;
    if (!(class->flags & ACC_PUBLIC))
        return refuse(thread, from, class, NULL, "it is not public");
    const value modules[] = {{.ref = class_module(from)}, {.ref = class_module(class)}};
    if (modules[0].ref == modules[1].ref)
        return true;
    if (from->package->module && modules[1].ref != vm.base_module &&
        !call_virtual(thread, "canRead", "(Ljava/lang/Module;)Z", modules).i)
        return refuse(thread, from, class, NULL, "the one's module does not read the other's");
    return is_exported(thread, class, modules[0].ref) ||
           refuse(thread, from, class, NULL, "its module does not export its package");
}

bool access_check_member(struct thread *thread, struct class *from, struct class *owner,
                         uint16_t flags, const char *name)
{
    if (flags & ACC_PUBLIC || from == owner || access_is_unchecked(from))
        return true;
    if (flags & ACC_PRIVATE)
        return class_are_nest_mates(thread, from, owner) ||
               refuse(thread, from, owner, name, "it is private");
    return from->package == owner->package ||
           (flags & ACC_PROTECTED && class_is_subtype(from, owner)) ||
           refuse(thread, from, owner, name, "it is not public");
}

struct class *class_nest_host(struct thread *thread, struct class *class)
{
    struct cf_cursor in;
    struct class *known = class->nest_host;
    if (known)
        return known;
    if (class->written_for)
        return class_nest_host(thread, class->written_for);
    class_attribute(class, "NestHost", &in);
    const char *name = class->file ? cf_text(class->file, cf_take_u2(&in), CF_CLASS) : NULL;
    struct class *host = name ? loader_load(thread, class->loader, name) : NULL;
    if (throw_is_pending(thread, "java/lang/VirtualMachineError"))
        return NULL;
    thread->exception = NULL;
    const bool is_owned =
        host && host->package == class->package && class_lists(host, "NestMembers", class->name);
    known = is_owned ? host : class;
    class->nest_host = known;
    return known;
}

bool class_are_nest_mates(struct thread *thread, struct class *one, struct class *other)
{
    const struct class *host = class_nest_host(thread, one);
    return host && host == class_nest_host(thread, other);
}
