#include "hosts/emvm/tiers/code.h"

#include "hosts/emvm/runtime/loader.h"

#include <em/code.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

/* method->compiled. A loader's `compiled` is the first of its code. */
struct record {
    struct code *newest; /* of the valid code */
    struct mark marks[];
};

struct gate {
    struct gate *next;
    em_collector *collector;
    _Atomic uint64_t is_open;
};

/* Guards the records, the loaders' lists and what follows. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, code) traced;
static struct gate *gates;
static struct pool gate_memory;
static int perf_map = -1;

static struct record *record_of(struct method *method)
{
    if (!method->compiled)
        method->compiled =
            loader_allocate(method->class->loader,
                            sizeof(struct record) + method->code->length * sizeof(struct mark));
    return method->compiled;
}

struct mark *code_marks(struct method *method)
{
    pthread_mutex_lock(&lock);
    struct mark *marks = record_of(method)->marks;
    pthread_mutex_unlock(&lock);
    return marks;
}

struct code *code_create(const em_job *job)
{
    struct pool data = {0};
    struct code *code = TAKE(&data, struct code, 1);
    code->method = job->method;
    code->level = job->level;
    code->id = job->code_id;
    code->step = job->step;
    code->data = data;
    return code;
}

void code_free(struct code *code)
{
    if (code->memory)
        code->free_memory(code->memory);
    pool_free(code->data);
}

static void *start_of(const struct code *code, enum piece_kind kind)
{
    return code->pieces[kind].start;
}

static const struct code *newest_with(struct method *method, enum piece_kind kind)
{
    const struct code *code = record_of(method)->newest;
    while (code && !start_of(code, kind))
        code = code->older;
    return code;
}

/* Points the method's calls and loops at its newest valid code. */
static void relink(struct method *method)
{
    const struct code *called = newest_with(method, PIECE_METHOD);
    const struct code *looping = newest_with(method, PIECE_LOOP);
    uintptr_t entry = (uintptr_t)upcalls.first_entry;
    if (called)
        entry = (uintptr_t)(called->trace ? em_trace_entry(called->trace)
                                          : start_of(called, PIECE_METHOD));
    method->entry = (entry_point)entry;
    method->osr = looping ? looping->loops : NULL;
}

void code_announce(struct code *code, struct piece piece, const char *suffix)
{
    struct method *method = code->method;
    em_code_add(vm.em, &(em_code){method, piece.start, piece.length, code}, NULL);
    if (perf_map < 0)
        return;
    char name[1024];
    snprintf(name, sizeof name, "%s.%s%s [%s%s]", method->class->name, method->name,
             method->descriptor, code->step, suffix);
    for (char *end = name; (end = strpbrk(end, "\r\n"));)
        *end = '?';
    dprintf(perf_map, "%" PRIxPTR " %zx %s\n", (uintptr_t)piece.start, piece.length, name);
}

static void announce(struct code *code)
{
    static const char *const suffixes[PIECE_KINDS] = {"", ", counting", ", loop"};
    for (int i = 0; i < PIECE_KINDS; i++) {
        if (code->pieces[i].start)
            code_announce(code, code->pieces[i], suffixes[i]);
    }
}

void code_discard(void *context, const em_job *job, void *result)
{
    (void)context, (void)job;
    code_free(result);
}

void code_install(void *context, const em_job *job, void *result)
{
    (void)context, (void)job;
    struct code *code = result;
    struct method *method = code->method;
    struct loader *loader = method->class->loader;
    announce(code);
    if (code->trace)
        em_trace_set_entries(code->trace, start_of(code, PIECE_COUNTING),
                             start_of(code, PIECE_METHOD), NULL);
    pthread_mutex_lock(&lock);
    struct record *record = record_of(method);
    for (uint32_t i = 0; i < code->loop_count; i++)
        code->loops[i].next = i + 1 < code->loop_count ? &code->loops[i + 1] : method->osr;
    code->is_valid = true;
    code->older = record->newest;
    record->newest = code;
    code->next_in_loader = loader->compiled;
    loader->compiled = code;
    if (code->trace)
        LIST_INSERT_HEAD(&traced, code, in_traced);
    relink(method);
    for (uint32_t i = 0; i < code->loop_count; i++)
        record->marks[code->loops[i].pc].loop_level = (uint8_t)code->level;
    pthread_mutex_unlock(&lock);
}

void code_revert(void *context, em_method method, uint32_t level)
{
    (void)context;
    pthread_mutex_lock(&lock);
    struct record *record = record_of(method);
    for (; record->newest && record->newest->level > level;
         record->newest = record->newest->older) {
        record->newest->is_valid = false;
        for (uint32_t i = 0; i < record->newest->loop_count; i++)
            record->marks[record->newest->loops[i].pc].loop_level = 0;
    }
    relink(method);
    pthread_mutex_unlock(&lock);
}

void code_release_loader(struct loader *loader)
{
    pthread_mutex_lock(&lock);
    struct code *first = loader->compiled;
    loader->compiled = NULL;
    for (struct code *code = first; code; code = code->next_in_loader) {
        if (code->trace)
            LIST_REMOVE(code, in_traced);
    }
    pthread_mutex_unlock(&lock);
    while (first) {
        struct code *code = first;
        first = code->next_in_loader;
        code_free(code);
    }
}

static struct gate *gate_of(em_collector *collector)
{
    struct gate *gate = gates;
    while (gate && gate->collector != collector)
        gate = gate->next;
    if (!gate) {
        gate = TAKE(&gate_memory, struct gate, 1);
        gate->collector = collector;
        gate->next = gates;
        gates = gate;
    }
    gate->is_open = em_collector_is_counting(collector);
    return gate;
}

const _Atomic uint64_t *code_gate(em_collector *collector)
{
    pthread_mutex_lock(&lock);
    const struct gate *gate = gate_of(collector);
    pthread_mutex_unlock(&lock);
    return &gate->is_open;
}

void code_counting_changed(void *context, em_collector *collector, bool counting)
{
    (void)context;
    pthread_mutex_lock(&lock);
    gate_of(collector)->is_open = counting;
    for (struct code *code = LIST_FIRST(&traced); code; code = LIST_NEXT(code, in_traced))
        relink(code->method);
    pthread_mutex_unlock(&lock);
}

void code_open_perf_map(void)
{
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%ld.map", (long)getpid());
    pthread_mutex_lock(&lock);
    if (perf_map < 0) {
        /* Anyone can write in /tmp, so a file or link that is there already is not used. */
        unlink(path);
        perf_map = open(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0600);
        if (perf_map < 0)
            fprintf(stderr, "emvm: cannot create %s: %s\n", path, strerror(errno));
    }
    pthread_mutex_unlock(&lock);
}
