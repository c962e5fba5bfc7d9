/* emvm: starts the EM and the class library, and runs the program's main method. */
#include "hosts/emvm/boot.h"
#include "hosts/emvm/class_path.h"
#include "hosts/emvm/heap.h"
#include "hosts/emvm/interpreter.h"
#include "hosts/emvm/java.h"
#include "hosts/emvm/loader.h"
#include "hosts/emvm/manager.h"
#include "hosts/emvm/memory.h"
#include "hosts/emvm/signals.h"
#include "hosts/emvm/text.h"

#include <dirent.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

struct vm vm;
static struct options options;
static struct class_path *library;

/* Other threads go on running, so the process ends without the libraries' destructors. */
__attribute__((noreturn)) static void end_process(int status)
{
    fflush(NULL);
    _exit(status);
}

void fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("emvm: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    end_process(EXIT_FAILURE);
}

void vm_exit(int status)
{
    end_process(manager_stop() || status ? status : EXIT_FAILURE);
}

/* As in java, a missing entry is passed over. */
static void add_entry(const char *file)
{
    struct cf_error error;
    if (access(file, F_OK) == 0 && !class_path_add(vm.app_loader->path, file, &error))
        fprintf(stderr, "emvm: warning: %s\n", error.message);
}

static void add_jars_in(const char *folder)
{
    struct dirent **names = NULL;
    const int count = scandir(folder, &names, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *extension = strrchr(names[i]->d_name, '.');
        char *file = NULL;
        if (extension && strcasecmp(extension, ".jar") == 0 &&
            asprintf(&file, "%s/%s", folder, names[i]->d_name) > 0) {
            add_entry(file);
            free(file);
        }
        free(names[i]);
    }
    free(names);
}

static void add_class_path(const char *path)
{
    char *copy = or_die(strdup(path));
    for (char *rest = copy; rest;) {
        char *entry = strsep(&rest, ":");
        char *star = strrchr(entry, '*');
        if (star && !star[1] && (star == entry || star[-1] == '/')) {
            *star = '.';
            add_jars_in(entry);
        } else {
            add_entry(*entry ? entry : ".");
        }
    }
    free(copy);
}

__attribute__((noreturn)) static void fail_to_start(struct thread *thread, const char *what,
                                                    const char *name)
{
    const value failure = ref_value(thread->exception);
    thread->exception = NULL;
    struct object *cause = call_virtual(thread, "toString", "()Ljava/lang/String;", &failure).ref;
    fatal("cannot %s %s: %s", what, name, cause ? string_text(cause) : failure.ref->class->name);
}

/* Adds a jar, and what its manifest names, to the class path. Returns its main class's name. */
static struct object *open_jar(struct thread *thread, const char *jar)
{
    struct cf_error error;
    if (!class_path_add(vm.app_loader->path, jar, &error))
        fatal("%s", error.message);
    struct object *words = call_static(thread, "jdk/internal/emvm/JarManifest", "read",
                                       "(Ljava/lang/String;)[Ljava/lang/String;",
                                       &(value){.ref = string_new(thread, jar)})
                               .ref;
    if (thread->exception)
        fail_to_start(thread, "read the manifest of", jar);
    if (!words)
        fatal("%s has no Main-Class in its manifest; run it as: emvm -cp JAR CLASS", jar);
    for (int32_t i = 1; i < words->length; i++) {
        char *file = string_text(ELEMENTS(words, struct object *)[i]);
        add_entry(file);
        free(file);
    }
    return ELEMENTS(words, struct object *)[0];
}

static struct method *find_main(struct thread *thread)
{
    if (options.main_class)
        add_class_path(options.class_path);
    struct object *given = options.main_class ? string_new(thread, options.main_class)
                                              : open_jar(thread, options.class_path);
    char *name = string_to_class_name(given);
    struct class *class = loader_search(thread, vm.app_loader, name);
    if (thread->exception)
        fail_to_start(thread, "load the main class", string_text(given));
    if (!class)
        fatal("cannot find the main class %s on the class path %s", string_text(given),
              options.class_path);
    free(name);
    struct method *method = class_find_method(class, "main", "([Ljava/lang/String;)V");
    if (!method || !(method->flags & ACC_STATIC) || !(method->flags & ACC_PUBLIC))
        fatal("%s has no method public static void main(String[])", string_text(given));
    return class_initialize(thread, class) ? method : NULL;
}

static void run_program(struct thread *thread)
{
    boot(thread, library, &options);
    const value arguments =
        ref_value(string_array(thread, options.arguments, options.argument_count));
    struct method *method = find_main(thread);
    if (method)
        invoke(thread, method, &arguments);
    const int status = thread->exception ? EXIT_FAILURE : EXIT_SUCCESS;
    thread_finish_main(thread);
    call_static(thread, "java/lang/Shutdown", "shutdown", "()V", NULL);
    vm_exit(status);
}

int main(int argc, char **argv)
{
    options = options_read(argc, (const char *const *)argv);
    library = boot_open_library();
    signals_start();
    heap_start(options.heap_limit);
    interpreter_start();
    manager_start(options.configuration, options.overrides.items, options.overrides.count);
    thread_run_main(run_program);
}
