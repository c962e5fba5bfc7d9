/* How emvm embeds libem: the interpreter as a step, the host's callbacks, and the EM's life.
 * An em_method is a struct method, an em_loader a struct loader, and a value a struct class. */
#include "hosts/emvm/manager.h"

#include "hosts/classfile/describe.h"
#include "hosts/classfile/opcodes.h"
#include "hosts/emvm/code/code.h"
#include "hosts/emvm/collector.h"
#include "hosts/emvm/interpreter.h"
#include "hosts/emvm/interpreter/program.h"
#include "hosts/emvm/loader.h"
#include "hosts/emvm/memory.h"
#include "hosts/emvm/options.h"
#include "hosts/emvm/quick/quick.h"

#include <strings.h>

#define STOP_TIMEOUT UINT64_C(10000000000)

/* The interpreter as a step. Its "compile" makes the profiles that the configuration asks for, and
 * translates the method with their counters' addresses in the code. */

struct profiles {
    em_collector *collectors[MAX_PROBES]; /* by kind */
    em_profile *profiles[MAX_PROBES];
};

/* Edges and blocks are keyed by their index, and calls by their offset. */
static uint32_t list_keys(em_collector_kind kind, const struct cf_code *code,
                          const struct cf_graph *graph, uint32_t *keys, uint8_t *backedges)
{
    uint32_t count = 0;
    for (; kind == EM_COLLECTOR_EDGE && count < graph->edge_count; count++) {
        keys[count] = count;
        backedges[count] = graph->edges[count].backedge;
    }
    for (; kind == EM_COLLECTOR_BLOCK && count < graph->block_count; count++)
        keys[count] = count;
    for (uint32_t pc = 0; kind == EM_COLLECTOR_VALUE && pc < code->length;
         pc += cf_instruction_length(code->bytes, code->length, pc)) {
        if (code->bytes[pc] == OP_INVOKEVIRTUAL || code->bytes[pc] == OP_INVOKEINTERFACE)
            keys[count++] = pc;
    }
    return count;
}

em_status manager_open_profile(const em_job *job, em_collector_kind kind,
                               const struct cf_graph *graph, em_profile **profile, em_error *error)
{
    em_collector *collector = em_job_collector(job, kind);
    struct method *method = job->method;
    if (!collector)
        return EM_OK;
    const size_t most = (size_t)method->code->length + graph->edge_count;
    uint32_t *keys = allocate(most * sizeof *keys);
    uint8_t *backedges = allocate(most);
    const em_profile_spec spec = {
        .size = sizeof spec,
        .keys = keys,
        .backedges = kind == EM_COLLECTOR_EDGE ? backedges : NULL,
        .key_count = list_keys(kind, method->code, graph, keys, backedges),
        .checksum = method->checksum,
    };
    const em_status status = em_profile_create(collector, method, &spec, profile, error);
    free(backedges);
    free(keys);
    return status == EM_ERROR_EXISTS ? EM_OK : status;
}

em_status manager_open_trace(const em_job *job, const struct cf_graph *graph, em_profile **profile,
                             em_trace **trace, em_error *error)
{
    const struct method *method = job->method;
    const em_status status = manager_open_profile(job, EM_COLLECTOR_TRACE, graph, profile, error);
    if (status != EM_OK || !*profile)
        return status;
    const uint32_t line = cf_line_at(method->class->file, method->code, 0);
    return em_trace_add(*profile, 0, method->code->length, line, trace, error);
}

static em_status refuse(const struct cf_error *fault, em_error *error)
{
    snprintf(error->message, sizeof error->message, "%s", fault->message);
    return EM_ERROR_UNSUPPORTED;
}

em_status profiles_open(const em_job *job, struct cf_graph *graph, struct profiles **profiles,
                        em_error *error)
{
    const struct method *method = job->method;
    struct cf_error fault;
    if (!cf_graph_build(method->code, graph, &fault))
        return refuse(&fault, error);
    struct profiles *opened = *profiles = loader_allocate(job->loader, sizeof *opened);
    em_status status = EM_OK;
    for (em_collector_kind kind = 0; kind <= EM_COLLECTOR_BLOCK && status == EM_OK; kind++) {
        opened->collectors[kind] = em_job_collector(job, kind);
        status = manager_open_profile(job, kind, graph, &opened->profiles[kind], error);
    }
    if (status != EM_OK)
        cf_graph_free(graph);
    return status;
}

em_collector *profiles_collector(const struct profiles *profiles, em_collector_kind kind)
{
    return profiles ? profiles->collectors[kind] : NULL;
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
    return *code ? EM_OK : refuse(&fault, error);
}

static void install(void *context, const em_job *job, void *code)
{
    (void)context;
    struct method *method = job->method;
    ((struct program *)code)->level = job->level;
    method->program = code;
    method->entry = (entry_point)interpreter_entry;
}

static em_counter *find_counter(const em_profile *profile, em_collector_kind kind, enum event event,
                                uint32_t key)
{
    if (!profile || kind == EM_COLLECTOR_VALUE)
        return NULL;
    if (event == EVENT_ENTRY)
        return em_profile_entries(profile);
    if (kind == EM_COLLECTOR_ENTRY_BACKEDGE)
        return event == EVENT_BACKEDGE ? em_profile_backedges(profile) : NULL;
    const bool counts_it = (kind == EM_COLLECTOR_BLOCK) == (event == EVENT_BLOCK);
    return counts_it ? em_profile_counter(profile, key) : NULL;
}

