/* An assembler for as much of x86-64 as the templates use. */
#ifndef EMVM_QUICK_X86_H
#define EMVM_QUICK_X86_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* clang-format off */
enum x86_register {
    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
    REGISTERS,
    IN_SPACE = REGISTERS, /* as a base: the start of the code space */
    NO_INDEX = RSP,
    XMM0 = 0, XMM1 = 1
};

enum condition {
    IF_OVERFLOW = 0, IF_BELOW = 2, IF_NOT_BELOW, IF_EQUAL, IF_NOT_EQUAL, IF_NOT_ABOVE, IF_ABOVE,
    IF_LESS = 12, IF_NOT_LESS, IF_NOT_GREATER, IF_GREATER, ALWAYS
};

/* An opcode is its last byte, and these. */
enum {
    X_0F = 1 << 8, X_64 = 1 << 9, X_66 = 1 << 10, X_F2 = 1 << 11, X_F3 = 1 << 12, X_LOCK = 1 << 13,
    X_BYTE = 1 << 14 /* it may name a register's lowest byte */
};

/* "LOAD" and arithmetic set the register, and "STORE" sets the other operand. */
enum {
    X_LOAD = 0x8B, X_STORE = 0x89, X_STORE_8 = X_BYTE | 0x88, X_STORE_16 = X_66 | 0x89, X_LEA = 0x8D,
    X_LOAD_S8 = X_0F | X_BYTE | 0xBE, X_LOAD_U8 = X_0F | X_BYTE | 0xB6, X_LOAD_S16 = X_0F | 0xBF,
    X_LOAD_U16 = X_0F | 0xB7, X_LOAD_S32 = X_64 | 0x63, X_TEST = 0x85, X_IMUL = X_0F | 0xAF,
    X_SET = X_0F | X_BYTE | 0x90, X_CMPXCHG = X_LOCK | X_0F | 0xB1,
    X_TO_XMM = X_66 | X_0F | 0x6E, X_FROM_XMM = X_66 | X_0F | 0x7E,
    /* These take one of the numbers below in place of a register. */
    X_UNARY = 0xF7, X_INDIRECT = 0xFF, X_SHIFT_BY_CL = 0xD3, X_SHIFT = 0xC1, X_BIT = X_0F | 0xBA,
    X_STORE_NUMBER = 0xC7, X_ALU_8 = 0x80
};
enum { UNARY_NEG = 3, UNARY_IDIV = 7 };
enum { INDIRECT_INC = 0, INDIRECT_CALL = 2, INDIRECT_JUMP = 4 };
enum { SHIFT_LEFT = 4, SHIFT_RIGHT = 5, SHIFT_SIGNED = 7, BIT_FLIP = 7 };
enum alu { ALU_ADD, ALU_OR, ALU_AND = 4, ALU_SUB, ALU_XOR, ALU_CMP };

/* Instructions of one byte. */
enum { X_SIGN_TO_EDX = 0x99, X_REX_64 = 0x48, X_NOP = 0x90, X_RET = 0xC3 };
/* clang-format on */

/* A register, or the memory at base + (index << shift) + offset. */
struct place {
    uint8_t base;
    uint8_t index;
    uint8_t shift;
    bool is_register;
    int32_t offset;
};

typedef uint32_t x86_label;

/* It starts as all zeros. */
struct assembler {
    uint8_t *bytes;
    uint32_t size;
    uint32_t capacity;
    uint32_t *labels; /* the offset of each, once it is bound */
    uint32_t label_count;
    uint32_t label_capacity;
    struct fixup *fixups;
    uint32_t fixup_count;
    uint32_t fixup_capacity;
};

static inline struct place in_register(uint8_t number)
{
    return (struct place){.base = number, .is_register = true};
}

static inline struct place in_memory(uint8_t base, size_t offset)
{
    return (struct place){.base = base, .index = NO_INDEX, .offset = (int32_t)offset};
}

static inline struct place in_array(uint8_t base, uint8_t index, uint8_t shift, size_t offset)
{
    return (struct place){.base = base, .index = index, .shift = shift, .offset = (int32_t)offset};
}

static inline bool is_in(struct place place, uint8_t number)
{
    return place.is_register && place.base == number;
}

static inline bool fits_32(int64_t number)
{
    return number == (int32_t)number;
}

void x86_byte(struct assembler *a, uint8_t byte);
void x86(struct assembler *a, uint32_t opcode, uint8_t reg, struct place other);
/* Likewise, and then a constant of 1, 2 or 4 bytes. */
void x86_with(struct assembler *a, uint32_t opcode, uint8_t reg, struct place other,
              int32_t constant, uint32_t size);

/* `width` is X_64 or 0. None of these changes the flags, unless it is arithmetic. */
void x86_load(struct assembler *a, uint32_t width, uint8_t to, struct place from);
void x86_store(struct assembler *a, struct place to, uint8_t from);
void x86_load_number(struct assembler *a, uint8_t to, uint64_t number);
void x86_load_address(struct assembler *a, uint8_t to, const void *address);
void x86_store_number(struct assembler *a, uint32_t width, struct place to, int32_t number);
void x86_alu(struct assembler *a, enum alu alu, uint32_t width, uint8_t reg, struct place other);
void x86_alu_number(struct assembler *a, enum alu alu, uint32_t width, struct place place,
                    int32_t number);
/* Compares with zero. */
void x86_test(struct assembler *a, uint32_t width, struct place place);
void x86_push(struct assembler *a, uint8_t reg);
void x86_pop(struct assembler *a, uint8_t reg);

/* The memory at an address. If that is far from the code, this first loads it into `spare`. */
struct place x86_at(struct assembler *a, const void *address, uint8_t spare);

/* Makes `count` labels, and returns the first. */
x86_label x86_labels(struct assembler *a, uint32_t count);
void x86_bind(struct assembler *a, x86_label label);
void x86_jump(struct assembler *a, enum condition condition, x86_label label);
void x86_call(struct assembler *a, x86_label label);
void x86_load_label(struct assembler *a, uint8_t to, x86_label label);
/* Four bytes: the distance from their end to the label. */
void x86_distance(struct assembler *a, x86_label label);

/* These go to an address in the code space. */
void x86_jump_out(struct assembler *a, const uint8_t *target);
void x86_call_out(struct assembler *a, const uint8_t *target);

/* A jump over at most 127 bytes, up to x86_land. */
uint32_t x86_skip(struct assembler *a, enum condition condition);
void x86_land(struct assembler *a, uint32_t skip);

/* Copies the code into the code space, once. NULL as for space_take. */
uint8_t *x86_place(struct assembler *a, bool is_urgent);
void x86_free(struct assembler *a);

#endif
