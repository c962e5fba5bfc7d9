#include "hosts/emvm/resolve.h"

#include "hosts/classfile/class.h"
#include "hosts/classfile/opcodes.h"
#include "hosts/emvm/call_site.h"
#include "hosts/emvm/java.h"
#include "hosts/emvm/loader.h"
#include "hosts/emvm/text.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Returns what the entry holds from now on: the first to resolve it wins. */
static void *settle(struct class *pool, uint32_t index, void *result)
{
    void *first = NULL;
    return atomic_compare_exchange_strong(&pool->resolved[index], &first, result) ? result : first;
}

struct class *resolve_class(struct thread *thread, struct class *pool, uint32_t index)
{
    struct class *class = pool->resolved[index];
    if (class)
        return class;
    return settle(pool, index,
                  loader_load(thread, pool->loader, pool->file->constants[index].text));
}

struct object *resolve_string(struct thread *thread, struct class *pool, uint32_t index)
{
    struct object *string = pool->resolved[index];
    if (string)
        return string;
    string = string_new(thread, pool->file->constants[index].text);
    if (!string)
        return NULL;
    string = string_intern(string);
    loader_keep(pool->loader, string);
    return settle(pool, index, string);
}

struct object *resolve_constant(struct thread *thread, struct class *pool, uint32_t index)
{
    const uint8_t tag = pool->file->constants[index].tag;
    if (tag == CF_STRING)
        return resolve_string(thread, pool, index);
    if (tag != CF_CLASS) {
        throw_unsupported(thread, "method handles and dynamic constants", pool->name, "ldc");
        return NULL;
    }
    struct class *class = resolve_class(thread, pool, index);
    return class ? class_mirror(thread, class) : NULL;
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

struct field *resolve_field(struct thread *thread, struct class *pool, uint32_t index,
                            bool is_static)
{
    struct field *field = pool->resolved[index];
    if (!field) {
        struct class *class = resolve_class(thread, pool, pool->file->constants[index].first);
        struct cf_reference reference;
        if (!class || !cf_reference_at(pool->file, index, &reference))
            return NULL;
        field = class_find_field(class, reference.name, reference.descriptor);
        if (!field) {
            throw_new(thread, "java/lang/NoSuchFieldError", "%s", reference.name);
            return NULL;
        }
    }
    if (!check_static(thread, field->flags, is_static, field->class, field->name))
        return NULL;
    return settle(pool, index, field);
}

static bool is_in(const struct class *class, const char *prefix)
{
    return strncmp(class->name, prefix, strlen(prefix)) == 0;
}

static struct method *find_method(struct thread *thread, struct class *pool, uint32_t index,
                                  uint8_t opcode)
{
    if (opcode == OP_INVOKEDYNAMIC)
        return link_dynamic_call(thread, pool, index);
    struct class *class = resolve_class(thread, pool, pool->file->constants[index].first);
    struct cf_reference reference;
    if (!class || !cf_reference_at(pool->file, index, &reference))
        return NULL;
    struct method *method = *reference.name == '<'
                                ? class_own_method(class, reference.name, reference.descriptor)
                                : class_find_method(class, reference.name, reference.descriptor);
    if (method)
        return method;
    if (opcode == OP_INVOKEVIRTUAL && is_in(class, "java/lang/invoke/VarHandle"))
        return link_var_handle_call(thread, pool, index);
    if (is_in(class, "java/lang/invoke/"))
        throw_unsupported(thread, "method handles", class->name, reference.name);
    else
        throw_new(thread, "java/lang/NoSuchMethodError", "%s.%s%s", class->name, reference.name,
                  reference.descriptor);
    return NULL;
}

struct method *resolve_method(struct thread *thread, struct class *pool, uint32_t index,
                              uint8_t opcode)
{
    struct method *method = pool->resolved[index];
    if (!method)
        method = find_method(thread, pool, index, opcode);
    if (!method)
        return NULL;
    if (!method->class->is_hidden && !check_static(thread, method->flags, opcode == OP_INVOKESTATIC,
                                                   method->class, method->name))
        return NULL;
    return settle(pool, index, method);
}
