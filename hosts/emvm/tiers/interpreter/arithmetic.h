/* The bytecodes that only compute: their operands' sizes in slots, and what they give. */
#ifndef EMVM_INTERPRETER_ARITHMETIC_H
#define EMVM_INTERPRETER_ARITHMETIC_H

#include "hosts/emvm/runtime/object.h"

#include <math.h>

static inline value bits_value(uint64_t bits)
{
    return (value){.bits = bits};
}

static inline value saturate_int(double d)
{
    if (d > INT32_MIN && d < INT32_MAX)
        return int_value((int32_t)d);
    return int_value(isnan(d) ? 0 : d < 0 ? INT32_MIN : INT32_MAX);
}

static inline value saturate_long(double d)
{
    if (d > -0x1p63 && d < 0x1p63)
        return long_value((int64_t)d);
    return long_value(isnan(d) ? 0 : d < 0 ? INT64_MIN : INT64_MAX);
}

/* clang-format off */

/* X(opcode, size of x, size of the result, result) */
#define UNARY_OPERATIONS(X) \
    X(INEG, 1, 1, bits_value(0 - x.bits)) \
    X(LNEG, 2, 2, bits_value(0 - x.bits)) \
    X(FNEG, 1, 1, float_value(-x.f)) \
    X(DNEG, 2, 2, double_value(-x.d)) \
    X(I2L, 1, 2, long_value(x.i)) \
    X(I2F, 1, 1, float_value((float)x.i)) \
    X(I2D, 1, 2, double_value(x.i)) \
    X(L2I, 2, 1, x) \
    X(L2F, 2, 1, float_value((float)x.j)) \
    X(L2D, 2, 2, double_value((double)x.j)) \
    X(F2I, 1, 1, saturate_int((double)x.f)) \
    X(F2L, 1, 2, saturate_long((double)x.f)) \
    X(F2D, 1, 2, double_value((double)x.f)) \
    X(D2I, 2, 1, saturate_int(x.d)) \
    X(D2L, 2, 2, saturate_long(x.d)) \
    X(D2F, 2, 1, float_value((float)x.d)) \
    X(I2B, 1, 1, int_value((int8_t)x.i)) \
    X(I2C, 1, 1, int_value((uint16_t)x.i)) \
    X(I2S, 1, 1, int_value((int16_t)x.i))

/* X(opcode, size of x, size of y, size of the result, whether it divides by zero, result) */
#define BINARY_OPERATIONS(X) \
    X(IADD, 1, 1, 1, false, bits_value(x.bits + y.bits)) \
    X(ISUB, 1, 1, 1, false, bits_value(x.bits - y.bits)) \
    X(IMUL, 1, 1, 1, false, bits_value(x.bits * y.bits)) \
    X(IDIV, 1, 1, 1, !y.i, y.i == -1 ? bits_value(0 - x.bits) : int_value(x.i / y.i)) \
    X(IREM, 1, 1, 1, !y.i, int_value(y.i == -1 ? 0 : x.i % y.i)) \
    X(IAND, 1, 1, 1, false, bits_value(x.bits & y.bits)) \
    X(IOR, 1, 1, 1, false, bits_value(x.bits | y.bits)) \
    X(IXOR, 1, 1, 1, false, bits_value(x.bits ^ y.bits)) \
    X(ISHL, 1, 1, 1, false, bits_value((uint32_t)x.i << (y.i & 31))) \
    X(ISHR, 1, 1, 1, false, int_value(x.i >> (y.i & 31))) \
    X(IUSHR, 1, 1, 1, false, bits_value((uint32_t)x.i >> (y.i & 31))) \
    X(LADD, 2, 2, 2, false, bits_value(x.bits + y.bits)) \
    X(LSUB, 2, 2, 2, false, bits_value(x.bits - y.bits)) \
    X(LMUL, 2, 2, 2, false, bits_value(x.bits * y.bits)) \
    X(LDIV, 2, 2, 2, !y.j, y.j == -1 ? bits_value(0 - x.bits) : long_value(x.j / y.j)) \
    X(LREM, 2, 2, 2, !y.j, long_value(y.j == -1 ? 0 : x.j % y.j)) \
    X(LAND, 2, 2, 2, false, bits_value(x.bits & y.bits)) \
    X(LOR, 2, 2, 2, false, bits_value(x.bits | y.bits)) \
    X(LXOR, 2, 2, 2, false, bits_value(x.bits ^ y.bits)) \
    X(LSHL, 2, 1, 2, false, bits_value(x.bits << (y.i & 63))) \
    X(LSHR, 2, 1, 2, false, long_value(x.j >> (y.i & 63))) \
    X(LUSHR, 2, 1, 2, false, bits_value(x.bits >> (y.i & 63))) \
    X(LCMP, 2, 2, 1, false, int_value((x.j > y.j) - (x.j < y.j))) \
    X(FADD, 1, 1, 1, false, float_value(x.f + y.f)) \
    X(FSUB, 1, 1, 1, false, float_value(x.f - y.f)) \
    X(FMUL, 1, 1, 1, false, float_value(x.f * y.f)) \
    X(FDIV, 1, 1, 1, false, float_value(x.f / y.f)) \
    X(FREM, 1, 1, 1, false, float_value(fmodf(x.f, y.f))) \
    X(FCMPL, 1, 1, 1, false, int_value((x.f > y.f) - !(x.f >= y.f))) \
    X(FCMPG, 1, 1, 1, false, int_value(!(x.f <= y.f) - (x.f < y.f))) \
    X(DADD, 2, 2, 2, false, double_value(x.d + y.d)) \
    X(DSUB, 2, 2, 2, false, double_value(x.d - y.d)) \
    X(DMUL, 2, 2, 2, false, double_value(x.d * y.d)) \
    X(DDIV, 2, 2, 2, false, double_value(x.d / y.d)) \
    X(DREM, 2, 2, 2, false, double_value(fmod(x.d, y.d))) \
    X(DCMPL, 2, 2, 1, false, int_value((x.d > y.d) - !(x.d >= y.d))) \
    X(DCMPG, 2, 2, 1, false, int_value(!(x.d <= y.d) - (x.d < y.d)))

/* X(name, operator), in the order of their opcodes. */
#define COMPARISONS(X) X(EQ, ==) X(NE, !=) X(LT, <) X(GE, >=) X(GT, >) X(LE, <=)

/* X(name, type in memory): the ways to read or write a field or an array element. */
#define WIDTHS(X) X(BYTE, int8_t) X(CHAR, uint16_t) X(SHORT, int16_t) X(INT, int32_t) X(LONG, int64_t)

/* clang-format on */

#endif
