/* Methods that are shorter than a call, and cannot throw: an empty one, a getter or a constant. */
#include "hosts/classfile/opcodes.h"
#include "hosts/emvm/tiers/quick/writer.h"

enum {
    MOST_SUPERCLASSES = 8 /* whose constructors an empty one may call */
};

/* What the instruction at offset 1 refers to, if that has been resolved. */
static void *operand_of(const struct method *method)
{
    return method->class->resolved[cf_u2(method->code->bytes + 2)];
}

/* Whether it is `this`, this instruction and a return. */
static bool only_does(const struct method *method, uint8_t opcode)
{
    const uint8_t *bytes = method->code->bytes;
    return method->code->length == 5 && !(method->flags & ACC_STATIC) && bytes[0] == OP_ALOAD_0 &&
           bytes[1] == opcode && bytes[4] >= OP_IRETURN && bytes[4] <= OP_RETURN &&
           operand_of(method);
}

/* A method that has run has passed the interpreter's checks. */
static bool is_plain(const struct method *method)
{
    return method->code && method->program && !(method->flags & ACC_SYNCHRONIZED);
}

static bool is_empty(const struct method *method)
{
    for (int i = 0; i < MOST_SUPERCLASSES && is_plain(method) && method->result == 'V'; i++) {
        if (method->code->bytes[0] == OP_RETURN)
            return true;
        if (*method->name != '<' || !only_does(method, OP_INVOKESPECIAL))
            return false;
        method = operand_of(method);
        if (*method->name != '<')
            return false;
    }
    return false;
}

static bool is_small_constant(const struct method *method)
{
    const uint8_t *bytes = method->code->bytes;
    if (method->code->length != 2 || bytes[1] != OP_IRETURN)
        return false;
    return method->result == 'Z'
               ? bytes[0] == OP_ICONST_0 || bytes[0] == OP_ICONST_1
               : method->result == 'I' && bytes[0] >= OP_ICONST_M1 && bytes[0] <= OP_ICONST_5;
}

static bool reduce(const struct instruction *call, struct instruction *body)
{
    const struct method *method = call->call->method;
    if (call->operation == DO_CALL_ITABLE ||
        (call->operation == DO_CALL_VTABLE && method->is_overridden) || !is_plain(method))
        return false;
    *body = *call;
    if (is_empty(method)) {
        body->operation = DO_RETURN;
        return true;
    }
    if (is_small_constant(method)) {
        body->operation = DO_CONSTANT;
        body->constant = int_value(method->code->bytes[0] - OP_ICONST_0);
        return true;
    }
    const struct field *field = only_does(method, OP_GETFIELD) ? operand_of(method) : NULL;
    if (!field || field->flags & ACC_STATIC || field->type != method->result)
        return false;
    body->operation = (uint8_t)for_type(DO_GET_BYTE, field->type);
    body->offset = field->offset;
    return true;
}

/* An empty constructor takes those of its superclasses with it. */
bool reduce_call(const struct instruction *call, struct instruction *body)
{
    if (!reduce(call, body))
        return false;
    for (struct method *method = call->call->method; method;
         method = only_does(method, OP_INVOKESPECIAL) ? operand_of(method) : NULL)
        em_method_inlined(vm.em, method);
    return true;
}
