/* Chooses the instructions for each bytecode that does not branch. */
#include "hosts/classfile/opcodes.h"
#include "hosts/emvm/base/descriptor.h"
#include "hosts/emvm/runtime/loader.h"
#include "hosts/emvm/runtime/vm.h"
#include "hosts/emvm/tiers/interpreter/emit.h"
#include "hosts/emvm/tiers/probes.h"

#include <string.h>

static const char bad_constant[] = "an instruction names the wrong kind of constant";

/* The types of the bytecodes that come in families, in the order of their opcodes. */
static const char family[] = "IJFDLBCS";

static const struct arithmetic {
    uint8_t operation;
    uint8_t x_size;
    uint8_t y_size;
    uint8_t result_size;
} arithmetic[UINT8_MAX + 1] = {
#define UNARY(name, x_size, size, result) [OP_##name] = {DO_##name, x_size, 0, size},
#define BINARY(name, x_size, y_size, size, ...) [OP_##name] = {DO_##name, x_size, y_size, size},
    UNARY_OPERATIONS(UNARY) BINARY_OPERATIONS(BINARY)};

static void compute(struct emitter *out, const struct arithmetic *how)
{
    value constant = {0};
    const bool is_constant = how->y_size && stack_pop_constant(out, how->y_size, &constant);
    const uint16_t y = how->y_size && !is_constant ? stack_pop(out, how->y_size) : 0;
    const uint16_t x = stack_pop(out, how->x_size);
    emit_result(out, how->operation + is_constant, how->result_size, x, y)->constant = constant;
}

/* Cuts the int on top of the stack down to a type that may be narrower. */
static void narrow(struct emitter *out, char type)
{
    value constant = {0};
    if (type == 'Z' && stack_pop_constant(out, 1, &constant)) {
        stack_push_constant(out, int_value(constant.i & 1), 1);
    } else if (type == 'Z') {
        emit_result(out, DO_IAND_CONSTANT, 1, stack_pop(out, 1), 0)->constant = int_value(1);
    } else if (type == 'B' || type == 'C' || type == 'S') {
        compute(out, &arithmetic[type == 'B' ? OP_I2B : type == 'C' ? OP_I2C : OP_I2S]);
    }
}

static void load_constant(struct emitter *out, uint32_t index, uint32_t size)
{
    const struct cf_class *file = out->method->class->file;
    const uint8_t tag = index < file->constant_count ? file->constants[index].tag : CF_UNUSED;
    if (tag == CF_INTEGER || tag == CF_FLOAT || tag == CF_LONG || tag == CF_DOUBLE)
        stack_push_constant(out, bits_value(file->constants[index].bits), size);
    else if (tag == CF_STRING || tag == CF_CLASS || (tag >= CF_METHOD_HANDLE && tag <= CF_DYNAMIC))
        emit_result(out, DO_RESOLVE, size, 0, 0);
    else
        emit_fault(out, bad_constant);
}

static void increment(struct emitter *out, uint32_t local, int32_t amount)
{
    const uint16_t slot = local_release(out, local, 1);
    emit(out, DO_IADD_CONSTANT, slot, slot, 0)->constant = int_value(amount);
}

static void access_local(struct emitter *out, uint8_t opcode, uint32_t local)
{
    if (opcode == OP_RET) {
        stack_flush(out);
        emit(out, DO_RET, 0, local_release(out, local, 1), 0);
    } else if (opcode >= OP_ISTORE) {
        local_store(out, local, type_slots(family[opcode - OP_ISTORE]));
    } else {
        local_load(out, local, type_slots(family[opcode - OP_ILOAD]));
    }
}

static void load_element(struct emitter *out, char type)
{
    const uint16_t index = stack_pop(out, 1);
    const uint16_t array = stack_pop(out, 1);
    emit_result(out, for_type(DO_LOAD_BYTE, type), type_slots(type), array, index);
}

static void store_element(struct emitter *out, char type)
{
    const uint16_t stored = stack_pop(out, type_slots(type));
    const uint16_t index = stack_pop(out, 1);
    const uint16_t array = stack_pop(out, 1);
    const enum operation operation = type == 'L'   ? DO_STORE_REFERENCE
                                     : type == 'B' ? DO_STORE_BYTE_OR_BOOLEAN
                                                   : for_type(DO_STORE_BYTE, type);
    emit(out, operation, stored, array, index);
}

