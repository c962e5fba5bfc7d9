/* A whole embedding of libem, in a VM whose methods add up the numbers below n.
 * Its first step counts as it loops; its second knows the formula. It compiles as C and as C++.
 *
 *     cc embed.c $(pkg-config --cflags --libs libem)
 */
#include <em/em.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The compiler's own numbers for a method's edges, with the backedges first. */
enum {
    LOOP_KEY,
    EXIT_KEY,
    KEY_COUNT
};

struct method {
    const char *name;
    em_counter *entries;
    em_counter *edges; /* by key */
    em_counter_layout layout;
    uint32_t level; /* of the installed code; compiler threads change it */
};

/* A loader: methods that come and go together. */
struct module {
    struct method busy;
    struct method idle;
};

static const char configuration[] = "chains=main\n"
                                    "main.jits=COUNTING,OPTIMISING\n"
                                    "COUNTING.file=toy\n"
                                    "COUNTING.genProfile=EDGES\n"
                                    "OPTIMISING.file=toy\n"
                                    "OPTIMISING.useProfile=EDGES\n"
                                    "EDGES.profilerType=EDGE_PROFILER\n"
                                    "EDGES.entryThreshold=10000\n"
                                    "EDGES.tbsTimeout=5ms\n";

static em_error error;

static void check(em_status status)
{
    if (status != EM_OK) {
        fprintf(stderr, "embed: %s\n", error.message);
        exit(1);
    }
}

static void describe_method(void *context, em_method method, em_method_info *info)
{
    (void)context;
    info->full_name = info->name = ((const struct method *)method)->name;
    info->source_file = __FILE__;
}

/* Only now may the module's memory go: a compiler thread may have used it after the unload. */
static void release_loader(void *context, em_loader loader)
{
    (void)context;
    puts("released the module");
    free(loader);
}

/* The first step plants counters. A real second step would read them with em_job_counts. */
static em_status compile(void *context, em_job *job, void **code, em_error *failure)
{
    static const uint8_t backedges[KEY_COUNT] = {1, 0};
    const em_profile_spec spec = {sizeof spec, NULL, backedges, KEY_COUNT, 0};
    struct method *method = (struct method *)job->method;
    em_collector *edges = em_job_collector(job, EM_COLLECTOR_EDGE);
    (void)context;
    *code = method;
    if (!edges)
        return EM_OK;
    em_profile *profile = NULL;
    const em_status status = em_profile_create(edges, method, &spec, &profile, failure);
    method->entries = em_profile_entries(profile);
    method->edges = em_profile_counter(profile, 0);
    method->layout = em_profile_layout(profile);
    return status;
}

static void install(void *context, const em_job *job, void *code)
{
    (void)context;
    __atomic_store_n(&((struct method *)code)->level, job->level, __ATOMIC_RELEASE);
}

static bool is_optimised(const struct method *method)
{
    return __atomic_load_n(&method->level, __ATOMIC_ACQUIRE) > 0;
}

static uint64_t call(const struct method *method, uint64_t n)
{
    if (is_optimised(method))
        return n * (n - 1) / 2;
    /* A compiler would bake the counters' addresses into the code. */
    em_count(method->entries, 1, method->layout, 0);
    uint64_t sum = 0;
    for (uint64_t i = 0; i < n; i++) {
        sum += i;
        em_count(&method->edges[LOOP_KEY], 1, method->layout, 0);
    }
    em_count(&method->edges[EXIT_KEY], 1, method->layout, 0);
    return sum;
}

static em_manager *start_em(void)
{
    const em_config_source source = {sizeof source, "toy", configuration, NULL, 0, NULL};
    em_config *config = NULL;
    check(em_config_load(&source, &config, &error));

    em_host host;
    memset(&host, 0, sizeof host);
    host.size = sizeof host;
    host.describe_method = describe_method;
    host.release_loader = release_loader;
    em_manager *em = NULL;
    check(em_create(&host, config, &em, &error));

    em_step step;
    memset(&step, 0, sizeof step);
    step.size = sizeof step;
    step.compile = compile;
    step.install = install;
    check(em_step_register(em, "toy", &step, &error));
    check(em_start(em, &error));
    return em;
}

/* Any thread may come first to a method. The others wait for its code. */
static void prepare(em_manager *em, struct module *module, struct method *method)
{
    const em_status status = em_method_start(em, module, method, &error);
    check(status == EM_ERROR_EXISTS ? em_method_await(em, method, EM_FOREVER, &error) : status);
}

static void make_hot(em_manager *em, struct method *method)
{
    while (!is_optimised(method))
        call(method, 10);
    check(em_drain(em, EM_FOREVER, &error));
}

static void explain(em_manager *em, struct method *method)
{
    em_explanation explanation;
    explanation.size = sizeof explanation;
    check(em_method_explain(em, method, &explanation, &error));
    printf("%s: %s\n", method->name, explanation.text);
}

/* As in a server that forks: parent and child each go on with threads of their own. */
static void make_hot_in_a_child(em_manager *em, struct method *method)
{
    check(em_pause(em, &error));
    fflush(stdout);
    const pid_t child = fork();
    check(em_start(em, &error));
    if (child == 0) {
        make_hot(em, method);
        printf("in a child, ");
        explain(em, method);
        check(em_stop(em, EM_FOREVER, &error));
        exit(0);
    }
    if (child < 0 || waitpid(child, NULL, 0) < 0)
        perror("embed: fork");
}

int main(void)
{
    em_manager *em = start_em();
    struct module *module = (struct module *)calloc(1, sizeof *module);
    if (!module)
        return 1;
    module->busy.name = "busy";
    module->idle.name = "idle";
    check(em_loader_add(em, module, "the module", &error));
    prepare(em, module, &module->busy);
    prepare(em, module, &module->idle);

    for (uint32_t i = 0; i < 412; i++)
        call(&module->idle, 0);
    make_hot(em, &module->busy);
    printf("busy(1000) = %" PRIu64 "\n", call(&module->busy, 1000));
    explain(em, &module->busy);
    make_hot_in_a_child(em, &module->idle);
    explain(em, &module->idle);

    /* A method that is defined anew starts again. */
    check(em_method_remove(em, &module->busy, EM_FOREVER, &error));
    prepare(em, module, &module->busy);
    call(&module->busy, 0);
    explain(em, &module->busy);

    check(em_loader_unload(em, module, &error));
    check(em_destroy(em, &error));
    return 0;
}
