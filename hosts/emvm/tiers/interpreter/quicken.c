/* Turns a RESOLVE instruction into the one that does the work. Threads may race here, and all write
 * the same. While a class is still being initialised, the instruction stays a RESOLVE. */
#include "hosts/classfile/opcodes.h"
#include "hosts/emvm/classes/load.h"
#include "hosts/emvm/classes/resolve.h"
#include "hosts/emvm/runtime/thread.h"
#include "hosts/emvm/tiers/interpreter/program.h"

struct quickening {
    struct thread *thread;
    struct class *pool;
    struct instruction *instruction;
    uint32_t index;
    uint8_t opcode;
};

/* Each of these returns DO_RESOLVE when it throws. */

static enum operation quicken_field(struct quickening *q)
{
    const bool is_static = q->opcode <= OP_PUTSTATIC;
    const bool puts = q->opcode == OP_PUTSTATIC || q->opcode == OP_PUTFIELD;
    struct field *field = resolve_field(q->thread, q->pool, q->index, is_static);
    if (!field)
        return DO_RESOLVE;
    if (puts && field->flags & ACC_VOLATILE) {
        q->instruction->field = field;
        return DO_PUT_VOLATILE;
    }
    if (is_static) {
        q->instruction->pointer = field->address;
        return for_type(puts ? DO_PUT_STATIC_BYTE : DO_GET_STATIC_BYTE, field->type);
    }
    q->instruction->offset = field->offset;
    return for_type(puts ? DO_PUT_BYTE : DO_GET_BYTE, field->type);
}

static enum operation quicken_call(struct quickening *q)
{
    struct method *method = resolve_method(q->thread, q->pool, q->index, q->opcode);
    if (!method)
        return DO_RESOLVE;
    q->instruction->call->method = method;
    if (q->opcode == OP_INVOKESTATIC || q->opcode == OP_INVOKEDYNAMIC)
        return DO_CALL_STATIC;
    if (q->opcode == OP_INVOKESPECIAL || method->dispatch == DISPATCH_DIRECT)
        return DO_CALL_DIRECT;
    return method->dispatch == DISPATCH_VTABLE ? DO_CALL_VTABLE : DO_CALL_ITABLE;
}

static enum operation quicken_class(struct quickening *q, enum operation operation)
{
    struct class *class = operation == DO_NEW ? resolve_new(q->thread, q->pool, q->index)
                                              : resolve_class(q->thread, q->pool, q->index);
    if (!class)
        return DO_RESOLVE;
    q->instruction->class = operation == DO_NEW_ARRAY ? class_array_of(class) : class;
    return operation;
}

static enum operation quicken_constant(struct quickening *q)
{
    if (q->pool->file->constants[q->index].tag == CF_DYNAMIC) {
        const value *dynamic = resolve_dynamic(q->thread, q->pool, q->index);
        if (dynamic)
            q->instruction->constant = *dynamic;
        return dynamic ? DO_CONSTANT : DO_RESOLVE;
    }
    struct object *constant = resolve_constant(q->thread, q->pool, q->index);
    if (!constant)
        return DO_RESOLVE;
    q->instruction->constant = ref_value(constant);
    return DO_CONSTANT;
}

static enum operation choose(struct quickening *q)
{
    switch (q->opcode) {
    case OP_GETSTATIC ... OP_PUTFIELD:
        return quicken_field(q);
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC:
        return quicken_call(q);
    case OP_NEW:
        return quicken_class(q, DO_NEW);
    case OP_ANEWARRAY:
        return quicken_class(q, DO_NEW_ARRAY);
    case OP_MULTIANEWARRAY:
        return quicken_class(q, DO_NEW_MULTI_ARRAY);
    case OP_CHECKCAST:
        return quicken_class(q, DO_CHECK_CAST);
    case OP_INSTANCEOF:
        return quicken_class(q, DO_INSTANCE_OF);
    default:
        return quicken_constant(q);
    }
}

enum operation quicken_operand(struct thread *thread, const struct method *method,
                               struct instruction *instruction, struct class **pending)
{
    const uint8_t *at = method->code->bytes + instruction->pc;
    const uint32_t index = *at == OP_LDC ? at[1] : cf_u2(at + 1);
    struct quickening q = {thread, method->class, instruction, index, *at};
    const enum operation operation = choose(&q);
    if (operation == DO_RESOLVE)
        return DO_RESOLVE;
    struct class *needed = class_to_initialize(*at, q.pool->resolved[index]);
    if (needed && !class_initialize(thread, needed))
        return DO_RESOLVE;
    *pending = needed && needed->state != CLASS_READY ? needed : NULL;
    return operation;
}

const void *quicken(struct thread *thread, const struct method *method,
                    struct instruction *instruction)
{
    struct class *pending = NULL;
    const enum operation operation = quicken_operand(thread, method, instruction, &pending);
    if (operation == DO_RESOLVE)
        return NULL;
    const void *label = operation_label(operation);
    if (!pending)
        __atomic_store_n(&instruction->label, label, __ATOMIC_RELEASE);
    return label;
}
