/* What the EM asks of the VM. Only describe_method is required of a host. */
#include "hosts/classfile/describe.h"
#include "hosts/emvm/base/gc.h"
#include "hosts/emvm/classes/load.h"
#include "hosts/emvm/tiers/binding/binding.h"
#include "hosts/emvm/tiers/code.h"

static void describe_method(void *context, em_method handle, em_method_info *info)
{
    (void)context;
    const struct method *method = handle;
    info->class_name = method->class->name;
    info->name = method->name;
    info->descriptor = method->descriptor;
    info->source_file = method->class->file->source_file;
    info->bytecode_size = method->code ? method->code->length : 0;
    info->checksum = method->checksum;
}

static void put_graph(void *context, em_method handle, em_graph_sink *sink)
{
    (void)context;
    const struct method *method = handle;
    cf_put_graph(method->class->file, method->code, sink);
}

static void release_loader(void *context, em_loader loader)
{
    (void)context;
    code_release_loader(loader);
    loader_release(loader);
}

static em_loader value_loader(void *context, uintptr_t recorded)
{
    (void)context;
    struct loader *loader = ((const struct class *)recorded)->loader;
    return loader->can_unload ? loader : NULL;
}

static const char *value_name(void *context, uintptr_t recorded)
{
    (void)context;
    return ((const struct class *)recorded)->name;
}

static bool find_value(void *context, em_method handle, const char *name, uintptr_t *found)
{
    (void)context;
    /* The library's methods are called on the application's objects too. */
    struct loader *loader = ((const struct method *)handle)->class->loader;
    if (loader == vm.boot_loader && vm.app_loader)
        loader = vm.app_loader;
    *found = (uintptr_t)loader_find(loader, name);
    return *found != 0;
}

static void thread_started(void *context, em_thread_kind kind)
{
    (void)context, (void)kind;
    gc_register_thread();
}

static void thread_ending(void *context, em_thread_kind kind)
{
    (void)context, (void)kind;
    GC_unregister_my_thread();
}

static void warn(void *context, const char *message)
{
    (void)context;
    fprintf(stderr, "emvm: warning: %s\n", message);
}

static bool threads_race(void *context)
{
    (void)context;
    return vm.has_threads;
}

em_host binding_host(const char *program)
{
    return (em_host){.size = sizeof(em_host),
                     .context = &vm,
                     .plugin_directory = PKGLIBDIR,
                     .describe_method = describe_method,
                     .graph = put_graph,
                     .release_loader = release_loader,
                     .revert = code_revert,
                     .counting_changed = code_counting_changed,
                     .value_loader = value_loader,
                     .value_name = value_name,
                     .find_value = find_value,
                     .thread_started = thread_started,
                     .thread_ending = thread_ending,
                     .warn = warn,
                     .threads_race = threads_race,
                     .vm_name = "emvm " PACKAGE_VERSION,
                     .program = program};
}
