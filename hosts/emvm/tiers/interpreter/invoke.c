/* Calls into and out of the interpreter, and a method's first run. */
#include "hosts/emvm/base/descriptor.h"
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/classes/resolve.h"
#include "hosts/emvm/runtime/thread.h"
#include "hosts/emvm/runtime/throw.h"
#include "hosts/emvm/runtime/vm.h"
#include "hosts/emvm/tiers/interpreter/interpreter.h"
#include "hosts/emvm/tiers/interpreter/program.h"

#include <stdarg.h>

#define FOUR(F, i) F(i), F((i) + 1), F((i) + 2), F((i) + 3)
#define SIXTEEN(F, i) FOUR(F, i), FOUR(F, (i) + 4), FOUR(F, (i) + 8), FOUR(F, (i) + 12)
#define SIXTY_FOUR(F, i)                                                                           \
    SIXTEEN(F, i), SIXTEEN(F, (i) + 16), SIXTEEN(F, (i) + 32), SIXTEEN(F, (i) + 48)
#define ALL(F, i) SIXTY_FOUR(F, 0), SIXTY_FOUR(F, 64), SIXTY_FOUR(F, 128), SIXTY_FOUR(F, 192)
#define NUMBER(i) (i)
#define TYPE(i) value
#define ARGUMENT(i) arguments[i]

/* In C's calling convention the caller removes the arguments, so passing too many does no harm. */
#define CALL_WITH(MANY)                                                                            \
    ((value(*)(struct thread *, struct method *, MANY(TYPE, 0)))entry)(thread, method,             \
                                                                       MANY(ARGUMENT, 0))

static const uint16_t in_order[MAX_ARGUMENTS + 1] = {ALL(NUMBER, 0)};

/* Held while a method starts or is translated, which runs no Java code. */
static pthread_mutex_t start_lock = PTHREAD_MUTEX_INITIALIZER;

static inline void gather(const struct method *method, const value *from, const uint16_t *slots,
                          value *arguments)
{
    for (uint32_t i = 0; i < method->argument_count; i++) {
        arguments[i] = from[*slots];
        slots += type_slots(method->arguments[i]);
    }
}

__attribute__((noinline)) static value call_with_many(struct thread *thread, struct method *method,
                                                      entry_point entry, const value *from,
                                                      const uint16_t *slots)
{
    value arguments[MAX_ARGUMENTS + 1] = {{0}};
    gather(method, from, slots, arguments);
    return CALL_WITH(ALL);
}

static value call_machine_code(struct thread *thread, struct method *method, entry_point entry,
                               const value *from, const uint16_t *slots)
{
    if (method->argument_count <= 4) {
        value arguments[4] = {{0}};
        gather(method, from, slots, arguments);
        return CALL_WITH(FOUR);
    }
    if (method->argument_count > 16)
        return call_with_many(thread, method, entry, from, slots);
    value arguments[16] = {{0}};
    gather(method, from, slots, arguments);
    return CALL_WITH(SIXTEEN);
}

static struct program *translate_alone(struct method *method, struct profiles *profiles,
                                       const struct resumption *resumption, struct cf_error *error)
{
    struct cf_graph graph;
    if (!cf_graph_build(method->code, &graph, error))
        return NULL;
    struct program *program = translate(method, &graph, profiles, resumption, error);
    cf_graph_free(&graph);
    return program;
}

/* Gives the method machine code or a program. One that the EM leaves alone runs uncounted. */
__attribute__((noinline)) static bool start(struct thread *thread, struct method *method)
{
    if (!method->code) {
        throw_no_code(thread, method);
        return false;
    }
    struct cf_error error;
    pthread_mutex_lock(&start_lock);
    if (!method->is_started)
        upcalls.start_method(method);
    method->is_started = true;
    const bool is_compiled = method->entry != (entry_point)interpreter_entry;
    if (!is_compiled && !method->program)
        method->program = translate_alone(method, NULL, NULL, &error);
    const bool can_run = is_compiled || method->program;
    pthread_mutex_unlock(&start_lock);
    if (!can_run)
        throw_new(thread, "java/lang/VerifyError", "%s.%s%s: %s", method->class->name, method->name,
                  method->descriptor, error.message);
    return can_run;
}

value call_entry(struct thread *thread, struct method *method, const value *from,
                 const uint16_t *slots)
{
    do {
        const entry_point entry = method->entry;
        if (entry != (entry_point)interpreter_entry)
            return call_machine_code(thread, method, entry, from, slots);
        if (method->program)
            return execute(thread, method->program, from, slots);
    } while (start(thread, method));
    return int_value(0);
}

value invoke(struct thread *thread, struct method *method, const value *slots)
{
    return call_entry(thread, method, slots, in_order);
}

value interpreter_entry(struct thread *thread, struct method *method, ...)
{
    value slots[method->argument_slots + 1];
    va_list arguments;
    va_start(arguments, method);
    for (uint32_t i = 0, slot = 0; i < method->argument_count; i++) {
        slots[slot].bits = va_arg(arguments, uint64_t);
        slot += type_slots(method->arguments[i]);
    }
    va_end(arguments);
    struct program *program = method->program;
    return program ? execute(thread, program, slots, in_order) : invoke(thread, method, slots);
}

static struct program *find_resumption(struct method *method, const struct resumption *resumption)
{
    struct cf_error error;
    pthread_mutex_lock(&start_lock);
    if (!method->program)
        method->program = translate_alone(method, NULL, NULL, &error);
    struct program *whole = method->program;
    struct program *program = NULL;
    if (whole) {
        const uint32_t given_slots = method->code->max_locals + resumption->stack_depth;
        struct program **link = &whole->next_resumption;
        while (*link &&
               ((*link)->start_pc != resumption->pc || (*link)->given_slots != given_slots))
            link = &(*link)->next_resumption;
        if (!*link)
            *link = translate_alone(method, whole->profiles, resumption, &error);
        program = *link;
    }
    pthread_mutex_unlock(&start_lock);
    if (!program)
        fatal("cannot resume %s.%s: %s", method->class->name, method->name, error.message);
    return program;
}

value interpreter_resume(struct thread *thread, struct method *method, uint32_t pc,
                         const value *slots, uint32_t stack_depth)
{
    value caught[thread->exception ? method->code->max_locals + 1 : 1];
    if (thread->exception) {
        const int32_t handler = resolve_handler(thread, method, pc);
        if (handler < 0)
            return int_value(0);
        memcpy(caught, slots, method->code->max_locals * sizeof *slots);
        caught[method->code->max_locals].ref = thread->exception;
        thread->exception = NULL;
        slots = caught;
        pc = (uint32_t)handler;
        stack_depth = 1;
    }
    struct program *program = find_resumption(method, &(struct resumption){pc, stack_depth});
    uint16_t order[program->given_slots + 1];
    for (uint32_t i = 0; i < program->given_slots; i++)
        order[i] = (uint16_t)i;
    return execute(thread, program, slots, order);
}
