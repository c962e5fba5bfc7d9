#include "hosts/openjdk/rewrite/throws.h"

#include "hosts/classfile/opcodes.h"

/* The search for a field is linear, so it stops here. */
#define MAX_FIELDS_SEARCHED 256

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
    for (uint32_t i = 0; i < cls->field_count && i < MAX_FIELDS_SEARCHED; i++) {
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

bool block_may_throw(const struct cf_class *cls, const struct cf_code *code,
                     const struct cf_block *block, bool keeps_this)
{
    bool follows_this = false;
    for (uint32_t offset = block->offset; offset <= block->last;
         offset += cf_instruction_length(code->bytes, code->length, offset)) {
        if (may_throw(cls, code->bytes + offset, follows_this))
            return true;
        follows_this = keeps_this && code->bytes[offset] == OP_ALOAD_0;
    }
    return false;
}