uint32_t profiles_probes(const struct profiles *profiles, enum event event, uint32_t key,
                         struct probe probes[MAX_PROBES])
{
    uint32_t count = 0;
    for (em_collector_kind kind = 0; profiles && kind <= EM_COLLECTOR_BLOCK; kind++) {
        em_profile *profile = profiles->profiles[kind];
        em_counter *counter = find_counter(profile, kind, event, key);
        if (!counter)
            continue;
        em_collector_info info = {.size = sizeof info};
        em_collector_describe(profiles->collectors[kind], &info, NULL);
        const bool is_entry = event == EVENT_ENTRY;
        const uint64_t threshold = is_entry ? info.entry_threshold : info.backedge_threshold;
        probes[count++] = (struct probe){
            .counter = counter,
            .is_plain = info.mode == EM_COUNTERS_PLAIN && !info.sync &&
                        info.counting == EM_COUNTING_CONTINUOUS,
            .layout = em_profile_layout(profile),
            .collector = profiles->collectors[kind],
            .profile = profile,
            .threshold = info.sync ? threshold : 0,
            .backedge = is_entry ? EM_NO_KEY : key,
        };
    }
    return count;
}

void probe_count(const struct probe *probe, uint32_t thread)
{
    if (!em_collector_is_counting(probe->collector))
        return;
    const uint64_t count = em_count(probe->counter, 1, probe->layout, thread);
    if (probe->threshold && count % probe->threshold == 0)
        em_profile_reached(probe->profile, probe->backedge, NULL);
}

em_value_site *profiles_receiver_site(const struct profiles *profiles, uint32_t pc)
{
    const em_profile *profile = profiles ? profiles->profiles[EM_COLLECTOR_VALUE] : NULL;
    return profile ? em_value_site_find(profile, pc) : NULL;
}

/* The host's callbacks. */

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

static void revert(void *context, em_method method, uint32_t level)
{
    (void)context;
    code_revert(method, level);
}

static void counting_changed(void *context, em_collector *collector, bool counting)
{
    (void)context;
    code_counting_changed(collector, counting);
}

static const struct class *recorded_class(uintptr_t recorded)
{
    return (const struct class *)recorded;
}

static em_loader value_loader(void *context, uintptr_t recorded)
{
    (void)context;
    struct loader *loader = recorded_class(recorded)->loader;
    return loader->can_unload ? loader : NULL;
}

static const char *value_name(void *context, uintptr_t recorded)
{
    (void)context;
    return recorded_class(recorded)->name;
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
    struct GC_stack_base stack;
    GC_get_stack_base(&stack);
    GC_register_my_thread(&stack);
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

/* Calls to the EM. */

static atomic_bool has_program_started;

em_status manager_read_switch(em_manager *em, const char *key, bool *is_on, em_error *error)
{
    const char *text = em_config_property(em_get_config(em), key);
    *is_on = text && (strcasecmp(text, "on") == 0 || strcasecmp(text, "true") == 0);
    if (!text || *is_on || strcasecmp(text, "off") == 0 || strcasecmp(text, "false") == 0)
        return EM_OK;
    snprintf(error->message, sizeof error->message, "%s cannot be '%.80s'; allowed are on, off",
             key, text);
    return EM_ERROR_CONFIG;
}

void manager_start(const char *configuration, const char *const *overrides, size_t override_count)
{
    const em_config_source source = {.size = sizeof source,
                                     .name = configuration,
                                     .overrides = overrides,
                                     .override_count = override_count};
    char *program = options_program();
    const em_host host = {.size = sizeof host,
                          .context = &vm,
                          .plugin_directory = PKGLIBDIR,
                          .describe_method = describe_method,
                          .graph = put_graph,
                          .release_loader = release_loader,
                          .revert = revert,
                          .counting_changed = counting_changed,
                          .value_loader = value_loader,
                          .value_name = value_name,
                          .find_value = find_value,
                          .thread_started = thread_started,
                          .thread_ending = thread_ending,
                          .warn = warn,
                          .threads_race = threads_race,
                          .vm_name = "emvm " PACKAGE_VERSION,
                          .program = program};
    const em_step interpreter = {
        .size = sizeof interpreter, .compile = compile, .install = install};
    em_config *config = NULL;
    bool names_code = false;
    em_error error;
    if (em_config_load(&source, &config, &error) != EM_OK ||
        em_create(&host, config, &vm.em, &error) != EM_OK ||
        em_step_register(vm.em, "interpreter", &interpreter, &error) != EM_OK ||
        em_step_register(vm.em, "quick", &quick_step, &error) != EM_OK ||
        manager_read_switch(vm.em, "emvm.perfMap", &names_code, &error) != EM_OK ||
        em_start(vm.em, &error) != EM_OK)
        fatal("%s", error.message);
    free(program);
    if (names_code)
        code_open_perf_map();
}

void manager_report_exit(int status)
{
    em_error error;
    if (em_report_exit(vm.em, has_program_started, (uint8_t)status, &error) != EM_OK)
        warn(NULL, error.message);
}

bool manager_stop(int status)
{
    em_error error;
    manager_report_exit(status);
    if (em_stop(vm.em, STOP_TIMEOUT, &error) == EM_OK)
        return true;
    fprintf(stderr, "emvm: %s\n", error.message);
    return false;
}

void manager_start_method(struct method *method)
{
    if (method->class->loader != vm.boot_loader || strcmp(method->name, "main") == 0)
        has_program_started = true;
    method->checksum = cf_checksum(method->class->file, method->code);
    /* The EM keeps the reason for a refusal, for `emprof why`. */
    em_method_start(vm.em, method->class->loader, method, NULL);
}

void manager_add_loader(struct loader *loader)
{
    em_error error;
    if (em_loader_add(vm.em, loader, loader->object ? loader->object->class->name : "boot",
                      &error) != EM_OK)
        fatal("%s", error.message);
}

void manager_unload(struct loader *loader)
{
    em_loader_unload(vm.em, loader, NULL);
}
