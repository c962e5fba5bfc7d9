/* Binds methods to C functions and to overlays.
 *
 * The overlay of a class C is the class COverlay in emvm's own jar. Each of its public static
 * methods takes the place of C's method of that name and descriptor, with the receiver, if there is
 * one, as its first argument. An overlay has no static initialiser. */
#include "hosts/emvm/loader.h"
#include "hosts/emvm/natives/natives.h"

#include <stdio.h>
#include <string.h>

static const struct native *const tables[] = {array_natives,   class_natives,  io_natives,
                                              loader_natives,  math_natives,   reference_natives,
                                              reflect_natives, system_natives, thread_natives,
                                              trace_natives,   unsafe_natives, zlib_natives};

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
            !method->name[length] &&
            strncmp(method->descriptor, descriptor, strlen(descriptor)) == 0) {
            method->entry = native->entry;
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

static struct method *find_replaced(const struct class *class, const struct method *replacement)
{
    struct method *method = class_own_method(class, replacement->name, replacement->descriptor);
    if (method && method->flags & ACC_STATIC)
        return method;
    const char *receiver_end = strchr(replacement->descriptor, ';');
    char descriptor[strlen(replacement->descriptor) + 1];
    snprintf(descriptor, sizeof descriptor, "(%s", receiver_end ? receiver_end + 1 : "");
    method = class_own_method(class, replacement->name, descriptor);
    if (!method)
        fatal("the class library has no %s.%s%s", class->name, replacement->name, descriptor);
    return method;
}

static bool apply_overlay(struct thread *thread, struct class *class)
{
    char name[strlen(class->name) + sizeof "Overlay"];
    snprintf(name, sizeof name, "%sOverlay", class->name);
    struct class *overlay = loader_search(thread, vm.boot_loader, name);
    for (uint32_t i = 0; overlay && i < overlay->method_count; i++) {
        const struct method *replacement = &overlay->methods[i];
        if (replacement->flags & ACC_PUBLIC && replacement->flags & ACC_STATIC) {
            struct method *method = find_replaced(class, replacement);
            method->code = replacement->code;
            method->pool = overlay;
        }
    }
    return !thread->exception;
}

bool natives_bind(struct thread *thread, struct class *class)
{
    bind(class, &(struct native)IGNORE("registerNatives"));
    bind(class, &(struct native)IGNORE("initIDs"));
    for (size_t i = 0; i < sizeof tables / sizeof(struct native *); i++)
        bind_table(class, tables[i]);
    return apply_overlay(thread, class);
}
