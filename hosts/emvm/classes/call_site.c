#include "hosts/emvm/classes/call_site.h"

#include "hosts/classfile/class.h"
#include "hosts/classfile/opcodes.h"
#include "hosts/emvm/base/descriptor.h"
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/classes/load.h"
#include "hosts/emvm/classes/method_handle.h"
#include "hosts/emvm/classes/resolve.h"
#include "hosts/emvm/runtime/boxes.h"
#include "hosts/emvm/runtime/java.h"
#include "hosts/emvm/runtime/text.h"

#define BOOTSTRAP_ARGUMENTS                                                                        \
    "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"

enum {
    BOOTSTRAP_ARGUMENT_COUNT = 6
};

static bool has_own_bootstrap(const struct cf_class *file, uint32_t index)
{
    return cf_constant_at(file, index, CF_INVOKE_DYNAMIC) && !is_direct_call(file, index);
}

static void separate_in(struct cf_class *file, const struct cf_code *code, bool *is_taken)
{
    for (uint32_t pc = 0, length = 1; pc < code->length && length; pc += length) {
        uint8_t *at = (uint8_t *)(uintptr_t)code->bytes + pc;
        length = cf_instruction_length(code->bytes, code->length, pc);
        if (*at != OP_INVOKEDYNAMIC || !length || !has_own_bootstrap(file, cf_u2(at + 1)))
            continue;
        const uint16_t index = cf_u2(at + 1);
        if (is_taken[index] && file->constant_count < UINT16_MAX) {
            const uint16_t copy = file->constant_count++;
            file->constants =
                or_die(reallocarray(file->constants, copy + 2U, sizeof *file->constants));
            file->constants[copy] = file->constants[index];
            file->constants[copy + 1] = (struct cf_constant){0};
            at[1] = (uint8_t)(copy >> 8);
            at[2] = (uint8_t)copy;
        }
        is_taken[index] = true;
    }
}

void call_sites_separate(struct cf_class *file)
{
    uint32_t first = 0;
    while (first < file->constant_count && !has_own_bootstrap(file, first))
        first++;
    if (first == file->constant_count)
        return;
    bool *is_taken = allocate(UINT16_MAX + 1);
    for (uint32_t i = 0; i < file->method_count; i++)
        separate_in(file, &file->methods[i].code, is_taken);
    free(is_taken);
}

static struct object *boxed_constant(struct thread *thread, struct class *pool, uint32_t index)
{
    const struct cf_constant *constant = &pool->file->constants[index];
    struct cf_reference dynamic;
    if (constant->tag >= CF_INTEGER && constant->tag <= CF_DOUBLE)
        return value_box(
            thread, "IFJD" [constant->tag - CF_INTEGER], (value) { .bits = constant->bits });
    if (constant->tag == CF_CLASS || constant->tag == CF_STRING ||
        constant->tag == CF_METHOD_TYPE || constant->tag == CF_METHOD_HANDLE)
        return resolve_constant(thread, pool, index);
    if (constant->tag != CF_DYNAMIC || !cf_reference_at(pool->file, index, &dynamic)) {
        throw_new(thread, "java/lang/ClassFormatError", "%s has a bad bootstrap argument",
                  pool->name);
        return NULL;
    }
    const value *inside = resolve_dynamic(thread, pool, index);
    return inside ? value_box(thread, type_letter(dynamic.descriptor), *inside) : NULL;
}

/* Gathers what the JDK needs to run an entry's bootstrap method. */
static bool prepare(struct thread *thread, struct class *pool, uint32_t index,
                    struct cf_reference *site, value arguments[BOOTSTRAP_ARGUMENT_COUNT])
{
    struct cf_bootstrap bootstrap;
    /* Constants that need each other end here. */
    if (!check_stack(thread))
        return false;
    if (!cf_reference_at(pool->file, index, site) ||
        !cf_bootstrap_at(pool->file, pool->file->constants[index].first, &bootstrap)) {
        throw_new(thread, "java/lang/ClassFormatError", "%s lacks a bootstrap method", pool->name);
        return false;
    }
    arguments[0].ref = class_mirror(thread, pool);
    arguments[1] = int_value((int32_t)index);
    arguments[2].ref = resolve_constant(thread, pool, bootstrap.method_handle);
    arguments[3].ref = string_new(thread, site->name);
    if (thread->exception)
        return false;
    arguments[4].ref = pool->file->constants[index].tag == CF_DYNAMIC
                           ? type_mirror(thread, pool->loader, site->descriptor)
                           : method_type_of(thread, pool, site->descriptor);
    arguments[5].ref = boot_array(thread, NULL, bootstrap.argument_count);
    for (size_t i = 0; i < bootstrap.argument_count && !thread->exception; i++)
        ELEMENTS(arguments[5].ref, struct object *)
    [i] = boxed_constant(thread, pool, cf_u2(bootstrap.arguments + 2 * i));
    return !thread->exception;
}

void *link_dynamic_call(struct thread *thread, struct class *pool, uint32_t index)
{
    if (is_direct_call(pool->file, index))
        return link_direct_call(thread, pool, index);
    struct cf_reference site;
    value arguments[BOOTSTRAP_ARGUMENT_COUNT + 1];
    if (!prepare(thread, pool, index, &site, arguments))
        return NULL;
    struct object *appendix = boot_array(thread, NULL, 1);
    arguments[BOOTSTRAP_ARGUMENT_COUNT].ref = appendix;
    struct object *invoker =
        call_static(thread, METHOD_HANDLE_NATIVES, "linkCallSite",
                    BOOTSTRAP_ARGUMENTS "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;",
                    arguments)
            .ref;
    return link_invoker(thread, pool, site.descriptor, ACC_STATIC, invoker, appendix);
}

void *link_dynamic_constant(struct thread *thread, struct class *pool, uint32_t index)
{
    struct cf_reference site;
    value arguments[BOOTSTRAP_ARGUMENT_COUNT];
    if (!prepare(thread, pool, index, &site, arguments))
        return NULL;
    const value result = call_static(thread, METHOD_HANDLE_NATIVES, "linkDynamicConstant",
                                     BOOTSTRAP_ARGUMENTS ")Ljava/lang/Object;", arguments);
    if (thread->exception)
        return NULL;
    value *constant = loader_allocate(pool->loader, sizeof *constant);
    *constant = result;
    if (type_letter(site.descriptor) != 'L')
        value_unbox(result.ref, constant);
    loader_keep(pool->loader, result.ref);
    return constant;
}
