/* Does an instruction whose template could not, on the registers and the frame of the code. */
#include "hosts/emvm/classes/resolve.h"
#include "hosts/emvm/runtime/heap.h"
#include "hosts/emvm/runtime/monitor.h"
#include "hosts/emvm/runtime/throw.h"
#include "hosts/emvm/tiers/quick/body.h"

#include <stdatomic.h>

struct stop {
    struct machine_state *state;
    struct body *body;
    struct thread *thread;
    struct method *method;
    const struct instruction *at;
};

/* Guards the instruction and the template of each case that was unresolved. */
static pthread_mutex_t link_lock = PTHREAD_MUTEX_INITIALIZER;

static void *on_stack(const struct stop *stop, size_t offset)
{
    return (char *)(stop->state + 1) + offset;
}

static value *slot(const struct stop *stop, uint32_t index)
{
    const struct place place = place_of(stop->body, index);
    return place.is_register ? &stop->state->registers[place.base]
                             : on_stack(stop, (size_t)place.offset);
}

static struct machine_frame *frame_of(const struct stop *stop)
{
    return on_stack(stop, stop->body->frame_offset);
}

static void leave(const struct stop *stop)
{
    stop->state->resume_at = stop->body->start + stop->body->exit;
}

static void unwind(const struct stop *stop, uint32_t pc)
{
    const int32_t handler = resolve_handler(stop->thread, stop->method, pc);
    if (handler < 0) {
        leave(stop);
        return;
    }
    const struct landing *landing = stop->body->landings;
    while (landing->pc != (uint32_t)handler)
        landing++;
    slot(stop, stop->body->max_locals)->ref = stop->thread->exception;
    stop->thread->exception = NULL;
    stop->state->resume_at = stop->body->start + landing->instruction;
}

/* Until its class has been initialised, each run of the instruction comes through here. */
static void link_and_go(const struct stop *stop, struct slow_case *slow)
{
    const struct class *awaited = slow->pending;
    if (awaited && awaited->initializer == stop->thread) {
        stop->state->resume_at = slow->linked;
        return;
    }
    pthread_mutex_lock(&link_lock);
    struct instruction resolved = slow->instruction;
    pthread_mutex_unlock(&link_lock);
    struct class *pending = NULL;
    resolved.operation = (uint8_t)quicken_operand(stop->thread, stop->method, &resolved, &pending);
    if (resolved.operation == DO_RESOLVE)
        return;
    pthread_mutex_lock(&link_lock);
    if (!slow->linked) {
        slow->instruction.operation = resolved.operation;
        slow->instruction.constant = resolved.constant;
        if (!link_case(stop->body, slow))
            fatal("there is no room for more compiled code");
    }
    pthread_mutex_unlock(&link_lock);
    slow->pending = pending;
    uint8_t *jump_end = stop->body->start + slow->jump_end;
    if (!pending)
        __atomic_store_n((int32_t *)(void *)jump_end - 1, (int32_t)(slow->linked - jump_end),
                         __ATOMIC_RELEASE);
    stop->state->resume_at = slow->linked;
}

static void compute(const struct stop *stop)
{
    const struct instruction *at = stop->at;
    const value x = *slot(stop, at->b);
    const bool has_two_slots = at->operation >= DO_IADD && (at->operation - DO_IADD) % 2 == 0;
    const value y = has_two_slots ? *slot(stop, at->c) : at->constant;
    value *result = slot(stop, at->a);
    switch (at->operation) {
#define UNARY(name, x_size, size, expression)                                                      \
    case DO_##name:                                                                                \
        *result = (expression);                                                                    \
        break;
#define BINARY(name, x_size, y_size, size, is_zero, expression)                                    \
    case DO_##name:                                                                                \
    case DO_##name##_CONSTANT:                                                                     \
        if (is_zero)                                                                               \
            throw_divide_by_zero(stop->thread);                                                    \
        else                                                                                       \
            *result = (expression);                                                                \
        break;
        UNARY_OPERATIONS(UNARY)   /* NOLINT(bugprone-branch-clone): ints and longs are alike. */
        BINARY_OPERATIONS(BINARY) /* NOLINT(bugprone-branch-clone) */
    default:
        break;
    }
}

