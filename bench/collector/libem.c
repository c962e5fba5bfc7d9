/* libem, through its shared library and public interface, as a VM would use it. Making a profile
 * includes all of a method's first run: the chain, the step's callback and the index. */
#include "bench/collector/bench.h"

enum {
    NAMES = 8192
};

struct libem_state state;
static char names[NAMES][8];
static _Atomic uint64_t clock_now;

static void describe(void *context, em_method method, em_method_info *info)
{
    (void)context;
    const uintptr_t number = (uintptr_t)method / 32;
    *info = (em_method_info){.class_name = names[number / NAMES % NAMES],
                             .name = names[number % NAMES],
                             .descriptor = "()V"};
}

static uint64_t now(void *context)
{
    (void)context;
    return clock_now;
}

static em_status compile(void *context, em_job *job, void **code, em_error *error)
{
    static const em_profile_spec spec = {sizeof spec, keys, backedges, KEYS, 1};
    em_profile *profile = NULL;
    (void)context;
    (void)code;
    return job->level > 0 ? EM_OK
                          : em_profile_create(state.edges, job->method, &spec, &profile, error);
}

static void profile_hot(void *context, em_method method, em_profile *profile)
{
    (void)context;
    (void)method;
    (void)profile;
    if (state.on_hot)
        state.on_hot();
}

void libem_open(const char *settings, bool has_real_clock)
{
    char text[1024];
    snprintf(
        text, sizeof text,
        "%schains=c\nc.jits=A,B\nA.file=x\nB.file=x\nA.genProfile=P\nP.profilerType=EDGE_PROFILER\n"
        "P.entryThreshold=%d\nP.backedgeThreshold=%d\n",
        settings, ENTRY_THRESHOLD, BACKEDGE_THRESHOLD);
    const em_host host = {
        .size = sizeof host, .describe_method = describe, .now = has_real_clock ? NULL : now};
    const em_step step = {
        .size = sizeof step, .compile = compile, .profile_hot = profile_hot, .osr = true};
    const em_config_source source = {.size = sizeof source, .text = text};
    em_config *config = NULL;
    em_error error = {0};
    state = (struct libem_state){0};
    for (int i = 0; i < NAMES; i++)
        snprintf(names[i], sizeof names[i], "n%d", i);
    require(em_config_load(&source, &config, &error) == EM_OK &&
                em_create(&host, config, &state.em, &error) == EM_OK &&
                em_step_register(state.em, "x", &step, &error) == EM_OK,
            error.message);
    state.edges = em_collector_find(state.em, "P");
}

static void open_libem(void)
{
    libem_open("", false);
}

static void add_loader(em_loader loader)
{
    require(em_loader_add(state.em, loader, NULL, NULL) == EM_OK, "em_loader_add");
}

static void create(em_loader loader, em_method method)
{
    require(em_method_start(state.em, loader, method, NULL) == EM_OK, "em_method_start");
}

static size_t look_up(const em_method *methods, size_t count)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += em_profile_find(state.edges, methods[i]) != NULL;
    return found;
}

/* The clock jumps to when the next scan is due, so every tick scans. */
static void tick(void)
{
    uint64_t next = 0;
    require(em_tick(state.em, &next, NULL) == EM_OK, "em_tick");
    clock_now = next;
}

static void unload(em_loader loader)
{
    require(em_loader_unload(state.em, loader, NULL) == EM_OK, "em_loader_unload");
}

void libem_close(void)
{
    require(em_destroy(state.em, NULL) == EM_OK, "em_destroy");
}

const struct subject libem = {open_libem, add_loader, create, look_up, tick, unload};
