/* Calls from Java into native code: finds a method's function, and calls it through libffi. */
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/classes/boot_path.h"
#include "hosts/emvm/jdk/jni/functions.h"
#include "hosts/emvm/runtime/boxes.h"
#include "hosts/emvm/runtime/loader.h"
#include "hosts/emvm/runtime/monitor.h"

#include <ffi.h>
#include <stdatomic.h>

static void put_mangled(FILE *out, struct object *name)
{
    static const char escaped[] = "_;[";
    for (int32_t i = 0; name && i < string_length(name); i++) {
        const uint16_t unit = string_at(name, i);
        const char *special = unit && unit < 0x80 ? strchr(escaped, unit) : NULL;
        if (special)
            fprintf(out, "_%d", (int)(special - escaped) + 1);
        else if ((unit >= '0' && unit <= '9') || ((unit | 0x20) >= 'a' && (unit | 0x20) <= 'z'))
            fputc(unit, out);
        else if (unit == '/')
            fputc('_', out);
        else
            fprintf(out, "_0%04x", unit);
    }
}

static void *find_symbol(struct thread *thread, const struct class *class, const char *symbol)
{
    void *function = class->loader->object ? NULL : jdk_function("libjava.so", symbol);
    if (function)
        return function;
    const value arguments[] = {{.ref = class->loader->object}, {.ref = string_new(thread, symbol)}};
    return (void *)call_static(thread, "java/lang/ClassLoader", "findNative",
                               "(Ljava/lang/ClassLoader;Ljava/lang/String;)J", arguments)
        .bits;
}

/* It tries the short name first, and then the one with the parameters' types. */
static void *find_function(struct thread *thread, const struct method *method)
{
    char *symbol = NULL;
    size_t size = 0;
    FILE *out = or_die(open_memstream(&symbol, &size));
    fputs("Java_", out);
    put_mangled(out, string_new(thread, method->class->name));
    fputc('_', out);
    put_mangled(out, string_new(thread, method->name));
    fflush(out);
    void *function = find_symbol(thread, method->class, symbol);
    char *types = or_die(strndup(method->descriptor + 1, strcspn(method->descriptor + 1, ")")));
    fputs("__", out);
    put_mangled(out, string_new(thread, types));
    fclose(out);
    if (!function)
        function = find_symbol(thread, method->class, symbol);
    free(types);
    free(symbol);
    return function;
}

static void throw_missing(struct thread *thread, const struct method *method)
{
    static const struct {
        const char *package;
        const char *feature;
    } known[] = {{"jdk/jfr/", "Flight Recorder"},
                 {"jdk/internal/foreign/", "the foreign linker"},
                 {"jdk/internal/invoke/", "the foreign linker"},
                 {"jdk/internal/misc/ScopedMemoryAccess", "shared memory segments"},
                 {"jdk/internal/perf/", "HotSpot's counters"},
                 {"jdk/vm/ci/", "JVMCI"}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (starts_with(method->class->name, known[i].package)) {
            throw_unsupported(thread, known[i].feature);
            return;
        }
    }
    char *name = dotted_name(method->class->name);
    throw_new(thread, "java/lang/UnsatisfiedLinkError", "%s.%s%s", name, method->name,
              method->descriptor);
    free(name);
}

static ffi_type *type_of(char letter)
{
    static const char letters[] = "VZBCSIJFDL";
    static ffi_type *const types[] = {
        &ffi_type_void,   &ffi_type_uint8,  &ffi_type_sint8, &ffi_type_uint16, &ffi_type_sint16,
        &ffi_type_sint32, &ffi_type_sint64, &ffi_type_float, &ffi_type_double, &ffi_type_pointer};
    return types[strchr(letters, letter) - letters];
}

/* The arguments start with the JNIEnv, and then the receiver or the class. */
static ffi_cif *make_layout(const struct method *method)
{
    const uint32_t first = 1 + ((method->flags & ACC_STATIC) != 0);
    const uint32_t count = first + method->argument_count;
    ffi_cif *layout = loader_allocate(method->class->loader, sizeof *layout);
    ffi_type **types = loader_allocate(method->class->loader, count * sizeof(ffi_type *));
    for (uint32_t i = 0; i < count; i++)
        types[i] = i < first ? &ffi_type_pointer : type_of(method->arguments[i - first]);
    ffi_prep_cif(layout, FFI_DEFAULT_ABI, count, type_of(method->result), types);
    return layout;
}

static void *prepare(struct thread *thread, struct method *method)
{
    void *function = method->native;
    if (!function && (function = find_function(thread, method)))
        method->native = function;
    if (!function && !thread->exception)
        throw_missing(thread, method);
    if (!method->native_layout)
        method->native_layout = make_layout(method);
    return thread->exception ? NULL : function;
}

static value call(struct thread *thread, struct method *method, void *function, value *arguments)
{
    ffi_cif *layout = method->native_layout;
    void *places[layout->nargs];
    for (uint32_t i = 0; i < layout->nargs; i++)
        places[i] = &arguments[i];
    const bool locks = method->flags & ACC_SYNCHRONIZED;
    struct object *owner = arguments[1].ref;
    if (locks && !monitor_enter(thread, owner))
        return ref_value(NULL);
    const uint32_t local_count = locals_open(thread);
    value result = {.bits = 0};
    ffi_call(layout, FFI_FN(function), &result, places);
    if (method->result == 'L')
        result.ref = thread->exception ? NULL : unwrap((jobject)result.ref);
    bag_shorten(&thread->locals, local_count);
    if (locks)
        monitor_exit(thread, owner);
    return value_load(&result, method->result);
}

value jni_entry(struct thread *thread, struct method *method, ...)
{
    /* The first two keep the class alive, and are the start of a static method's arguments. */
    value all[method->argument_count + 2];
    const bool is_static = method->flags & ACC_STATIC;
    all[0].ref = all[1].ref = method->class->mirror;
    all[!is_static].bits = (uintptr_t)thread;
    va_list arguments;
    va_start(arguments, method);
    for (uint32_t i = 0; i < method->argument_count; i++)
        all[i + 2].bits = va_arg(arguments, uint64_t);
    va_end(arguments);
    if (!check_stack(thread))
        return ref_value(NULL);
    const struct site site = {.method = method};
    struct frame frame = {thread->top, &site};
    atomic_signal_fence(memory_order_release);
    thread->top = &frame;
    void *function = prepare(thread, method);
    const value result = function ? call(thread, method, function, all + !is_static) : all[0];
    thread->top = frame.caller;
    return result;
}
