/* Templates that only compute. A float or a double is in a vector register for one instruction. */
#include "hosts/emvm/tiers/quick/writer.h"

enum {
    SINGLE = X_F3 | X_0F,
    DOUBLE = X_F2 | X_0F,
    SSE_FROM_INTEGER = 0x2A,
    SSE_TO_INTEGER = 0x2C,
    SSE_COMPARE = X_0F | 0x2E,
    SSE_XOR = X_0F | 0x57,
    SSE_ADD = 0x58,
    SSE_MULTIPLY = 0x59,
    SSE_CONVERT = 0x5A,
    SSE_SUBTRACT = 0x5C,
    SSE_DIVIDE = 0x5E
};

static uint32_t precision(uint32_t width)
{
    return width ? DOUBLE : SINGLE;
}

static void set_from_vector(struct writer *w, uint32_t width)
{
    x86(&w->a, width | X_FROM_XMM, XMM0, in_register(result_register(w)));
    set_slot(w, w->at->a, result_register(w));
}

static void extend(struct writer *w, uint32_t load)
{
    x86(&w->a, load, result_register(w), slot_place(w, w->at->b));
    set_slot(w, w->at->a, result_register(w));
}

static void negate(struct writer *w, uint32_t width, bool is_integer)
{
    const uint8_t result = result_register(w);
    x86_load(&w->a, width, result, slot_place(w, w->at->b));
    if (is_integer)
        x86(&w->a, width | X_UNARY, UNARY_NEG, in_register(result));
    else
        x86_with(&w->a, width | X_BIT, BIT_FLIP, in_register(result), width ? 63 : 31, 1);
    set_slot(w, w->at->a, result);
}

static void from_integer(struct writer *w, uint32_t from, uint32_t to)
{
    /* The conversion keeps the rest of the register, and would wait for it. */
    x86(&w->a, SSE_XOR, XMM0, in_register(XMM0));
    x86(&w->a, from | precision(to) | SSE_FROM_INTEGER, XMM0, slot_place(w, w->at->b));
    set_from_vector(w, to);
}

/* The processor gives the least integer for all that do not fit, and one less than that overflows.
 */
static void to_integer(struct writer *w, uint32_t from, uint32_t to)
{
    x86(&w->a, from | X_TO_XMM, XMM0, slot_place(w, w->at->b));
    x86(&w->a, to | precision(from) | SSE_TO_INTEGER, RAX, in_register(XMM0));
    x86_alu_number(&w->a, ALU_CMP, to, in_register(RAX), 1);
    x86_jump(&w->a, IF_OVERFLOW, slow_path(w));
    set_slot(w, w->at->a, RAX);
}

static void change_precision(struct writer *w, uint32_t from)
{
    x86(&w->a, from | X_TO_XMM, XMM0, slot_place(w, w->at->b));
    x86(&w->a, precision(from) | SSE_CONVERT, XMM0, in_register(XMM0));
    set_from_vector(w, from ^ X_64);
}

/* clang-format off */
void write_unary(struct writer *w)
{
    switch (w->at->operation) {
    case DO_INEG: negate(w, 0, true); break;
    case DO_LNEG: negate(w, X_64, true); break;
    case DO_FNEG: negate(w, 0, false); break;
    case DO_DNEG: negate(w, X_64, false); break;
    case DO_I2F: from_integer(w, 0, 0); break;
    case DO_I2D: from_integer(w, 0, X_64); break;
    case DO_L2F: from_integer(w, X_64, 0); break;
    case DO_L2D: from_integer(w, X_64, X_64); break;
    case DO_F2I: to_integer(w, 0, 0); break;
    case DO_F2L: to_integer(w, 0, X_64); break;
    case DO_D2I: to_integer(w, X_64, 0); break;
    case DO_D2L: to_integer(w, X_64, X_64); break;
    case DO_F2D: change_precision(w, 0); break;
    case DO_D2F: change_precision(w, X_64); break;
    case DO_I2L: extend(w, X_LOAD_S32); break;
    case DO_I2B: extend(w, X_LOAD_S8); break;
    case DO_I2C: extend(w, X_LOAD_U16); break;
    case DO_I2S: extend(w, X_LOAD_S16); break;
    default: extend(w, X_LOAD); break;
    }
}
/* clang-format on */

static bool has_constant(const struct writer *w)
{
    return (w->at->operation - DO_IADD) % 2;
}

/* A constant goes to RCX. */
static struct place second_operand(struct writer *w)
{
    if (!has_constant(w))
        return slot_place(w, w->at->c);
    x86_load_number(&w->a, RCX, w->at->constant.bits);
    return in_register(RCX);
}

/* Loads the first operand into a register that can become the result without losing the second. */
static uint8_t first_operand(struct writer *w, uint32_t width)
{
    const struct instruction *at = w->at;
    const bool overwrites = !has_constant(w) && at->a == at->c && at->a != at->b;
    const uint8_t result = overwrites ? RAX : result_register(w);
    x86_load(&w->a, width, result, slot_place(w, at->b));
    return result;
}

static void combine(struct writer *w, uint32_t width, enum alu alu)
{
    const uint8_t result = first_operand(w, width);
    if (has_constant(w) && (!width || fits_32(w->at->constant.j)))
        x86_alu_number(&w->a, alu, width, in_register(result), w->at->constant.i);
    else
        x86_alu(&w->a, alu, width, result, second_operand(w));
    set_slot(w, w->at->a, result);
}

