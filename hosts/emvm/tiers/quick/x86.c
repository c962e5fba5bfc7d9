#include "hosts/emvm/tiers/quick/x86.h"

#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/tiers/quick/space.h"

enum {
    LONGEST_INSTRUCTION = 16,
    REX = 0x40
};

#define UNBOUND UINT32_MAX
/* The label of a fixup whose bytes hold a distance as if the code began the code space. */
#define OUTSIDE UINT32_MAX

/* Four bytes of distance that cannot be known yet. */
struct fixup {
    uint32_t offset;
    x86_label label;
};

static uint8_t *room(struct assembler *a)
{
    if (a->size + LONGEST_INSTRUCTION > a->capacity) {
        a->capacity = 2 * a->capacity + 960;
        a->bytes = or_die(realloc(a->bytes, a->capacity));
    }
    return a->bytes + a->size;
}

static void put(struct assembler *a, uint64_t number, uint32_t size)
{
    memcpy(room(a), &number, sizeof number);
    a->size += size;
}

void x86_byte(struct assembler *a, uint8_t byte)
{
    put(a, byte, 1);
}

static void put_fixup(struct assembler *a, x86_label label, uint32_t bytes)
{
    a->fixups = grow(a->fixups, a->fixup_count, &a->fixup_capacity, sizeof *a->fixups);
    a->fixups[a->fixup_count++] = (struct fixup){a->size, label};
    put(a, bytes, 4);
}

/* The instruction ends `rest` bytes after the distance. */
static void put_outside(struct assembler *a, uint32_t offset_in_space, uint32_t rest)
{
    put_fixup(a, OUTSIDE, offset_in_space - (a->size + 4 + rest));
}

static bool fits_8(int64_t number)
{
    return number == (int8_t)number;
}

static void put_opcode(struct assembler *a, uint32_t opcode, uint8_t reg, struct place other)
{
    uint8_t *at = room(a);
    if (opcode & X_LOCK)
        *at++ = 0xF0;
    if (opcode & (X_66 | X_F2 | X_F3))
        *at++ = opcode & X_66 ? 0x66 : opcode & X_F2 ? 0xF2 : 0xF3;
    const int rex =
        (opcode & X_64 ? 8 : 0) | (reg & 8) >> 1 | (other.index & 8) >> 2 | (other.base & 8) >> 3;
    if (rex || opcode & X_BYTE)
        *at++ = (uint8_t)(REX | rex);
    if (opcode & X_0F)
        *at++ = 0x0F;
    *at++ = (uint8_t)opcode;
    a->size = (uint32_t)(at - a->bytes);
}

/* The ModRM byte, and the SIB byte and displacement that it may call for. */
static void put_operands(struct assembler *a, uint8_t reg, struct place other, uint32_t rest)
{
    const uint32_t middle = (reg & 7U) << 3;
    const uint32_t base = other.base & 7U;
    if (other.is_register) {
        put(a, 0xC0 | middle | base, 1);
        return;
    }
    if (other.base == IN_SPACE) {
        put(a, middle | RBP, 1);
        put_outside(a, (uint32_t)other.offset, rest);
        return;
    }
    const uint32_t mode = !other.offset && base != RBP ? 0 : fits_8(other.offset) ? 1 : 2;
    const uint32_t scaled = (uint32_t)other.shift << 6 | (other.index & 7U) << 3 | base;
    if (other.index != NO_INDEX || base == RSP)
        put(a, mode << 6 | middle | RSP | scaled << 8, 2);
    else
        put(a, mode << 6 | middle | base, 1);
    put(a, (uint32_t)other.offset, mode == 2 ? 4 : mode);
}

void x86_with(struct assembler *a, uint32_t opcode, uint8_t reg, struct place other,
              int32_t constant, uint32_t size)
{
    put_opcode(a, opcode, reg, other);
    put_operands(a, reg, other, size);
    put(a, (uint32_t)constant, size);
}

void x86(struct assembler *a, uint32_t opcode, uint8_t reg, struct place other)
{
    put_opcode(a, opcode, reg, other);
    put_operands(a, reg, other, 0);
}

void x86_load(struct assembler *a, uint32_t width, uint8_t to, struct place from)
{
    if (!is_in(from, to))
        x86(a, width | X_LOAD, to, from);
}

void x86_store(struct assembler *a, struct place to, uint8_t from)
{
    if (!is_in(to, from))
        x86(a, X_64 | X_STORE, from, to);
}

/* For the opcodes that hold their register. */
static void put_with_register(struct assembler *a, uint32_t opcode, uint8_t reg)
{
    put_opcode(a, opcode | (reg & 7U), 0, in_register(reg));
}

void x86_load_number(struct assembler *a, uint8_t to, uint64_t number)
{
    const bool is_wide = number > UINT32_MAX;
    put_with_register(a, (is_wide ? X_64 : 0) | 0xB8, to);
    put(a, number, is_wide ? 8 : 4);
}