static void allocate_object(const struct stop *stop)
{
    const struct instruction *at = stop->at;
    value lengths[UINT8_MAX];
    struct object *made = NULL;
    if (at->operation == DO_NEW) {
        made = new_object(stop->thread, at->class);
    } else if (at->operation == DO_NEW_ARRAY) {
        made = new_array(stop->thread, at->class, slot(stop, at->b)->i);
    } else {
        for (uint32_t i = 0; i < at->c; i++)
            lengths[i] = *slot(stop, at->b + i);
        made = new_multi_array(stop->thread, at->class, at->c, lengths);
    }
    if (made)
        slot(stop, at->a)->ref = made;
}

/* Has a later step's code finish the method, if there is still such code and room for its frame. */
static value move_up(const struct stop *stop)
{
    const struct code *own = stop->body->code;
    const struct osr_entry *entry = find_osr_entry(stop->method, stop->at->pc);
    if (!entry || (entry >= own->loops && entry < own->loops + own->loop_count) ||
        (uintptr_t)stop->state < stop->thread->stack_limit)
        return long_value(0);
    value locals[stop->body->max_locals + 1];
    for (uint32_t i = 0; i < stop->body->max_locals; i++) {
        const bool exists = stop->body->frame_size || place_of(stop->body, i).is_register;
        locals[i] = exists ? *slot(stop, i) : long_value(0);
    }
    stop->thread->top = stop->thread->top->caller;
    leave(stop);
    return entry->code(stop->thread, stop->method, locals);
}

static void lock_method(const struct stop *stop)
{
    if (monitor_enter(stop->thread, frame_of(stop)->locked))
        return;
    frame_of(stop)->locked = NULL;
    leave(stop);
}

/* An instruction whose operand `b` is an object. */
static value use_object(const struct stop *stop)
{
    const struct instruction *at = stop->at;
    struct thread *thread = stop->thread;
    struct object *object = slot(stop, at->b)->ref;
    if (!object)
        throw_null_pointer(thread);
    else if (at->operation == DO_CALL_ITABLE)
        return bits_value((uintptr_t)class_dispatch_slow(thread, object->class, at->call->method));
    else if (at->operation == DO_LOCK)
        monitor_enter(thread, object);
    else if (at->operation == DO_UNLOCK)
        monitor_exit(thread, object);
    else if (at->operation == DO_CHECK_CAST)
        throw_class_cast(thread, object->class, at->class);
    else if ((uint32_t)slot(stop, at->c)->i >= (uint32_t)object->length)
        throw_index(thread, slot(stop, at->c)->i, object->length);
    else
        throw_array_store(thread, slot(stop, at->a)->ref->class);
    return long_value(0);
}

static value run(const struct stop *stop)
{
    switch (stop->at->operation) {
    case DO_LOOP:
        return move_up(stop);
    case DO_LOCK_METHOD:
        lock_method(stop);
        break;
    case DO_NEW ... DO_NEW_MULTI_ARRAY:
        allocate_object(stop);
        break;
    case DO_INEG ... DO_DCMPG_CONSTANT:
        compute(stop);
        break;
    default:
        return use_object(stop);
    }
    return long_value(0);
}

value slow_run(struct machine_state *state, struct body *body, uint32_t request)
{
    struct thread *thread = (struct thread *)(void *)state->registers[body->thread].ref;
    struct stop stop = {state, body, thread, body->code->method};
    if (request == REQUEST_UNLOCK) {
        monitor_exit(thread, frame_of(&stop)->locked);
        return long_value(0);
    }
    struct slow_case *slow = &body->cases[request / REQUESTS];
    stop.at = &slow->instruction;
    /* This frame stands in for the code's, which a leaf does not have. */
    struct frame *const top = thread->top;
    const struct site site = {.method = stop.method, .pc = stop.at->pc};
    struct frame frame = {body->is_leaf ? top : top->caller, &site};
    atomic_signal_fence(memory_order_release);
    thread->top = &frame;
    value result = long_value(0);
    if (request % REQUESTS == REQUEST_LINK)
        link_and_go(&stop, slow);
    else if (!thread->exception)
        result = run(&stop);
    if (thread->exception && state->resume_at != body->start + body->exit)
        unwind(&stop, site.pc);
    thread->top = top;
    return result;
}
