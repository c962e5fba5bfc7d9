/* What the class library asks about the VM's options: properties and assertions. */
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/base/options.h"
#include "hosts/emvm/classes/boot_path.h"
#include "hosts/emvm/jdk/natives/natives.h"
#include "hosts/emvm/runtime/heap.h"
#include "hosts/emvm/runtime/loader.h"

/* Where Debian's java looks for a program's JNI libraries. */
#define LIBRARY_PATH                                                                               \
    "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:"                  \
    "/usr/lib/x86_64-linux-gnu:/usr/lib/jni:/lib:/usr/lib"

/* Options are in the locale's encoding. */
static struct object *platform_string(struct thread *thread, const char *text, size_t length)
{
    static struct object *(*_Atomic decode)(struct thread *, const char *);
    if (!decode)
        decode = jdk_function("libjava.so", "JNU_NewStringPlatform");
    char *part = or_die(strndup(text, length));
    struct object *string = thread->exception ? NULL : decode(thread, part);
    free(part);
    return string;
}

static struct object **add_property(struct thread *thread, struct object **next, const char *text)
{
    const size_t length = strcspn(text, "=");
    *next++ = platform_string(thread, text, length);
    *next++ = platform_string(thread, text + length + (text[length] != '\0'), SIZE_MAX);
    return next;
}

/* Keys and values by turns. Of two with one key, the later counts. */
JVM(struct object *, GetProperties)
{
    const char *libraries = getenv("LD_LIBRARY_PATH");
    const char *const own[] = {
        format_text("java.home=%s", vm.java_home),
        format_text("sun.boot.library.path=%s/lib", vm.java_home),
        format_text("java.library.path=%s%s" LIBRARY_PATH, libraries ? libraries : "",
                    libraries ? ":" : ""),
        format_text("java.vm.version=%s", em_version()),
        "java.class.path=",
        "java.vm.name=emvm",
        "java.vm.vendor=libem",
        "java.vm.info=mixed mode",
        "java.vm.specification.name=Java Virtual Machine Specification",
        "java.vm.specification.vendor=Oracle Corporation",
        "java.vm.specification.version=17",
        "jdk.debug=release",
    };
    const uint32_t own_count = sizeof own / sizeof *own;
    const uint32_t count = own_count + options.properties.count;
    struct object *array = boot_array(thread, vm.string_class->name, 2 * count);
    struct object **next = array ? ELEMENTS(array, struct object *) : NULL;
    for (uint32_t i = 0; array && i < count; i++)
        next = add_property(thread, next,
                            i < own_count ? own[i] : options.properties.items[i - own_count]);
    return array;
}

JVM(struct object *, GetVmArguments)
{
    struct object *array = boot_array(thread, vm.string_class->name, options.given.count);
    for (uint32_t i = 0; array && i < options.given.count; i++)
        ELEMENTS(array, struct object *)
    [i] = platform_string(thread, options.given.items[i], SIZE_MAX);
    return array;
}

struct directive {
    enum {
        FOR_SYSTEM,
        FOR_PROGRAM,
        FOR_PACKAGE,
        FOR_CLASS
    } scope;
    const char *name;
    size_t length;
    bool enables;
};

static struct directive read_directive(const char *option)
{
    const char *colon = strchr(option, ':');
    struct directive directive = {FOR_CLASS, colon ? colon + 1 : "", 0, option[1] == 'e'};
    directive.length = strlen(directive.name);
    if (!directive.length) {
        const bool is_system = strcmp(option + 2, "sa") == 0 || strstr(option, "system");
        directive.scope = is_system ? FOR_SYSTEM : FOR_PROGRAM;
    } else if (directive.length >= 3 && strcmp(directive.name + directive.length - 3, "...") == 0) {
        directive.scope = FOR_PACKAGE;
        directive.length -= 3;
    }
    return directive;
}

/* How closely it fits a class: 0 for not at all. */
static size_t closeness(const struct directive *directive, const char *name, bool is_system)
{
    if (directive->scope == FOR_CLASS)
        return strcmp(directive->name, name) == 0 ? SIZE_MAX : 0;
    if (directive->scope != FOR_PACKAGE)
        return is_system == (directive->scope == FOR_SYSTEM);
    const bool holds = directive->length
                           ? strncmp(name, directive->name, directive->length + 1) == 0
                           : !strchr(name, '.');
    return holds ? directive->length + 2 : 0;
}

JVM(int32_t, DesiredAssertionStatus, STATIC, struct object *mirror)
{
    char *name = dotted_name(class_of(mirror)->name);
    size_t closest = 1;
    bool is_enabled = false;
    for (uint32_t i = 0; i < options.assertions.count; i++) {
        const struct directive directive = read_directive(options.assertions.items[i]);
        const size_t fit = closeness(&directive, name, !class_of(mirror)->loader->object);
        if (fit >= closest) {
            closest = fit;
            is_enabled = directive.enables;
        }
    }
    free(name);
    return is_enabled;
}

/* Lists the directives for classes, or for packages. Returns their flags. */
static struct object *list_directives(struct thread *thread, bool of_classes, struct object **names)
{
    const uint32_t most = options.assertions.count;
    struct object *flags = new_array(thread, class_array_of(class_primitive('Z')), (int32_t)most);
    *names = boot_array(thread, vm.string_class->name, most);
    int32_t count = 0;
    for (uint32_t i = 0; i < most && !thread->exception; i++) {
        const struct directive directive = read_directive(options.assertions.items[i]);
        if (directive.scope == (of_classes ? FOR_CLASS : FOR_PACKAGE)) {
            ELEMENTS(*names, struct object *)
            [count] = platform_string(thread, directive.name, directive.length);
            ELEMENTS(flags, bool)[count++] = directive.enables;
        }
    }
    shorten(*names, count);
    return shorten(flags, count);
}

JVM(struct object *, AssertionStatusDirectives)
{
    struct object *all = boot_object(thread, "java/lang/AssertionStatusDirectives");
    if (!all)
        return NULL;
    MEMBER(all, "classEnabled", struct object *) =
        list_directives(thread, true, &MEMBER(all, "classes", struct object *));
    MEMBER(all, "packageEnabled", struct object *) =
        list_directives(thread, false, &MEMBER(all, "packages", struct object *));
    for (uint32_t i = 0; i < options.assertions.count; i++) {
        const struct directive directive = read_directive(options.assertions.items[i]);
        if (directive.scope == FOR_PROGRAM)
            MEMBER(all, "deflt", bool) = directive.enables;
    }
    return all;
}