struct place x86_at(struct assembler *a, const void *address, uint8_t spare)
{
    const int64_t offset = (intptr_t)address - (intptr_t)space_start;
    if (fits_32(offset - SPACE_SIZE) && fits_32(offset + SPACE_SIZE))
        return in_memory(IN_SPACE, (size_t)offset);
    x86_load_number(a, spare, (uintptr_t)address);
    return in_memory(spare, 0);
}

void x86_load_address(struct assembler *a, uint8_t to, const void *address)
{
    const struct place place = x86_at(a, address, to);
    if (place.base == IN_SPACE)
        x86(a, X_64 | X_LEA, to, place);
}

void x86_store_number(struct assembler *a, uint32_t width, struct place to, int32_t number)
{
    x86_with(a, width | X_STORE_NUMBER, 0, to, number, 4);
}

void x86_alu(struct assembler *a, enum alu alu, uint32_t width, uint8_t reg, struct place other)
{
    x86(a, width | (uint32_t)alu << 3 | 3, reg, other);
}

void x86_alu_number(struct assembler *a, enum alu alu, uint32_t width, struct place place,
                    int32_t number)
{
    const bool is_short = fits_8(number);
    x86_with(a, width | (is_short ? 0x83 : 0x81), (uint8_t)alu, place, number, is_short ? 1 : 4);
}

void x86_test(struct assembler *a, uint32_t width, struct place place)
{
    if (place.is_register)
        x86(a, width | X_TEST, place.base, place);
    else
        x86_alu_number(a, ALU_CMP, width, place, 0);
}

void x86_push(struct assembler *a, uint8_t reg)
{
    put_with_register(a, 0x50, reg);
}

void x86_pop(struct assembler *a, uint8_t reg)
{
    put_with_register(a, 0x58, reg);
}

x86_label x86_labels(struct assembler *a, uint32_t count)
{
    const x86_label first = a->label_count;
    while (a->label_count < first + count) {
        a->labels = grow(a->labels, a->label_count, &a->label_capacity, sizeof *a->labels);
        a->labels[a->label_count++] = UNBOUND;
    }
    return first;
}

void x86_bind(struct assembler *a, x86_label label)
{
    a->labels[label] = a->size;
}

void x86_distance(struct assembler *a, x86_label label)
{
    put_fixup(a, label, 0);
}

uint32_t x86_skip(struct assembler *a, enum condition condition)
{
    put(a, condition == ALWAYS ? 0xEB : 0x70 | condition, 2);
    return a->size;
}

void x86_land(struct assembler *a, uint32_t skip)
{
    a->bytes[skip - 1] = (uint8_t)(a->size - skip);
}

void x86_jump(struct assembler *a, enum condition condition, x86_label label)
{
    const int64_t short_distance = (int64_t)a->labels[label] - (a->size + 2);
    if (a->labels[label] != UNBOUND && fits_8(short_distance)) {
        const uint32_t end = x86_skip(a, condition);
        a->bytes[end - 1] = (uint8_t)short_distance;
        return;
    }
    if (condition == ALWAYS)
        put(a, 0xE9, 1);
    else
        put(a, 0x0F | (0x80U | condition) << 8, 2);
    x86_distance(a, label);
}

void x86_call(struct assembler *a, x86_label label)
{
    put(a, 0xE8, 1);
    x86_distance(a, label);
}

void x86_load_label(struct assembler *a, uint8_t to, x86_label label)
{
    put_opcode(a, X_64 | X_LEA, to, in_register(RAX));
    put(a, (to & 7U) << 3 | RBP, 1);
    x86_distance(a, label);
}

void x86_jump_out(struct assembler *a, const uint8_t *target)
{
    put(a, 0xE9, 1);
    put_outside(a, (uint32_t)(target - space_start), 0);
}

void x86_call_out(struct assembler *a, const uint8_t *target)
{
    put(a, 0xE8, 1);
    put_outside(a, (uint32_t)(target - space_start), 0);
}

uint8_t *x86_place(struct assembler *a, bool is_urgent)
{
    uint8_t *start = space_take(a->size, is_urgent);
    if (!start)
        return NULL;
    for (const struct fixup *fixup = a->fixups; fixup < a->fixups + a->fixup_count; fixup++) {
        uint32_t distance = 0;
        memcpy(&distance, a->bytes + fixup->offset, sizeof distance);
        if (fixup->label == OUTSIDE)
            distance -= (uint32_t)(start - space_start);
        else
            distance = a->labels[fixup->label] - (fixup->offset + 4);
        memcpy(a->bytes + fixup->offset, &distance, sizeof distance);
    }
    return memcpy(start, a->bytes, a->size);
}

void x86_free(struct assembler *a)
{
    free(a->bytes);
    free(a->labels);
    free(a->fixups);
}
