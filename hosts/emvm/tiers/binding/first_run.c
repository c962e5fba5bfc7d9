/* A loader appears, and a method first runs. The interpreter is a step: its "compile" makes the
 * profiles that the configuration asks for, and translates the method with their counters. */
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/runtime/loader.h"
#include "hosts/emvm/tiers/binding/binding.h"
#include "hosts/emvm/tiers/interpreter/interpreter.h"
#include "hosts/emvm/tiers/interpreter/program.h"
#include "hosts/emvm/tiers/probes.h"

void binding_add_loader(struct loader *loader)
{
    em_error error;
    if (em_loader_add(vm.em, loader, loader->object ? loader->object->class->name : "boot",
                      &error) != EM_OK)
        fatal("%s", error.message);
}

void binding_start_method(struct method *method)
{
    if (method->class->loader != vm.boot_loader || strcmp(method->name, "main") == 0)
        vm.has_program_started = true;
    method->checksum = cf_checksum(method->class->file, method->code);
    /* The EM keeps the reason for a refusal, for `emprof why`. */
    em_method_start(vm.em, method->class->loader, method, NULL);
}

static em_status compile(void *context, em_job *job, void **code, em_error *error)
{
    (void)context;
    struct cf_graph graph;
    struct cf_error fault;
    struct profiles *profiles = NULL;
    const em_status status = profiles_open(job, &graph, &profiles, error);
    if (status != EM_OK)
        return status;
    *code = translate(job->method, &graph, profiles, NULL, &fault);
    cf_graph_free(&graph);
    return *code ? EM_OK : refuse_job(fault.message, error);
}

static void install(void *context, const em_job *job, void *code)
{
    (void)context;
    struct method *method = job->method;
    ((struct program *)code)->level = job->level;
    method->program = code;
    method->entry = (entry_point)interpreter_entry;
}

const em_step interpreter_step = {.size = sizeof(em_step), .compile = compile, .install = install};
