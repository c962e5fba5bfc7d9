#include "hosts/emvm/tiers/optimizer/ir.h"

#include <inttypes.h>
#include <string.h>

LLVMValueRef ir_int(struct unit *unit, int64_t number)
{
    return LLVMConstInt(unit->types[KIND_INT], (uint32_t)number, false);
}

LLVMValueRef ir_long(struct unit *unit, int64_t number)
{
    return LLVMConstInt(unit->types[KIND_LONG], (uint64_t)number, false);
}

LLVMValueRef ir_address(struct unit *unit, uintptr_t address)
{
    return LLVMConstIntToPtr(ir_long(unit, (int64_t)address), unit->types[KIND_REF]);
}

LLVMValueRef ir_pointer(struct unit *unit, const void *pointer)
{
    return ir_address(unit, (uintptr_t)pointer);
}

enum kind ir_kind(const struct unit *unit, LLVMValueRef item)
{
    for (enum kind kind = KIND_INT; item && kind < KINDS; kind++) {
        if (LLVMTypeOf(item) == unit->types[kind])
            return kind;
    }
    return KIND_NONE;
}

LLVMTypeRef ir_stored_type(struct unit *unit, char letter)
{
    if (letter == 'Z' || letter == 'B')
        return LLVMInt8TypeInContext(unit->context);
    if (letter == 'C' || letter == 'S')
        return LLVMInt16TypeInContext(unit->context);
    return unit->types[kind_of_letter(letter)];
}

LLVMValueRef ir_widen(struct unit *unit, LLVMValueRef stored, char letter)
{
    if (kind_of_letter(letter) != KIND_INT)
        return stored;
    return LLVMBuildIntCast2(unit->builder, stored, unit->types[KIND_INT], letter != 'C', "");
}

LLVMValueRef ir_narrow(struct unit *unit, LLVMValueRef item, char letter)
{
    if (letter == 'Z')
        item = LLVMBuildAnd(unit->builder, item, ir_int(unit, 1), "");
    return LLVMBuildTruncOrBitCast(unit->builder, item, ir_stored_type(unit, letter), "");
}

LLVMValueRef ir_to_bits(struct unit *unit, LLVMValueRef item)
{
    const enum kind kind = ir_kind(unit, item);
    if (kind == KIND_REF)
        return LLVMBuildPtrToInt(unit->builder, item, unit->types[KIND_LONG], "");
    if (kind == KIND_FLOAT)
        item = LLVMBuildBitCast(unit->builder, item, unit->types[KIND_INT], "");
    return LLVMBuildZExtOrBitCast(unit->builder, item, unit->types[KIND_LONG], "");
}

LLVMValueRef ir_from_bits(struct unit *unit, LLVMValueRef bits, enum kind kind)
{
    if (kind == KIND_NONE)
        return NULL;
    if (kind == KIND_REF)
        return LLVMBuildIntToPtr(unit->builder, bits, unit->types[KIND_REF], "");
    if (!is_wide(kind))
        bits = LLVMBuildTrunc(unit->builder, bits, unit->types[KIND_INT], "");
    return LLVMBuildBitCast(unit->builder, bits, unit->types[kind], "");
}

LLVMValueRef ir_variable(struct unit *unit, LLVMTypeRef type)
{
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(unit->function.value);
    LLVMPositionBuilder(unit->variable_builder, entry, LLVMGetFirstInstruction(entry));
    return LLVMBuildAlloca(unit->variable_builder, type, "");
}

LLVMValueRef ir_element(struct unit *unit, LLVMTypeRef type, LLVMValueRef base, LLVMValueRef index)
{
    index = ir_to_bits(unit, index);
    return LLVMBuildGEP2(unit->builder, type, base, &index, 1, "");
}

LLVMValueRef ir_offset(struct unit *unit, LLVMValueRef base, size_t offset)
{
    return offset
               ? ir_element(unit, ir_stored_type(unit, 'B'), base, ir_long(unit, (int64_t)offset))
               : base;
}

static LLVMValueRef text_node(struct unit *unit, const char *text)
{
    return LLVMMDStringInContext(unit->context, text, (unsigned)strlen(text));
}

static LLVMValueRef node(struct unit *unit, LLVMValueRef *items, size_t count)
{
    return LLVMMDNodeInContext(unit->context, items, (unsigned)count);
}

void ir_annotate(struct unit *unit, LLVMValueRef instruction, const char *name, LLVMValueRef *items,
                 size_t count)
{
    if (unit->optimizes)
        LLVMSetMetadata(instruction,
                        LLVMGetMDKindIDInContext(unit->context, name, (unsigned)strlen(name)),
                        node(unit, items, count));
}

LLVMValueRef ir_confine(struct unit *unit, LLVMValueRef instruction, region_id region)
{
    if (!unit->optimizes || region == REGION_ANY)
        return instruction;
    char name[24];
    snprintf(name, sizeof name, "%" PRIx64, region);
    LLVMValueRef root = node(unit, VALUES(text_node(unit, "emvm")));
    LLVMValueRef type = node(unit, VALUES(text_node(unit, name), root, ir_long(unit, 0)));
    ir_annotate(unit, instruction, "tbaa", VALUES(type, type, ir_long(unit, 0)));
    return instruction;
}

