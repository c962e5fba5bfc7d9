/* The checksum of a method. Saved profiles carry it, so its value must never change. */
#include "hosts/classfile/graph.h"
#include "hosts/classfile/opcodes.h"

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

static uint64_t mix_bytes(uint64_t hash, const uint8_t *bytes, size_t size)
{
    for (; size >= 8; bytes += 8, size -= 8)
        hash = mix(hash, (uint64_t)cf_u4(bytes) << 32 | cf_u4(bytes + 4));
    uint64_t rest = 1;
    for (size_t i = 0; i < size; i++)
        rest = rest << 8 | bytes[i];
    return mix(hash, rest);
}

static uint64_t mix_text(uint64_t hash, const struct cf_class *cls, uint16_t index)
{
    return mix_bytes(hash, (const uint8_t *)cls->constants[index].text,
                     cls->constants[index].first);
}

static uint64_t mix_names(uint64_t hash, const struct cf_class *cls, uint16_t index)
{
    const struct cf_constant *names = &cls->constants[index];
    return mix_text(mix_text(hash, cls, names->first), cls, names->second);
}

static uint64_t mix_constant(uint64_t hash, const struct cf_class *cls, uint16_t index)
{
    const struct cf_constant *constant = &cls->constants[index < cls->constant_count ? index : 0];
    if (constant->tag == CF_METHOD_HANDLE) {
        hash = mix(hash, constant->first);
        constant = &cls->constants[constant->second];
    }
    hash = mix(hash, constant->tag);
    switch (constant->tag) {
    case CF_INTEGER:
    case CF_FLOAT:
    case CF_LONG:
    case CF_DOUBLE:
        return mix(hash, constant->bits);
    case CF_CLASS:
    case CF_STRING:
    case CF_METHOD_TYPE:
        return mix_text(hash, cls, constant->first);
    case CF_FIELDREF:
    case CF_METHODREF:
    case CF_INTERFACE_METHODREF:
        hash = mix_text(hash, cls, cls->constants[constant->first].first);
        return mix_names(hash, cls, constant->second);
    case CF_DYNAMIC:
    case CF_INVOKE_DYNAMIC:
        return mix_names(hash, cls, constant->second);
    default:
        return hash;
    }
}

static bool has_wide_constant(uint8_t opcode)
{
    return opcode == OP_LDC_W || opcode == OP_LDC2_W ||
           (opcode >= OP_GETSTATIC && opcode <= OP_NEW) || opcode == OP_ANEWARRAY ||
           opcode == OP_CHECKCAST || opcode == OP_INSTANCEOF || opcode == OP_MULTIANEWARRAY;
}

static uint64_t mix_instruction(uint64_t hash, const struct cf_class *cls, const uint8_t *at,
                                uint32_t size)
{
    if (*at == OP_LDC)
        return mix_constant(mix(hash, *at), cls, at[1]);
    if (!has_wide_constant(*at))
        return mix_bytes(hash, at, size);
    return mix_bytes(mix_constant(mix(hash, *at), cls, cf_u2(at + 1)), at + 3, size - 3);
}

uint32_t cf_checksum(const struct cf_class *cls, const struct cf_code *code)
{
    uint64_t hash = mix(0, code->length);
    for (uint32_t offset = 0, size = 1; offset < code->length && size; offset += size) {
        size = cf_instruction_length(code->bytes, code->length, offset);
        if (size)
            hash = mix_instruction(hash, cls, code->bytes + offset, size);
    }
    for (uint32_t i = 0; i < code->handler_count; i++) {
        const struct cf_handler handler = cf_handler_at(code, i);
        hash =
            mix(hash, (uint64_t)handler.start << 32 | (uint64_t)handler.end << 16 | handler.target);
        hash = mix_constant(hash, cls, handler.catch_type);
    }
    return (uint32_t)hash;
}
