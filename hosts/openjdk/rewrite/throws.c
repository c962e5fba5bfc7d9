#include "hosts/openjdk/rewrite/throws.h"

#include "hosts/classfile/opcodes.h"

/* The searches for a field and a handler are linear, so they stop here. */
#define MAX_SEARCHED 256

bool method_keeps_this(const struct cf_member *method)
{
    const struct cf_code *code = &method->code;
    for (uint32_t offset = 0; offset < code->length;
         offset += cf_instruction_length(code->bytes, code->length, offset)) {
        const uint8_t *at = code->bytes + offset;
        if (at[0] == OP_ASTORE_0 || (at[0] == OP_ASTORE && at[1] == 0) ||
            (at[0] == OP_WIDE && at[1] == OP_ASTORE && cf_u2(at + 2) == 0))
            return false;
    }
    return !(method->access & CF_ACC_STATIC);
}

/* Such a field cannot fail to link. Compilers share equal strings, so addresses will do. */
static bool is_own_field(const struct cf_class *cls, uint16_t index)
{
    struct cf_reference field;
    if (!cf_reference_at(cls, index, &field) || field.class_name != cls->name)
        return false;
    for (uint32_t i = 0; i < cls->field_count && i < MAX_SEARCHED; i++) {
        if (cls->fields[i].name == field.name && cls->fields[i].descriptor == field.descriptor)
            return !(cls->fields[i].access & CF_ACC_STATIC);
    }
    return false;
}

static bool is_number(const struct cf_class *cls, uint16_t index)
{
    return index < cls->constant_count && cls->constants[index].tag >= CF_INTEGER &&
           cls->constants[index].tag <= CF_DOUBLE;
}

static bool may_throw(const struct cf_class *cls, const uint8_t *at, bool follows_this)
{
    switch (*at) {
    case OP_LDC:
        return !is_number(cls, at[1]);
    case OP_LDC_W:
    case OP_LDC2_W:
        return !is_number(cls, cf_u2(at + 1));
    case OP_GETFIELD:
        return !follows_this || !is_own_field(cls, cf_u2(at + 1));
    case OP_IDIV:
    case OP_LDIV:
    case OP_IREM:
    case OP_LREM:
        return true;
    default:
        return (*at >= OP_IALOAD && *at <= OP_SALOAD) || (*at >= OP_IASTORE && *at <= OP_SASTORE) ||
               (*at >= OP_IRETURN && *at <= OP_MONITOREXIT) || *at == OP_MULTIANEWARRAY;
    }
}

bool range_may_throw(const struct cf_class *cls, const struct cf_code *code, uint32_t start,
                     uint32_t end, bool keeps_this)
{
    bool follows_this = false;
    for (uint32_t offset = start; offset < end;
         offset += cf_instruction_length(code->bytes, code->length, offset)) {
        if (may_throw(cls, code->bytes + offset, follows_this))
            return true;
        follows_this = keeps_this && code->bytes[offset] == OP_ALOAD_0;
    }
    return false;
}

static bool is_prologue(uint8_t opcode)
{
    return opcode == OP_ALOAD || opcode == OP_ASTORE || opcode == OP_MONITOREXIT ||
           (opcode >= OP_ALOAD_0 && opcode <= OP_ALOAD_3) ||
           (opcode >= OP_ASTORE_0 && opcode <= OP_ASTORE_3);
}

/* Constants, variables, fields, and arithmetic that cannot fail. */
static bool is_bookkeeping(uint8_t opcode)
{
    return opcode <= OP_SIPUSH || (opcode >= OP_ILOAD && opcode < OP_IALOAD) ||
           (opcode >= OP_ISTORE && opcode < OP_IASTORE) || (opcode >= OP_POP && opcode < OP_IDIV) ||
           (opcode >= OP_INEG && opcode < OP_IFEQ) ||
           (opcode >= OP_GETSTATIC && opcode <= OP_PUTFIELD);
}

static bool catches_all(const struct cf_code *code, uint32_t target)
{
    for (uint32_t i = 0; i < code->handler_count && i < MAX_SEARCHED; i++) {
        if (cf_handler_at(code, i).target == target)
            return cf_handler_at(code, i).catch_type == 0;
    }
    return false;
}

uint32_t handler_body(const struct cf_code *code, const struct cf_block *block)
{
    const bool is_finally = catches_all(code, block->offset);
    uint32_t offset = block->offset;
    while (offset <= block->last && (is_prologue(code->bytes[offset]) ||
                                     (is_finally && is_bookkeeping(code->bytes[offset]))))
        offset += cf_instruction_length(code->bytes, code->length, offset);
    return offset;
}
