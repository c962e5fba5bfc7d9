#include "hosts/emvm/classes/resolve.h"

#include "hosts/classfile/class.h"
#include "hosts/classfile/opcodes.h"
#include "hosts/emvm/base/gc.h"
#include "hosts/emvm/classes/access.h"
#include "hosts/emvm/classes/call_site.h"
#include "hosts/emvm/classes/load.h"
#include "hosts/emvm/classes/method_handle.h"
#include "hosts/emvm/runtime/java.h"
#include "hosts/emvm/runtime/text.h"

#include <stdatomic.h>
#include <string.h>

struct failure {
    uint32_t index;
    struct object *error;
    const struct failure *next;
};

typedef void *(*finder)(struct thread *thread, struct class *pool, uint32_t index);

static void remember_failure(struct class *pool, uint32_t index, struct object *error)
{
    struct failure *failure = gc_allocate(sizeof *failure);
    *failure = (struct failure){index, error, pool->failures};
    while (!atomic_compare_exchange_weak(&pool->failures, &failure->next, failure))
        continue;
}

/* Returns what the entry holds from now on: the first to resolve it wins. */
static void *resolve(struct thread *thread, struct class *pool, uint32_t index, finder find)
{
    void *first = pool->resolved[index];
    if (first)
        return first;
    for (const struct failure *failure = pool->failures; failure; failure = failure->next) {
        if (failure->index == index) {
            thread->exception = failure->error;
            return NULL;
        }
    }
    void *found = find(thread, pool, index);
    if (found)
        return atomic_compare_exchange_strong(&pool->resolved[index], &first, found) ? found
                                                                                     : first;
    if (throw_is_pending(thread, "java/lang/LinkageError"))
        remember_failure(pool, index, thread->exception);
    return NULL;
}

/* A hidden class is known by its name only to itself, and to the classes written for it. */
static void *find_class(struct thread *thread, struct class *pool, uint32_t index)
{
    const char *name = pool->file->constants[index].text;
    for (struct class *own = pool; own; own = own->written_for) {
        if (strcmp(own->name, name) == 0)
            return own;
    }
    struct class *class = loader_load(thread, pool->loader, name);
    return class && access_check_class(thread, pool, class) ? class : NULL;
}

struct class *resolve_class(struct thread *thread, struct class *pool, uint32_t index)
{
    return resolve(thread, pool, index, find_class);
}

static void *find_object(struct thread *thread, struct class *pool, uint32_t index)
{
    const struct cf_constant *constant = &pool->file->constants[index];
    struct object *object = NULL;
    if (constant->tag == CF_STRING)
        object = string_constant(thread, constant->text);
    else if (constant->tag == CF_METHOD_TYPE)
        object = method_type_of(thread, pool, constant->text);
    else
        object = method_handle_constant(thread, pool, index);
    if (object)
        loader_keep(pool->loader, object);
    return object;
}

struct object *resolve_string(struct thread *thread, struct class *pool, uint32_t index)
{
    return resolve(thread, pool, index, find_object);
}

struct object *resolve_constant(struct thread *thread, struct class *pool, uint32_t index)
{
    if (pool->file->constants[index].tag == CF_CLASS)
        return mirror_or_null(thread, resolve_class(thread, pool, index));
    return resolve(thread, pool, index, find_object);
}

const value *resolve_dynamic(struct thread *thread, struct class *pool, uint32_t index)
{
    return resolve(thread, pool, index, link_dynamic_constant);
}

struct class *resolve_new(struct thread *thread, struct class *pool, uint32_t index)
{
    struct class *class = resolve_class(thread, pool, index);
    if (class && class->flags & (ACC_ABSTRACT | ACC_INTERFACE)) {
        throw_new(thread, "java/lang/InstantiationError", "%s", class->name);
        return NULL;
    }
    return class && class_initialize(thread, class) ? class : NULL;
}

static bool check_static(struct thread *thread, uint16_t flags, bool is_static,
                         const struct class *class, const char *name)
{
    if (is_static == ((flags & ACC_STATIC) != 0))
        return true;
    throw_new(thread, "java/lang/IncompatibleClassChangeError", "%s.%s is %s", class->name, name,
              is_static ? "not static" : "static");
    return false;
}

static void *find_field(struct thread *thread, struct class *pool, uint32_t index)
{
    struct class *class = resolve_class(thread, pool, pool->file->constants[index].first);
    struct cf_reference reference;
    if (!class || !cf_reference_at(pool->file, index, &reference))
        return NULL;
    struct field *field = class_find_field(class, reference.name, reference.descriptor, ANY_FIELD);
    if (!field)
        throw_new(thread, "java/lang/NoSuchFieldError", "%s", reference.name);
    return field && access_check_member(thread, pool, field->class, field->flags, field->name)
               ? field
               : NULL;
}

struct field *resolve_field(struct thread *thread, struct class *pool, uint32_t index,
                            bool is_static)
{
    struct field *field = resolve(thread, pool, index, find_field);
    return field && check_static(thread, field->flags, is_static, field->class, field->name) ? field
                                                                                             : NULL;
}

static bool check_interface(struct thread *thread, const struct class *pool,
                            const struct class *class, bool wants_interface)
{
    if (wants_interface == ((class->flags & ACC_INTERFACE) != 0) || access_is_unchecked(pool))
        return true;
    throw_new(thread, "java/lang/IncompatibleClassChangeError", "%s is %s", class->name,
              wants_interface ? "not an interface" : "an interface");
    return false;
}

static void *find_method(struct thread *thread, struct class *pool, uint32_t index)
{
    const struct cf_constant *constant = &pool->file->constants[index];
    struct class *class = resolve_class(thread, pool, constant->first);
    struct cf_reference reference;
    if (!class || !cf_reference_at(pool->file, index, &reference) ||
        !check_interface(thread, pool, class, constant->tag == CF_INTERFACE_METHODREF))
        return NULL;
    if (method_is_polymorphic(class, reference.name))
        return link_polymorphic_call(thread, pool, class, reference.name, reference.descriptor);
    struct method *method = *reference.name == '<'
                                ? class_own_method(class, reference.name, reference.descriptor)
                                : class_find_method(class, reference.name, reference.descriptor);
    if (!method)
        throw_new(thread, "java/lang/NoSuchMethodError", "%s.%s%s", class->name, reference.name,
                  reference.descriptor);
    return method && access_check_member(thread, pool, method->class, method->flags, method->name)
               ? method
               : NULL;
}

struct method *resolve_special(const struct class *pool, uint32_t index, struct method *resolved)
{
    const struct class *named = pool->resolved[pool->file->constants[index].first];
    if (*resolved->name == '<' || resolved->flags & ACC_PRIVATE)
        return resolved;
    const struct class *start = named;
    for (const struct class *super = pool->super; super; super = super->super) {
        if (super == named && !pool->written_for)
            start = pool->super;
    }
    return class_select_from(start, resolved);
}

struct method *resolve_method(struct thread *thread, struct class *pool, uint32_t index,
                              uint8_t opcode)
{
    if (opcode == OP_INVOKEDYNAMIC)
        return resolve(thread, pool, index, link_dynamic_call);
    struct method *method = resolve(thread, pool, index, find_method);
    if (!method || !check_static(thread, method->flags, opcode == OP_INVOKESTATIC, method->class,
                                 method->name))
        return NULL;
    struct method *target =
        opcode == OP_INVOKESPECIAL ? resolve_special(pool, index, method) : method;
    if (!target)
        throw_new(thread, "java/lang/IncompatibleClassChangeError",
                  "conflicting default methods for %s.%s", method->class->name, method->name);
    return target;
}
