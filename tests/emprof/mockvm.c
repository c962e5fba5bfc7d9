/* A host that only pretends to run methods, to make profiles whose every figure is known.
 *
 *   mockvm [-XX:KEY=VALUE]... [-c CHECKSUM] [-r COPIES] [-d] [-t] [-u] [-v] OUT [CLASS NAME
 * CALLS]...
 *
 * -r numbers that many copies of each class, -d makes the first two compiles overlap, as on two of
 * the host's threads, and -u unloads the loader before the end. With -v, CLASS is a source path and
 * NAME a full name. Every method is this one, of 99 opcodes a call, with a handler that never runs:
 *
 *   3  int s = 0;
 *   4  for (int i = 0; i < 10; i++)
 *   5      s += i;
 *   6  return s;
 *   7  catch
 *
 * It is hot at 100 calls. The optimiser fails on a method called "broken", and no step takes
 * "refused". The clock is the mock's
 * own, so the file is the same on every run.
 *
 * With -t, the first three methods run for 20, 40 and 60 ms, and 5 ms more once they are optimised;
 * then the first is invalidated. Line 5 calls demo/Loop.sumAll, and the optimiser names its
 * callees. A method called "fleeting" has a loader of its own, which unloads at the end; that of
 * "cancelled" unloads during its compile. */
#include <em/em.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum {
    MILLISECOND = 1000000,
    SITE = 10
};

static const char configuration[] = "chains=main\n"
                                    "main.jits=quick,opt\n"
                                    "quick.file=mock\n"
                                    "opt.file=mock\n"
                                    "quick.genProfile=edges,values,traces\n"
                                    "opt.useProfile=edges,values\n"
                                    "edges.profilerType=EDGE_PROFILER\n"
                                    "edges.entryThreshold=100\n"
                                    "values.profilerType=VALUE_PROFILER\n"
                                    "traces.profilerType=TRACE_PROFILER\n"
                                    "-XX:em.profile.keepUnloaded=1000\n";

static const em_block blocks[] = {{0, 4, 4}, {4, 6, 3}, {10, 10, 6}, {20, 2, 2}, {22, 4, 2}};
static const em_edge edges[] = {{0, 0, 1},           {1, 1, 2}, {2, 1, 3}, {3, 2, 1},
                                {4, EM_NO_BLOCK, 4}, {5, 4, 1}, {6, 4, 3}};
static const em_line lines[] = {{0, 3}, {2, 4}, {10, 5}, {14, 4}, {20, 6}, {22, 7}};
static const uint32_t keys[COUNT(edges)] = {0, 1, 2, 3, 4, 5, 6};
static const uint8_t backedges[COUNT(edges)] = {0, 0, 0, 1, 0, 1, 0};
static const uint64_t runs_per_call[COUNT(edges)] = {1, 10, 1, 10, 0, 0, 0};

struct method {
    char *class_name;
    char *source_file;
    const char *name;
    uint64_t calls;
};

static struct {
    em_manager *em;
    uint64_t now;
    uint32_t checksum;
    bool overlaps;
    bool is_verbatim;
    bool is_timed;
    uint32_t compiles;
    em_error error;
} vm;

static void must(bool has_worked)
{
    if (has_worked)
        return;
    fprintf(stderr, "mockvm: failed: %s\n", vm.error.message);
    exit(EXIT_FAILURE);
}

static void describe_method(void *context, em_method handle, em_method_info *info)
{
    (void)context;
    const struct method *method = handle;
    *info = (em_method_info){method->class_name,  method->name, "()I",
                             method->source_file, 26,           vm.checksum};
    if (vm.is_verbatim) {
        info->full_name = method->name;
        info->source_file = method->class_name;
    }
}

static void give_graph(void *context, em_method method, em_graph_sink *sink)
{
    (void)context, (void)method;
    const em_graph graph = {blocks, edges, lines, COUNT(blocks), COUNT(edges), COUNT(lines)};
    const em_call call = {SITE, EM_CALL_DIRECT, "demo/Loop.sumAll()I", NULL};
    const em_graph_details details = {.size = sizeof details, .calls = &call, .call_count = 1};
    must(em_graph_put(sink, &graph, &vm.error) == EM_OK);
    must(!vm.is_timed || em_graph_put_details(sink, &details, &vm.error) == EM_OK);
}

