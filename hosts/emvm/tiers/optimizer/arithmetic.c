/* Arithmetic, conversions and comparisons. Where LLVM leaves a result undefined, Java does not:
 * long shifts, MIN_VALUE / -1, and reals that no integer can hold. */
#include "hosts/emvm/tiers/optimizer/runtime.h"
#include "hosts/emvm/tiers/optimizer/translate.h"

#include <math.h>

static bool is_real(enum kind kind)
{
    return kind == KIND_FLOAT || kind == KIND_DOUBLE;
}

static LLVMValueRef divide(struct scope *scope, LLVMValueRef left, LLVMValueRef right,
                           bool wants_remainder)
{
    struct unit *unit = scope->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(left);
    require(scope, LLVMBuildIsNotNull(builder, right, ""), (uintptr_t)runtime_throw_division, NULL,
            NULL);
    LLVMValueRef is_minus_one = ir_equal(unit, right, LLVMConstAllOnes(type));
    right = LLVMBuildSelect(builder, is_minus_one, LLVMConstInt(type, 1, false), right, "");
    if (wants_remainder)
        return LLVMBuildSRem(builder, left, right, "");
    left = LLVMBuildSelect(builder, is_minus_one, LLVMBuildNeg(builder, left, ""), left, "");
    return LLVMBuildSDiv(builder, left, right, "");
}

/* From iadd to drem, each operation has an opcode for each of the four kinds of number. */
static LLVMValueRef operate(struct scope *scope, uint8_t opcode)
{
    static const LLVMOpcode on_integers[] = {LLVMAdd, LLVMSub, LLVMMul};
    static const LLVMOpcode on_reals[] = {LLVMFAdd, LLVMFSub, LLVMFMul, LLVMFDiv};
    struct unit *unit = scope->unit;
    const enum kind kind = KIND_INT + (opcode - OP_IADD) % 4U;
    LLVMValueRef right = pop(scope, kind);
    LLVMValueRef left = pop(scope, kind);
    if (opcode == OP_FREM)
        return CALL(unit, kind, fmodf, left, right);
    if (opcode == OP_DREM)
        return CALL(unit, kind, fmod, left, right);
    if (opcode >= OP_IDIV && !is_real(kind))
        return divide(scope, left, right, opcode >= OP_IREM);
    const LLVMOpcode operation = (is_real(kind) ? on_reals : on_integers)[(opcode - OP_IADD) / 4];
    return LLVMBuildBinOp(unit->builder, operation, left, right, "");
}

/* From ishl to lxor, each has one for int and one for long. */
static LLVMValueRef operate_on_bits(struct scope *scope, uint8_t opcode)
{
    static const LLVMOpcode operations[] = {LLVMShl, LLVMAShr, LLVMLShr, LLVMAnd, LLVMOr, LLVMXor};
    struct unit *unit = scope->unit;
    const enum kind kind = KIND_INT + (opcode - OP_ISHL) % 2U;
    LLVMValueRef right = pop(scope, opcode < OP_IAND ? KIND_INT : kind);
    LLVMValueRef left = pop(scope, kind);
    if (opcode < OP_IAND) {
        right = LLVMBuildAnd(unit->builder, right, ir_int(unit, kind == KIND_INT ? 31 : 63), "");
        right = LLVMBuildZExtOrBitCast(unit->builder, right, unit->types[kind], "");
    }
    return LLVMBuildBinOp(unit->builder, operations[(opcode - OP_ISHL) / 2], left, right, "");
}

void translate_arithmetic(struct scope *scope, uint8_t opcode)
{
    if (opcode < OP_INEG) {
        push(scope, operate(scope, opcode));
    } else if (opcode <= OP_DNEG) {
        const enum kind kind = KIND_INT + (uint32_t)(opcode - OP_INEG);
        push(scope, (is_real(kind) ? LLVMBuildFNeg : LLVMBuildNeg)(scope->unit->builder,
                                                                   pop(scope, kind), ""));
    } else {
        push(scope, operate_on_bits(scope, opcode));
    }
}

static LLVMValueRef convert(struct unit *unit, LLVMValueRef number, enum kind from, enum kind to)
{
    LLVMTypeRef types[] = {unit->types[to], unit->types[from]};
    if (is_real(from) && is_real(to))
        return LLVMBuildFPCast(unit->builder, number, types[0], "");
    if (is_real(from))
        return ir_intrinsic(unit, "llvm.fptosi.sat", types, 2, VALUES(number));
    if (is_real(to))
        return LLVMBuildSIToFP(unit->builder, number, types[0], "");
    return LLVMBuildIntCast2(unit->builder, number, types[0], true, "");
}

void translate_conversion(struct scope *scope, uint8_t opcode)
{
    struct unit *unit = scope->unit;
    const char from = "IIIJJJFFFDDDIII"[opcode - OP_I2L];
    const char to = "JFDIFDIJDIJFBCS"[opcode - OP_I2L];
    LLVMValueRef number = pop(scope, kind_of_letter(from));
    push(scope, opcode >= OP_I2B ? ir_widen(unit, ir_narrow(unit, number, to), to)
                                 : convert(unit, number, kind_of_letter(from), kind_of_letter(to)));
}

void translate_comparison(struct scope *scope, uint8_t opcode)
{
    struct unit *unit = scope->unit;
    LLVMBuilderRef builder = unit->builder;
    const enum kind kind = kind_of_letter("JFFDD"[opcode - OP_LCMP]);
    const bool nan_is_less = opcode == OP_FCMPL || opcode == OP_DCMPL;
    LLVMValueRef right = pop(scope, kind);
    LLVMValueRef left = pop(scope, kind);
    LLVMValueRef is_less =
        is_real(kind)
            ? LLVMBuildFCmp(builder, nan_is_less ? LLVMRealULT : LLVMRealOLT, left, right, "")
            : LLVMBuildICmp(builder, LLVMIntSLT, left, right, "");
    LLVMValueRef differs = is_real(kind) ? LLVMBuildFCmp(builder, LLVMRealUNE, left, right, "")
                                         : LLVMBuildICmp(builder, LLVMIntNE, left, right, "");
    push(scope, LLVMBuildSelect(builder, is_less, ir_int(unit, -1),
                                LLVMBuildZExt(builder, differs, unit->types[KIND_INT], ""), ""));
}
