#include "hosts/emvm/boot.h"

#include "hosts/emvm/class_path.h"
#include "hosts/emvm/heap.h"
#include "hosts/emvm/java.h"
#include "hosts/emvm/loader.h"
#include "hosts/emvm/memory.h"
#include "hosts/emvm/text.h"

#include <langinfo.h>
#include <locale.h>
#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

struct class_path *boot_open_library(void)
{
    /* emvm's own classes come first, and so replace those of the JDK. */
    struct class_path *path = class_path_create();
    struct cf_error error;
    /* libzip converts each member's time, and without TZ each of those looks at a file. */
    const bool lacks_zone = !getenv("TZ");
    setenv("TZ", "UTC0", false);
    if (!class_path_add(path, PKGDATADIR "/emvm.jar", &error) ||
        !class_path_add(path, EMVM_JAVA_HOME "/jmods/java.base.jmod", &error))
        fatal("cannot read the class library: %s", error.message);
    if (lacks_zone)
        unsetenv("TZ");
    return path;
}

static void create_primitives(void)
{
    static const char *const names[] = {"boolean", "char", "float", "double", "byte",
                                        "short",   "int",  "long",  "void"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        struct class *class = class_create(vm.boot_loader, names[i], NULL, 0);
        class->type = "ZCFDBSIJV"[i];
        class->flags = ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT;
        vm.primitives[FIRST_ARRAY_TYPE + i] = class;
        if (class->type != 'V')
            vm.primitive_arrays[FIRST_ARRAY_TYPE + i] = class_array_of(class);
    }
}

static void load_first_classes(struct thread *thread)
{
    vm.object_class = loader_load(thread, vm.boot_loader, "java/lang/Object");
    vm.array_interfaces[0] = loader_load(thread, vm.boot_loader, "java/lang/Cloneable");
    vm.array_interfaces[1] = loader_load(thread, vm.boot_loader, "java/io/Serializable");
    vm.class_class = loader_load(thread, vm.boot_loader, "java/lang/Class");
    vm.string_class = loader_load(thread, vm.boot_loader, "java/lang/String");
    create_primitives();
    text_start();
}

static struct object *make_error(struct thread *thread, const char *name, const char *message)
{
    value arguments[] = {{0}, {.ref = message ? string_new(thread, message) : NULL}};
    return construct(thread, name, "(Ljava/lang/String;)V", arguments);
}

/* The system properties: what only C can find out, and the -D options. */
static void describe_system(struct thread *thread, const struct options *options, value *arguments)
{
    struct utsname system;
    uname(&system);
    const struct passwd *user = getpwuid(getuid());
    char *folder = getcwd(NULL, 0);
    setlocale(LC_CTYPE, "");
    /* clang-format off */
    const char *const facts[] = {
        "java.home", vm.java_home,
        "java.class.path", options->class_path,
        "java.vm.version", em_version(),
        "native.encoding", nl_langinfo(CODESET),
        "os.name", system.sysname,
        "os.version", system.release,
        "user.dir", folder ? folder : "/",
        "user.home", user ? user->pw_dir : "?",
        "user.name", user ? user->pw_name : "?",
    };
    /* clang-format on */
    arguments[0].ref = string_array(thread, facts, sizeof facts / sizeof *facts);
    arguments[1].ref = string_array(thread, options->properties.items, options->properties.count);
    setlocale(LC_CTYPE, "C");
    free(folder);
}

void boot(struct thread *thread, struct class_path *library, const struct options *options)
{
    vm.java_home = EMVM_JAVA_HOME;
    vm.boot_loader = loader_create(NULL, library);
    load_first_classes(thread);
    boot_class(thread, "java/lang/String");
    boot_class(thread, "java/lang/System");
    boot_class(thread, "java/lang/Class");
    thread_adopt_main(thread);
    value arguments[2];
    describe_system(thread, options, arguments);
    call_static(thread, "jdk/internal/util/SystemPropsOverlay", "prepare",
                "([Ljava/lang/String;[Ljava/lang/String;)V", arguments);
    /* These two register with SharedSecrets as they are initialised. */
    boot_class(thread, "java/lang/reflect/AccessibleObject");
    boot_class(thread, "java/lang/ref/Reference");
    vm.stack_overflow = make_error(thread, "java/lang/StackOverflowError", NULL);
    vm.out_of_memory = make_error(thread, "java/lang/OutOfMemoryError", "Java heap space");
    call_static(thread, "java/lang/System", "initPhase1", "()V", NULL);
    call_static(thread, "java/lang/System", "initPhase3", "()V", NULL);
    struct object *failure = thread->exception;
    if (failure) {
        thread->exception = NULL;
        struct object *text =
            call_virtual(thread, "toString", "()Ljava/lang/String;", &(value){.ref = failure}).ref;
        fatal("cannot start: %s", text ? string_text(text) : failure->class->name);
    }
}
