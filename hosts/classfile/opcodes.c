#include "hosts/classfile/opcodes.h"

#define NAME(name, length) #name,
#define LENGTH(name, length) length,

static const char *const names[UINT8_MAX + 1] = {CF_OPCODES(NAME)};
static const uint8_t lengths[UINT8_MAX + 1] = {CF_OPCODES(LENGTH)};

const char *cf_opcode_name(uint8_t opcode)
{
    return names[opcode];
}

/* A switch's operands start at the next multiple of four. */
static uint32_t switch_operands(uint32_t offset)
{
    return (offset + 4) & ~3U;
}

static uint64_t switch_length(const uint8_t *code, uint32_t length, uint32_t offset)
{
    const bool is_table = code[offset] == OP_TABLESWITCH;
    const uint32_t operands = switch_operands(offset);
    const uint32_t cases = operands + (is_table ? 12 : 8);
    if (cases > length)
        return 0;
    int64_t count = cf_s4(code + operands + 4);
    if (is_table)
        count = cf_s4(code + operands + 8) - count + 1;
    if (count < (is_table ? 1 : 0))
        return 0;
    return cases - offset + (uint64_t)count * (is_table ? 4 : 8);
}

static uint32_t wide_length(uint8_t opcode)
{
    if (opcode == OP_IINC)
        return 6;
    const bool names_local = (opcode >= OP_ILOAD && opcode <= OP_ALOAD) ||
                             (opcode >= OP_ISTORE && opcode <= OP_ASTORE) || opcode == OP_RET;
    return names_local ? 4 : 0;
}

uint32_t cf_instruction_length(const uint8_t *code, uint32_t length, uint32_t offset)
{
    const uint8_t opcode = code[offset];
    uint64_t size = lengths[opcode];
    if (opcode == OP_TABLESWITCH || opcode == OP_LOOKUPSWITCH)
        size = switch_length(code, length, offset);
    else if (opcode == OP_WIDE && offset + 1 < length)
        size = wide_length(code[offset + 1]);
    return size <= length - offset ? (uint32_t)size : 0;
}

enum cf_flow cf_flow_at(const uint8_t *code, uint32_t offset)
{
    const uint8_t opcode = code[offset];
    if (opcode < OP_IFEQ)
        return CF_FLOW_NEXT;
    if (opcode <= OP_IF_ACMPNE || opcode == OP_IFNULL || opcode == OP_IFNONNULL)
        return CF_FLOW_BRANCH;
    if (opcode == OP_GOTO || opcode == OP_GOTO_W)
        return CF_FLOW_JUMP;
    if (opcode == OP_JSR || opcode == OP_JSR_W)
        return CF_FLOW_SUBROUTINE;
    if (opcode == OP_TABLESWITCH || opcode == OP_LOOKUPSWITCH)
        return CF_FLOW_SWITCH;
    if (opcode <= OP_RETURN || opcode == OP_ATHROW)
        return CF_FLOW_END;
    return opcode == OP_WIDE && code[offset + 1] == OP_RET ? CF_FLOW_END : CF_FLOW_NEXT;
}

uint32_t cf_branch_target(const uint8_t *code, uint32_t offset)
{
    const bool is_wide = code[offset] == OP_GOTO_W || code[offset] == OP_JSR_W;
    const int32_t distance = is_wide ? cf_s4(code + offset + 1) : cf_s2(code + offset + 1);
    return offset + (uint32_t)distance;
}

struct cf_switch cf_switch_at(const uint8_t *code, uint32_t offset)
{
    const uint8_t *operands = code + switch_operands(offset);
    struct cf_switch table = {.is_table = code[offset] == OP_TABLESWITCH,
                              .offset = offset,
                              .default_target = offset + cf_u4(operands),
                              .count = cf_u4(operands + 4),
                              .cases = operands + 8};
    if (table.is_table) {
        table.low = cf_s4(operands + 4);
        table.count = cf_u4(operands + 8) - cf_u4(operands + 4) + 1;
        table.cases = operands + 12;
    }
    return table;
}

int32_t cf_switch_value(const struct cf_switch *table, uint32_t index)
{
    return table->is_table ? table->low + (int32_t)index : cf_s4(table->cases + (size_t)index * 8);
}

uint32_t cf_switch_target(const struct cf_switch *table, uint32_t index)
{
    const size_t place = table->is_table ? (size_t)index * 4 : (size_t)index * 8 + 4;
    return table->offset + cf_u4(table->cases + place);
}