static void multiply(struct writer *w, uint32_t width)
{
    const uint8_t result = first_operand(w, width);
    x86(&w->a, width | X_IMUL, result, second_operand(w));
    set_slot(w, w->at->a, result);
}

/* The processor masks the distance as Java does. */
static void shift(struct writer *w, uint32_t width, uint8_t direction)
{
    if (!has_constant(w))
        x86_load(&w->a, 0, RCX, slot_place(w, w->at->c));
    const uint8_t result = first_operand(w, width);
    if (has_constant(w))
        x86_with(&w->a, width | X_SHIFT, direction, in_register(result), w->at->constant.i, 1);
    else
        x86(&w->a, width | X_SHIFT_BY_CL, direction, in_register(result));
    set_slot(w, w->at->a, result);
}

/* The processor can trap on a divisor of 0 or -1. */
static void divide(struct writer *w, uint32_t width, uint8_t result)
{
    struct assembler *a = &w->a;
    x86_load(a, width, RCX, second_operand(w));
    if (!has_constant(w) || w->at->constant.i == 0 || w->at->constant.i == -1) {
        x86(a, width | X_LEA, RAX, in_memory(RCX, 1));
        x86_alu_number(a, ALU_CMP, width, in_register(RAX), 1);
        x86_jump(a, IF_NOT_ABOVE, slow_path(w));
    }
    x86_load(a, width, RAX, slot_place(w, w->at->b));
    if (width)
        x86_byte(a, X_REX_64);
    x86_byte(a, X_SIGN_TO_EDX);
    x86(a, width | X_UNARY, UNARY_IDIV, in_register(RCX));
    set_slot(w, w->at->a, result);
}

/* The result is 1 if only `up` holds, and -1 if only `down` does. */
static void set_sign(struct writer *w, enum condition up, enum condition down)
{
    x86(&w->a, X_SET | up, 0, in_register(RAX));
    x86(&w->a, X_SET | down, 0, in_register(RCX));
    x86_alu(&w->a, ALU_SUB, 0, RAX, in_register(RCX));
    x86(&w->a, X_LOAD_S8, result_register(w), in_register(RAX));
    set_slot(w, w->at->a, result_register(w));
}

static void compare_longs(struct writer *w)
{
    const uint8_t first = read_slot(w, w->at->b, RAX);
    x86_alu(&w->a, ALU_CMP, X_64, first, second_operand(w));
    set_sign(w, IF_GREATER, IF_LESS);
}

static void load_vectors(struct writer *w, uint32_t width)
{
    x86(&w->a, width | X_TO_XMM, XMM0, slot_place(w, w->at->b));
    x86(&w->a, width | X_TO_XMM, XMM1, second_operand(w));
}

/* To the processor, a NaN is below. */
static void compare_reals(struct writer *w, uint32_t width, bool is_nan_greater)
{
    load_vectors(w, width);
    x86(&w->a, (width ? X_66 : 0) | SSE_COMPARE, is_nan_greater ? XMM1 : XMM0,
        in_register(is_nan_greater ? XMM0 : XMM1));
    set_sign(w, is_nan_greater ? IF_BELOW : IF_ABOVE, is_nan_greater ? IF_ABOVE : IF_BELOW);
}

static void combine_reals(struct writer *w, uint32_t width, uint32_t opcode)
{
    load_vectors(w, width);
    x86(&w->a, precision(width) | opcode, XMM0, in_register(XMM1));
    set_from_vector(w, width);
}

/* clang-format off */
void write_binary(struct writer *w)
{
    const uint32_t operation = w->at->operation - (uint32_t)has_constant(w);
    const bool is_wide = (operation >= DO_LADD && operation <= DO_LCMP) || operation >= DO_DADD;
    const uint32_t width = is_wide ? X_64 : 0;
    switch (operation) {
    case DO_IADD: case DO_LADD: combine(w, width, ALU_ADD); break;
    case DO_ISUB: case DO_LSUB: combine(w, width, ALU_SUB); break;
    case DO_IAND: case DO_LAND: combine(w, width, ALU_AND); break;
    case DO_IOR: case DO_LOR: combine(w, width, ALU_OR); break;
    case DO_IXOR: case DO_LXOR: combine(w, width, ALU_XOR); break;
    case DO_IMUL: case DO_LMUL: multiply(w, width); break;
    case DO_IDIV: case DO_LDIV: divide(w, width, RAX); break;
    case DO_IREM: case DO_LREM: divide(w, width, RDX); break;
    case DO_ISHL: case DO_LSHL: shift(w, width, SHIFT_LEFT); break;
    case DO_ISHR: case DO_LSHR: shift(w, width, SHIFT_SIGNED); break;
    case DO_IUSHR: case DO_LUSHR: shift(w, width, SHIFT_RIGHT); break;
    case DO_LCMP: compare_longs(w); break;
    case DO_FADD: case DO_DADD: combine_reals(w, width, SSE_ADD); break;
    case DO_FSUB: case DO_DSUB: combine_reals(w, width, SSE_SUBTRACT); break;
    case DO_FMUL: case DO_DMUL: combine_reals(w, width, SSE_MULTIPLY); break;
    case DO_FDIV: case DO_DDIV: combine_reals(w, width, SSE_DIVIDE); break;
    case DO_FCMPL: case DO_DCMPL: compare_reals(w, width, false); break;
    case DO_FCMPG: case DO_DCMPG: compare_reals(w, width, true); break;
    default: /* the remainders */
        x86_jump(&w->a, ALWAYS, slow_path(w));
        note_null_or_not(w, w->at->a, false);
        break;
    }
}
/* clang-format on */
