/* Protection domains, and the context in which AccessController checks them. */
#include "hosts/emvm/classes/load.h"
#include "hosts/emvm/jdk/natives/natives.h"
#include "hosts/emvm/runtime/heap.h"

/* The calls of doPrivileged that this thread is in. */
static _Thread_local const struct privilege {
    const struct frame *frame;
    struct object *context;
    struct object *caller;
    const struct privilege *outer;
} * privileges;

NATIVE(value, execute_privileged, struct object *action, struct object *context,
       struct object *caller)
{
    struct class *interface =
        method->native ? method->native
                       : loader_load_type(thread, vm.boot_loader, method->descriptor + 1);
    method->native = interface;
    if (!interface || !check_not_null(thread, action))
        return ref_value(NULL);
    struct method *run = class_dispatch(thread, action->class, &interface->methods[0]);
    const struct privilege privilege = {thread->top, context, caller, privileges};
    privileges = &privilege;
    const value result = call_method(thread, run, &(value){.ref = action});
    privileges = privilege.outer;
    return result;
}

static int32_t add_domain(struct object *domains, int32_t count, const struct class *class)
{
    struct object *domain = class->protection_domain;
    for (int32_t i = 0; domains && i < count; i++) {
        if (ELEMENTS(domains, struct object *)[i] == domain)
            return count;
    }
    if (domains && domain)
        ELEMENTS(domains, struct object *)[count] = domain;
    return count + (domain != NULL);
}

/* Without an array, it returns how long one need be at most. */
static int32_t list_domains(const struct thread *thread, struct object *domains)
{
    const struct frame *end = privileges ? privileges->frame : NULL;
    int32_t count = 0;
    for (const struct frame *frame = thread->top; frame != end; frame = frame->caller) {
        for (const struct site *site = frame->site; site; site = site->inlined_into)
            count = add_domain(domains, count, site->method->class);
    }
    return privileges && privileges->caller
               ? add_domain(domains, count, class_of(privileges->caller))
               : count;
}

JVM(struct object *, GetStackAccessControlContext)
{
    const int32_t most = list_domains(thread, NULL);
    if (!most && privileges && !privileges->context)
        return NULL;
    struct object *domains =
        most ? boot_array(thread, "java/security/ProtectionDomain", (uint32_t)most) : NULL;
    struct object *context = boot_object(thread, "java/security/AccessControlContext");
    if (!context)
        return NULL;
    MEMBER(context, "context", struct object *) = shorten(domains, list_domains(thread, domains));
    MEMBER(context, "privilegedContext", struct object *) = privileges ? privileges->context : NULL;
    MEMBER(context, "isPrivileged", bool) = privileges != NULL;
    MEMBER(context, "isAuthorized", bool) = true;
    return context;
}

JVM(struct object *, GetInheritedAccessControlContext)
{
    return MEMBER(thread->object, "inheritedAccessControlContext", struct object *);
}

JVM(struct object *, GetProtectionDomain, struct object *mirror)
{
    return class_of(mirror)->protection_domain;
}

JVM(struct object *, GetClassSigners, struct object *mirror)
{
    const value signers = ref_value(class_of(mirror)->signers);
    return signers.ref ? call_virtual(thread, "clone", "()Ljava/lang/Object;", &signers).ref : NULL;
}

JVM(void, SetClassSigners, struct object *mirror, struct object *signers)
{
    class_of(mirror)->signers = signers;
}

const struct native security_natives[] = {
    IN("java/security/AccessController"),
    BIND("executePrivileged", execute_privileged),
    {0},
};