static const char *value_name(void *context, uintptr_t value)
{
    (void)context;
    return (const char *)value;
}

static uint64_t now(void *context)
{
    (void)context;
    return vm.now;
}

static em_profile *create_profile(em_job *job, em_collector_kind kind, const em_profile_spec *spec)
{
    em_profile *profile = NULL;
    must(em_profile_create(em_job_collector(job, kind), job->method, spec, &profile, &vm.error) ==
         EM_OK);
    return profile;
}

/* Plants the counters, and counts all of the method's calls at once. */
static void run_method(em_job *job)
{
    const struct method *method = job->method;
    em_profile *profile = create_profile(
        job, EM_COLLECTOR_EDGE,
        &(em_profile_spec){sizeof(em_profile_spec), keys, backedges, COUNT(keys), vm.checksum});
    *em_profile_entries(profile) = method->calls;
    for (size_t i = 0; i < COUNT(keys); i++)
        *em_profile_counter(profile, keys[i]) = method->calls * runs_per_call[i];

    profile = create_profile(
        job, EM_COLLECTOR_VALUE,
        &(em_profile_spec){sizeof(em_profile_spec), &(uint32_t){SITE}, NULL, 1, vm.checksum});
    for (int i = 0; i < 4; i++)
        em_value_record(em_value_site_find(profile, SITE),
                        (uintptr_t)(i < 3 ? method->class_name : "demo/Rare"));

    em_trace *trace = NULL;
    profile = create_profile(job, EM_COLLECTOR_TRACE, NULL);
    must(em_trace_add(profile, 4, 16, 4, &trace, &vm.error) == EM_OK);
    *em_trace_counter(trace) = method->calls * 10;
}

static void *drain(void *unused)
{
    while (vm.compiles < 2)
        em_drain(vm.em, 10 * MILLISECOND, NULL);
    return unused;
}

/* The next compile runs on another thread, while this one is under way. */
static void overlap_with_next(void)
{
    vm.now += MILLISECOND / 2;
    pthread_t thread;
    must(pthread_create(&thread, NULL, drain, NULL) == 0 && pthread_join(thread, NULL) == 0);
}

static em_status compile(void *context, em_job *job, void **code, em_error *error)
{
    (void)context, (void)code;
    static const uint32_t inlines[EM_INLINE_EVENTS] = {20, 12, 1, 2, 7, 3, 7, 6};
    const struct method *method = job->method;
    if (strcmp(method->name, "refused") == 0)
        return EM_ERROR_UNSUPPORTED;
    if (job->level == 0) {
        run_method(job);
        return EM_OK;
    }
    if (++vm.compiles == 1 && vm.overlaps)
        overlap_with_next();
    if (strcmp(method->name, "cancelled") == 0) {
        vm.now += 121 * MILLISECOND;
        return em_loader_unload(vm.em, job->loader, error);
    }
    for (uint32_t depth = 0; vm.is_timed && depth < 2; depth++)
        em_job_inline_callee(job, job->method, depth, 5, depth ? "it is recursive" : NULL);
    em_job_phase(job, "inline");
    vm.now += MILLISECOND;
    for (em_inline_event event = EM_INLINE_CALL; event < EM_INLINE_EVENTS; event++) {
        for (uint32_t i = 0; i < inlines[event]; i++)
            em_job_inline(job, event);
    }
    em_job_phase(job, "emit");
    vm.now += 2 * MILLISECOND;
    if (strcmp(method->name, "broken") != 0)
        return EM_OK;
    snprintf(error->message, sizeof error->message, "no registers for %s", method->class_name);
    return EM_ERROR_COMPILE;
}

static void create_em(const char *const *overrides, size_t override_count)
{
    const em_config_source source = {sizeof source, "mock", configuration, overrides,
                                     override_count};
    const em_host host = {.size = sizeof host,
                          .describe_method = describe_method,
                          .graph = give_graph,
                          .value_name = value_name,
                          .now = now};
    const em_step step = {.size = sizeof step, .compile = compile};
    em_config *config = NULL;
    must(em_config_load(&source, &config, &vm.error) == EM_OK &&
         em_create(&host, config, &vm.em, &vm.error) == EM_OK &&
         em_step_register(vm.em, "mock", &step, &vm.error) == EM_OK);
}