static void access_field(struct emitter *out, uint8_t opcode, uint32_t index)
{
    const struct cf_class *file = out->method->class->file;
    struct cf_reference field;
    if (!cf_constant_at(file, index, CF_FIELDREF) || !cf_reference_at(file, index, &field)) {
        emit_fault(out, bad_constant);
        return;
    }
    const uint32_t size = type_slots(field.descriptor[0]);
    const bool puts = opcode == OP_PUTFIELD || opcode == OP_PUTSTATIC;
    if (puts && field.descriptor[0] == 'Z')
        narrow(out, 'Z');
    const uint16_t stored = puts ? stack_pop(out, size) : 0;
    const uint16_t object = opcode >= OP_GETFIELD ? stack_pop(out, 1) : 0;
    if (puts)
        emit(out, DO_RESOLVE, stored, object, 0);
    else
        emit_result(out, DO_RESOLVE, size, object, 0);
}

static bool is_callable(const struct cf_class *file, uint8_t opcode, uint32_t index)
{
    if (opcode == OP_INVOKEDYNAMIC)
        return cf_constant_at(file, index, CF_INVOKE_DYNAMIC);
    return cf_constant_at(file, index, CF_METHODREF) ||
           cf_constant_at(file, index, CF_INTERFACE_METHODREF);
}

static void call(struct emitter *out, uint8_t opcode, uint32_t index)
{
    const struct cf_class *file = out->method->class->file;
    const bool has_receiver = opcode != OP_INVOKESTATIC && opcode != OP_INVOKEDYNAMIC;
    struct cf_reference callee;
    struct signature signature;
    if (!is_callable(file, opcode, index) || !cf_reference_at(file, index, &callee) ||
        !signature_read(callee.descriptor, has_receiver, &signature)) {
        emit_fault(out, bad_constant);
        return;
    }
    struct call *call = loader_allocate(out->method->class->loader,
                                        sizeof *call + (signature.slots + 1) * sizeof(uint16_t));
    for (uint32_t i = signature.count, slot = signature.slots; i-- > 0;) {
        const uint32_t size = type_slots(signature.arguments[i]);
        slot -= size;
        call->slots[slot] = stack_pop(out, size);
    }
    void *site = opcode == OP_INVOKEVIRTUAL || opcode == OP_INVOKEINTERFACE
                     ? profiles_receiver_site(out->profiles, out->pc)
                     : NULL;
    if (site)
        emit(out, DO_RECORD_CLASS, 0, call->slots[0], 0)->pointer = site;
    emit_result(out, DO_RESOLVE, type_slots(signature.result), call->slots[0], signature.count)
        ->call = call;
}

static void use_class(struct emitter *out, const uint8_t *at)
{
    const char *name = cf_text(out->method->class->file, cf_u2(at + 1), CF_CLASS);
    if (!name) {
        emit_fault(out, bad_constant);
    } else if (*at == OP_NEW) {
        emit_result(out, DO_RESOLVE, 1, 0, 0);
    } else if (*at == OP_CHECKCAST) {
        emit(out, DO_RESOLVE_CAST, 0, stack_peek(out), 0);
    } else if (*at == OP_INSTANCEOF) {
        emit_result(out, DO_RESOLVE_TEST, 1, stack_pop(out, 1), 0);
    } else if (*at != OP_MULTIANEWARRAY) {
        emit_result(out, DO_RESOLVE, 1, stack_pop(out, 1), 0);
    } else if (at[3] == 0 || at[3] > strspn(name, "[")) {
        emit_fault(out, "an array has the wrong number of dimensions");
    } else {
        stack_flush(out);
        emit_result(out, DO_RESOLVE, 1, stack_pop(out, at[3]), at[3]);
    }
}

static void new_primitive_array(struct emitter *out, uint8_t type)
{
    if (type < FIRST_ARRAY_TYPE || type > LAST_ARRAY_TYPE)
        emit_fault(out, "there is no such type of array");
    else
        emit_result(out, DO_NEW_ARRAY, 1, stack_pop(out, 1), 0)->class = vm.primitive_arrays[type];
}

static void return_value(struct emitter *out, uint32_t size)
{
    if (size)
        narrow(out, out->method->result);
    emit(out, DO_RETURN, 0, size ? stack_pop(out, size) : 0, 0);
}

