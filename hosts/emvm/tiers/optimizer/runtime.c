#include "hosts/emvm/tiers/optimizer/runtime.h"

#include "hosts/emvm/classes/load.h"
#include "hosts/emvm/classes/resolve.h"
#include "hosts/emvm/runtime/monitor.h"
#include "hosts/emvm/runtime/throw.h"
#include "hosts/emvm/tiers/interpreter/interpreter.h"
#include "hosts/emvm/tiers/optimizer/outline.h"

#include <em/manager.h>
#include <stdarg.h>

enum {
    LINKS_PER_EXIT = 1024 /* these count as one wrong guess */
};

static void note_wrong_guess(struct code *code, const struct site *site, const char *guess)
{
    char reason[EM_MESSAGE_SIZE];
    const struct method *method = site->method;
    const uint32_t line = cf_line_at(method->class->file, method->code, site->pc);
    snprintf(reason, sizeof reason, "%s, at %s %u of %s.%s", guess, line ? "line" : "offset",
             line ? line : site->pc, method->class->name, method->name);
    em_method_guess_failed(vm.em, code->method, code->id, reason, NULL);
}

/* `callee` is the inlined method that has just returned `result` or thrown, or NULL. */
static value resume(struct thread *thread, const struct exit_frame *frame, va_list *values,
                    const struct method *callee, value result, bool seeks_loop)
{
    struct method *method = frame->site->method;
    const struct cf_code *code = method->code;
    struct object *locked = frame->has_lock ? va_arg(*values, value).ref : NULL;
    const uint32_t count = code->max_locals + frame->stack_depth;
    value slots[count + 2];
    for (uint32_t i = 0; i < count; i++)
        slots[i] = frame->kinds[i] ? va_arg(*values, value) : long_value(0);
    slots[count] = result;
    slots[count + 1] = long_value(0);
    uint32_t pc = frame->site->pc;
    uint32_t depth = frame->stack_depth;
    if (callee && !thread->exception) {
        const enum kind kind = kind_of_letter(callee->result);
        depth += is_wide(kind) ? 2 : kind != KIND_NONE;
        pc = next_pc(code, pc);
    }
    /* The new frame takes this method's place in stack traces. */
    if (frame->caller)
        thread->top->site = frame->site->inlined_into;
    else
        thread->top = thread->top->caller;
    const struct osr_entry *loop = seeks_loop && depth == 0 ? find_osr_entry(method, pc) : NULL;
    result = loop ? loop->code(thread, method, slots)
                  : interpreter_resume(thread, method, pc, slots, depth);
    if (locked)
        monitor_exit(thread, locked);
    return result;
}

value runtime_exit(struct thread *thread, const struct exit *exit, ...)
{
    const struct site *site = exit->frame.site;
    if (exit->wrong_guess)
        code_marks(site->method)[site->pc].was_guessed_wrong = true;
    if (exit->wrong_guess && exit->code->is_valid)
        note_wrong_guess(exit->code, site, exit->wrong_guess);
    va_list values;
    va_start(values, exit);
    value result = long_value(0);
    const struct method *callee = NULL;
    for (const struct exit_frame *frame = &exit->frame; frame; frame = frame->caller) {
        result = resume(thread, frame, &values, callee, result, !exit->wrong_guess);
        callee = frame->site->method;
    }
    va_end(values);
    return result;
}

static void *link_member(struct thread *thread, struct class *pool, uint32_t index, uint8_t opcode,
                         struct object *receiver)
{
    const bool is_field = opcode <= OP_PUTFIELD;
    void *entry = is_field ? (void *)resolve_field(thread, pool, index, opcode <= OP_PUTSTATIC)
                           : resolve_method(thread, pool, index, opcode);
    struct class *needed = entry ? class_to_initialize(opcode, entry) : NULL;
    if (!entry || !(needed ? class_initialize(thread, needed) : check_not_null(thread, receiver)))
        return NULL;
    const struct field *field = entry;
    if (is_field)
        return needed ? field->address : (char *)receiver + field->offset;
    return needed || opcode == OP_INVOKESPECIAL ? entry
                                                : class_target(thread, receiver->class, entry);
}

static void *link_site(struct thread *thread, const struct site *site, struct object *receiver)
{
    thread->top->site = site;
    struct class *pool = site->method->class;
    const uint8_t *instruction = site->method->code->bytes + site->pc;
    const uint8_t opcode = *instruction;
    const uint32_t index = constant_index(instruction);
    if (pool->file->constants[index].tag == CF_DYNAMIC)
        return (void *)(uintptr_t)resolve_dynamic(thread, pool, index);
    if (opcode <= OP_LDC2_W)
        return resolve_constant(thread, pool, index);
    if (opcode >= OP_GETSTATIC && opcode <= OP_INVOKEDYNAMIC)
        return link_member(thread, pool, index, opcode, receiver);
    if (opcode == OP_NEW)
        return resolve_new(thread, pool, index);
    struct class *class = resolve_class(thread, pool, index);
    return class && opcode == OP_ANEWARRAY ? class_array_of(class) : class;
}

void *runtime_link(struct thread *thread, const struct site *site, struct object *receiver,
                   struct code *code)
{
    void *linked = link_site(thread, site, receiver);
    if (!linked || !code || !code->is_valid || ++code->late_links % LINKS_PER_EXIT != 0)
        return linked;
    const uint8_t *instruction = site->method->code->bytes + site->pc;
    const struct class *needed = class_to_initialize(
        *instruction, site->method->class->resolved[constant_index(instruction)]);
    if (!needed || needed->state == CLASS_READY)
        note_wrong_guess(code, site, LATE_LINK);
    return linked;
}

void runtime_throw_null(struct thread *thread, const struct site *site)
{
    thread->top->site = site;
    throw_null_pointer(thread);
}

void runtime_throw_division(struct thread *thread, const struct site *site)
{
    thread->top->site = site;
    throw_divide_by_zero(thread);
}

void runtime_throw_index(struct thread *thread, const struct site *site, int32_t index,
                         int32_t length)
{
    thread->top->site = site;
    throw_index(thread, index, length);
}

void runtime_throw_cast(struct thread *thread, const struct site *site, const struct object *object)
{
    throw_class_cast(thread, object->class, link_site(thread, site, NULL));
}

void runtime_throw_store(struct thread *thread, const struct site *site,
                         const struct object *object)
{
    thread->top->site = site;
    throw_array_store(thread, object->class);
}

int32_t runtime_is_subtype(struct class *class, const struct class *target)
{
    return class_is_subtype(class, target);
}

void runtime_counted(em_profile *profile, uint64_t count, uint64_t threshold, uint32_t backedge)
{
    if (count % threshold == 0)
        em_profile_reached(profile, backedge, NULL);
}