static void start_method(struct method *method, char **words, size_t copy, size_t copies)
{
    const char *slash = strrchr(words[0], '/');
    method->name = words[1];
    method->calls = strtoull(words[2], NULL, 10);
    must((copies > 1 ? asprintf(&method->class_name, "%s%zu", words[0], copy)
                     : asprintf(&method->class_name, "%s", words[0])) >= 0 &&
         asprintf(&method->source_file, "%s.java", slash ? slash + 1 : words[0]) >= 0);
    const bool has_loader = strcmp(words[1], "fleeting") == 0 || strcmp(words[1], "cancelled") == 0;
    must(!has_loader || em_loader_add(vm.em, method, words[0], &vm.error) == EM_OK);
    const em_status status =
        em_method_start(vm.em, has_loader ? (em_loader)method : &vm, method, &vm.error);
    must(status == EM_OK || status == EM_ERROR_UNSUPPORTED); /* a filter may reject it */
}

static void end_timed_run(struct method *methods, size_t count)
{
    em_sample(vm.em, &methods[0], 1, 5 * MILLISECOND);
    em_sample(vm.em, &methods[1], 1, 5 * MILLISECOND);
    em_sample(vm.em, NULL, 0, 7 * MILLISECOND);
    must(em_method_invalidate(vm.em, &methods[0], 1, "a guess was wrong", &vm.error) == EM_OK);
    for (size_t i = 0; i < count; i++)
        must(strcmp(methods[i].name, "fleeting") != 0 ||
             em_loader_unload(vm.em, &methods[i], &vm.error) == EM_OK);
}

static void run(const char *path, char **words, size_t count, size_t copies, bool unloads)
{
    static struct method *methods; /* the EM keeps their names to the end */
    methods = calloc(count * copies + 1, sizeof *methods);
    must(methods && em_loader_add(vm.em, &vm, count ? words[0] : NULL, &vm.error) == EM_OK);
    for (size_t i = 0; i < count * copies; i++)
        start_method(&methods[i], words + 3 * (i % count), i / count, copies);
    for (size_t i = 0; vm.is_timed && i < 3; i++)
        em_sample(vm.em, &methods[i], 0, (i + 1) * 20 * MILLISECOND);
    vm.now += 50 * MILLISECOND;
    must(em_tick(vm.em, NULL, &vm.error) == EM_OK);
    vm.now += MILLISECOND;
    must(em_drain(vm.em, EM_FOREVER, &vm.error) == EM_OK);
    vm.now += 10 * MILLISECOND;
    if (vm.is_timed)
        end_timed_run(methods, count);
    must(!unloads || em_loader_unload(vm.em, &vm, &vm.error) == EM_OK);
    em_snapshot *snapshot = NULL;
    must(em_snapshot_take(vm.em, 0, &snapshot, &vm.error) == EM_OK &&
         em_snapshot_write(snapshot, path, &vm.error) == EM_OK);
    em_snapshot_free(snapshot);
}

int main(int argc, char **argv)
{
    const char *overrides[16];
    size_t override_count = 0;
    size_t copies = 1;
    bool unloads = false;
    for (int letter = 0; (letter = getopt(argc, argv, "+X:c:r:dtuv")) != -1;) {
        must(letter != '?' && override_count < COUNT(overrides));
        if (letter == 'X')
            overrides[override_count++] = optarg + strlen("X:");
        else if (letter == 'c')
            vm.checksum = (uint32_t)strtoul(optarg, NULL, 10);
        else if (letter == 'r')
            copies = strtoul(optarg, NULL, 10);
        else if (letter == 'd')
            vm.overlaps = true;
        else if (letter == 't')
            vm.is_timed = true;
        else if (letter == 'v')
            vm.is_verbatim = true;
        else
            unloads = true;
    }
    must(optind < argc);
    create_em(overrides, override_count);
    run(argv[optind], argv + optind + 1, (size_t)(argc - optind - 1) / 3, copies, unloads);
    return EXIT_SUCCESS;
}
