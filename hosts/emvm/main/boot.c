/* Brings up the class library. */
#include "hosts/emvm/base/fatal.h"
#include "hosts/emvm/classes/load.h"
#include "hosts/emvm/main/main.h"
#include "hosts/emvm/runtime/java.h"
#include "hosts/emvm/runtime/text.h"
#include "hosts/emvm/tiers/binding/binding.h"

static void create_primitives(void)
{
    static const char *const names[] = {"boolean", "char", "float", "double", "byte",
                                        "short",   "int",  "long",  "void"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        struct class *class = class_create(vm.boot_loader, names[i], NULL, 0);
        class->type = "ZCFDBSIJV"[i];
        class->package = vm.object_class->package;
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

static void adopt_main_thread(struct thread *thread)
{
    value arguments[3] = {{0}};
    arguments[1].ref = construct(thread, "java/lang/ThreadGroup", "()V", arguments);
    arguments[2].ref = string_new(thread, "main");
    vm.main_group = construct(thread, "java/lang/ThreadGroup",
                              "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", arguments);
    thread_adopt(thread, "main", vm.main_group);
}

__attribute__((noreturn)) static void fail(struct thread *thread)
{
    const value failure = ref_value(thread->exception);
    thread->exception = NULL;
    struct object *text = call_virtual(thread, "toString", "()Ljava/lang/String;", &failure).ref;
    fatal("cannot start: %s", text ? string_text(text) : failure.ref->class->name);
}

void boot(struct thread *thread)
{
    static const char system[] = "java/lang/System";
    vm.boot_loader = loader_create_boot();
    load_first_classes(thread);
    boot_class(thread, "java/lang/String");
    boot_class(thread, system);
    boot_class(thread, "java/lang/Class");
    adopt_main_thread(thread);
    /* These two register with SharedSecrets as they are initialised. */
    boot_class(thread, "java/lang/reflect/AccessibleObject");
    boot_class(thread, "java/lang/ref/Reference");
    vm.stack_overflow = make_error(thread, "java/lang/StackOverflowError", NULL);
    vm.out_of_memory = make_error(thread, "java/lang/OutOfMemoryError", "Java heap space");
    call_static(thread, system, "initPhase1", "()V", NULL);
    /* This one starts the module system, and prints its own errors. */
    if (call_static(thread, system, "initPhase2", "(ZZ)I", (value[]){int_value(true), {0}}).i)
        binding_exit(1);
    call_static(thread, system, "initPhase3", "()V", NULL);
    if (thread->exception)
        fail(thread);
    loader_of(call_static(thread, "jdk/internal/loader/ClassLoaders", "appClassLoader",
                          "()Ljava/lang/ClassLoader;", NULL)
                  .ref);
}