LLVMValueRef ir_load(struct unit *unit, LLVMTypeRef type, LLVMValueRef address, region_id region)
{
    return ir_confine(unit, LLVMBuildLoad2(unit->builder, type, address, ""), region);
}

LLVMValueRef ir_store(struct unit *unit, LLVMValueRef item, LLVMValueRef address, region_id region)
{
    return ir_confine(unit, LLVMBuildStore(unit->builder, item, address), region);
}

LLVMValueRef ir_swap(struct unit *unit, LLVMValueRef address, LLVMValueRef expected,
                     LLVMValueRef wanted)
{
    const LLVMAtomicOrdering ordering = LLVMAtomicOrderingSequentiallyConsistent;
    LLVMValueRef outcome =
        LLVMBuildAtomicCmpXchg(unit->builder, address, expected, wanted, ordering, ordering, false);
    return LLVMBuildExtractValue(unit->builder, outcome, 1, "");
}

LLVMValueRef ir_load_fresh(struct unit *unit, LLVMTypeRef type, LLVMValueRef address)
{
    LLVMValueRef load = ir_load(unit, type, address, REGION_CLASS);
    LLVMSetVolatile(load, true);
    return load;
}

LLVMValueRef ir_load_fixed(struct unit *unit, LLVMTypeRef type, LLVMValueRef address)
{
    LLVMValueRef load = ir_load(unit, type, address, REGION_CLASS);
    ir_annotate(unit, load, "invariant.load", NULL, 0);
    return load;
}

void ir_keep_alive(struct unit *unit, const struct class *class)
{
    LLVMValueRef variable = ir_variable(unit, unit->types[KIND_REF]);
    LLVMSetVolatile(ir_store(unit, ir_pointer(unit, class), variable, REGION_THREAD), true);
}

LLVMValueRef ir_equal(struct unit *unit, LLVMValueRef left, LLVMValueRef right)
{
    return LLVMBuildICmp(unit->builder, LLVMIntEQ, left, right, "");
}

LLVMValueRef ir_call(struct unit *unit, enum kind result, LLVMValueRef callee,
                     LLVMValueRef *arguments, size_t count)
{
    LLVMTypeRef types[count];
    for (size_t i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(unit->types[result], types, (unsigned)count, false);
    return LLVMBuildCall2(unit->builder, type, callee, arguments, (unsigned)count, "");
}

LLVMValueRef ir_intrinsic(struct unit *unit, const char *name, LLVMTypeRef *types,
                          size_t type_count, LLVMValueRef *arguments, size_t count)
{
    LLVMValueRef callee = LLVMGetIntrinsicDeclaration(
        unit->module, LLVMLookupIntrinsicID(name, strlen(name)), types, type_count);
    return LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(callee), callee, arguments,
                          (unsigned)count, "");
}

LLVMBasicBlockRef ir_block(struct unit *unit)
{
    return LLVMAppendBasicBlockInContext(unit->context, unit->function.value, "");
}

LLVMBasicBlockRef ir_here(struct unit *unit)
{
    return LLVMGetInsertBlock(unit->builder);
}

void ir_enter_cold(struct unit *unit, LLVMBasicBlockRef block)
{
    LLVMPositionBuilderAtEnd(unit->builder, block);
}

void ir_enter(struct unit *unit, LLVMBasicBlockRef block)
{
    if (unit->function.last_hot)
        LLVMMoveBasicBlockAfter(block, unit->function.last_hot);
    unit->function.last_hot = block;
    ir_enter_cold(unit, block);
}

void ir_weigh(struct unit *unit, LLVMValueRef branch, const uint64_t *counts, size_t count)
{
    if (!unit->optimizes)
        return;
    uint64_t top = 0;
    for (size_t i = 0; i < count; i++)
        top = counts[i] > top ? counts[i] : top;
    LLVMValueRef items[count + 1];
    items[0] = text_node(unit, "branch_weights");
    for (size_t i = 0; i < count; i++)
        items[i + 1] = ir_int(unit, (int64_t)(counts[i] / (top / INT32_MAX + 1) + 1));
    ir_annotate(unit, branch, "prof", items, count + 1);
}

void ir_expect(struct unit *unit, LLVMValueRef condition, LLVMBasicBlockRef otherwise)
{
    LLVMBasicBlockRef next = ir_block(unit);
    ir_weigh(unit, LLVMBuildCondBr(unit->builder, condition, next, otherwise),
             (const uint64_t[]){1 << 20, 0}, 2);
    if (ir_here(unit) == unit->function.last_hot)
        ir_enter(unit, next);
    else
        ir_enter_cold(unit, next);
}

void ir_arrive(struct unit *unit, struct junction *junction, LLVMValueRef item)
{
    LLVMBasicBlockRef from = ir_here(unit);
    if (!junction->block)
        junction->block = ir_block(unit);
    LLVMBuildBr(unit->builder, junction->block);
    if (!item)
        return;
    if (!junction->phi) {
        ir_enter_cold(unit, junction->block);
        junction->phi = LLVMBuildPhi(unit->builder, LLVMTypeOf(item), "");
    }
    LLVMAddIncoming(junction->phi, &item, &from, 1);
}

LLVMValueRef ir_join(struct unit *unit, const struct junction *junction)
{
    ir_enter(unit, junction->block);
    return junction->phi;
}