/* clang-format off */
void emit_bytecode(struct emitter *out)
{
    const uint8_t *at = out->method->code->bytes + out->pc;
    const uint8_t opcode = *at;
    switch (opcode) {
    case OP_NOP: break;
    case OP_ACONST_NULL: stack_push_constant(out, ref_value(NULL), 1); break;
    case OP_ICONST_M1 ... OP_ICONST_5:
        stack_push_constant(out, int_value(opcode - OP_ICONST_0), 1);
        break;
    case OP_LCONST_0 ... OP_LCONST_1:
        stack_push_constant(out, long_value(opcode - OP_LCONST_0), 2);
        break;
    case OP_FCONST_0 ... OP_FCONST_2:
        stack_push_constant(out, float_value((float)(opcode - OP_FCONST_0)), 1);
        break;
    case OP_DCONST_0 ... OP_DCONST_1:
        stack_push_constant(out, double_value(opcode - OP_DCONST_0), 2);
        break;
    case OP_BIPUSH: stack_push_constant(out, int_value((int8_t)at[1]), 1); break;
    case OP_SIPUSH: stack_push_constant(out, int_value(cf_s2(at + 1)), 1); break;
    case OP_LDC: load_constant(out, at[1], 1); break;
    case OP_LDC_W: load_constant(out, cf_u2(at + 1), 1); break;
    case OP_LDC2_W: load_constant(out, cf_u2(at + 1), 2); break;
    case OP_ILOAD ... OP_ALOAD:
    case OP_ISTORE ... OP_ASTORE:
    case OP_RET: access_local(out, opcode, at[1]); break;
    case OP_ILOAD_0 ... OP_ALOAD_3:
        access_local(out, (uint8_t)(OP_ILOAD + (opcode - OP_ILOAD_0) / 4),
                     (uint32_t)(opcode - OP_ILOAD_0) % 4);
        break;
    case OP_ISTORE_0 ... OP_ASTORE_3:
        access_local(out, (uint8_t)(OP_ISTORE + (opcode - OP_ISTORE_0) / 4),
                     (uint32_t)(opcode - OP_ISTORE_0) % 4);
        break;
    case OP_IINC: increment(out, at[1], (int8_t)at[2]); break;
    case OP_WIDE:
        if (at[1] == OP_IINC)
            increment(out, cf_u2(at + 2), cf_s2(at + 4));
        else
            access_local(out, at[1], cf_u2(at + 2));
        break;
    case OP_IALOAD ... OP_SALOAD: load_element(out, family[opcode - OP_IALOAD]); break;
    case OP_IASTORE ... OP_SASTORE: store_element(out, family[opcode - OP_IASTORE]); break;
    case OP_POP: stack_pop(out, 1); break;
    case OP_POP2: stack_pop(out, 2); break;
    case OP_DUP ... OP_DUP_X2: stack_duplicate(out, 1, (uint32_t)opcode - OP_DUP); break;
    case OP_DUP2 ... OP_DUP2_X2: stack_duplicate(out, 2, (uint32_t)opcode - OP_DUP2); break;
    case OP_SWAP: stack_swap(out); break;
    case OP_IRETURN ... OP_ARETURN:
        return_value(out, type_slots(family[opcode - OP_IRETURN]));
        break;
    case OP_RETURN: return_value(out, 0); break;
    case OP_GETSTATIC ... OP_PUTFIELD: access_field(out, opcode, cf_u2(at + 1)); break;
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: call(out, opcode, cf_u2(at + 1)); break;
    case OP_NEW:
    case OP_ANEWARRAY:
    case OP_MULTIANEWARRAY:
    case OP_CHECKCAST:
    case OP_INSTANCEOF: use_class(out, at); break;
    case OP_NEWARRAY: new_primitive_array(out, at[1]); break;
    case OP_ARRAYLENGTH: emit_result(out, DO_LENGTH, 1, stack_pop(out, 1), 0); break;
    case OP_ATHROW: emit(out, DO_THROW, 0, stack_pop(out, 1), 0); break;
    case OP_MONITORENTER: emit(out, DO_LOCK, 0, stack_pop(out, 1), 0); break;
    case OP_MONITOREXIT: emit(out, DO_UNLOCK, 0, stack_pop(out, 1), 0); break;
    default: compute(out, &arithmetic[opcode]); break;
    }
}
/* clang-format on */
