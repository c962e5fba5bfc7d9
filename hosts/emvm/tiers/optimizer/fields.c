/* Constants, fields and the elements of arrays. */
#include "hosts/emvm/base/descriptor.h"
#include "hosts/emvm/tiers/optimizer/runtime.h"
#include "hosts/emvm/tiers/optimizer/translate.h"

#include <string.h>

static struct operand known_object(struct unit *unit, const struct object *object)
{
    return (struct operand){ir_pointer(unit, object), object != NULL,
                            object ? object->class : NULL};
}

void translate_constant(struct scope *scope)
{
    static const enum kind numbers[] = {[CF_INTEGER] = KIND_INT,
                                        [CF_FLOAT] = KIND_FLOAT,
                                        [CF_LONG] = KIND_LONG,
                                        [CF_DOUBLE] = KIND_DOUBLE};
    struct unit *unit = scope->unit;
    const struct cf_class *file = scope->method->class->file;
    const uint32_t index = constant_index(instruction_of(scope));
    const struct cf_constant *constant = &file->constants[index < file->constant_count ? index : 0];
    if (constant->tag >= CF_INTEGER && constant->tag <= CF_DOUBLE) {
        push(scope,
             ir_from_bits(unit, ir_long(unit, (int64_t)constant->bits), numbers[constant->tag]));
        return;
    }
    const void *object = link_now(scope);
    if (scope->has_ended)
        return;
    struct cf_reference dynamic;
    if (constant->tag == CF_DYNAMIC && cf_reference_at(file, index, &dynamic)) {
        LLVMValueRef bits = object ? ir_long(unit, ((const value *)object)->j)
                                   : ir_load(unit, unit->types[KIND_LONG],
                                             link_at_run_time(scope, NULL), REGION_ANY);
        push(scope, ir_from_bits(unit, bits, kind_of_letter(type_letter(dynamic.descriptor))));
        return;
    }
    if (object && constant->tag == CF_CLASS)
        object = ((const struct class *)object)->mirror;
    push_operand(scope, object ? known_object(unit, object)
                               : (struct operand){link_at_run_time(scope, NULL), true});
}

/* System.setOut and its like change fields that are declared final. */
static bool is_constant(const struct field *field)
{
    return field->flags & ACC_STATIC && field->flags & ACC_FINAL &&
           field->class->state == CLASS_READY &&
           strcmp(field->class->name, "java/lang/System") != 0;
}

static struct operand value_of_constant(struct unit *unit, const struct field *field)
{
    const enum kind kind = kind_of_letter(field->type);
    if (kind == KIND_REF)
        return known_object(unit, *(struct object **)field->address);
    LLVMTypeRef type = ir_stored_type(unit, field->type);
    value number = {.bits = 0};
    if (kind != KIND_INT) {
        memcpy(&number, field->address, is_wide(kind) ? sizeof number.j : sizeof number.f);
        return unknown(ir_from_bits(unit, ir_long(unit, number.j), kind));
    }
    memcpy(&number, field->address, LLVMGetIntTypeWidth(type) / 8);
    return unknown(ir_widen(unit, LLVMConstInt(type, number.bits, false), field->type));
}

/* Another thread may race with an access. Unless it is atomic, LLVM may split it, or read twice. */
static LLVMValueRef access(struct unit *unit, char letter, LLVMValueRef address,
                           LLVMValueRef stored, region_id region)
{
    LLVMValueRef instruction =
        stored ? ir_store(unit, ir_narrow(unit, stored, letter), address, region)
               : ir_load(unit, ir_stored_type(unit, letter), address, region);
    LLVMSetOrdering(instruction, region == REGION_ANY ? LLVMAtomicOrderingSequentiallyConsistent
                                                      : LLVMAtomicOrderingUnordered);
    return stored ? NULL : ir_widen(unit, instruction, letter);
}

/* `field` is NULL if it is linked as the code runs, and then it is taken to be volatile. */
static void access_field(struct scope *scope, const struct field *field, char letter,
                         LLVMValueRef address, LLVMValueRef stored)
{
    const bool is_volatile = !field || field->flags & ACC_VOLATILE;
    push(scope, access(scope->unit, letter, address, stored,
                       is_volatile ? REGION_ANY : field_region(field)));
}

void translate_field(struct scope *scope, uint8_t opcode)
{
    struct unit *unit = scope->unit;
    const bool is_static = opcode <= OP_PUTSTATIC;
    const bool is_store = opcode == OP_PUTSTATIC || opcode == OP_PUTFIELD;
    const struct field *field = link_now(scope);
    if (scope->has_ended)
        return;
    if (field && is_static != !!(field->flags & ACC_STATIC))
        field = NULL;
    const char letter = *descriptor_at(scope);
    if (field && !is_store && is_constant(field)) {
        push_operand(scope, value_of_constant(unit, field));
        return;
    }
    LLVMValueRef stored = is_store ? pop(scope, kind_of_letter(letter)) : NULL;
    LLVMValueRef address = NULL;
    if (!field)
        address = link_at_run_time(scope, is_static ? NULL : pop(scope, KIND_REF));
    else if (is_static)
        address = ir_pointer(unit, field->address);
    else
        address = ir_offset(unit, pop_not_null(scope), field->offset);
    access_field(scope, field, letter, address, stored);
}

LLVMValueRef length_of(struct unit *unit, LLVMValueRef array)
{
    LLVMValueRef length =
        ir_load(unit, unit->types[KIND_INT], MEMBER(unit, array, object, length), REGION_LENGTH);
    ir_annotate(unit, length, "range", VALUES(ir_int(unit, 0), ir_int(unit, INT32_MIN)));
    return length;
}

/* bastore serves boolean[] too, which keeps only the lowest bit. */
static LLVMValueRef fit_to_array(struct unit *unit, LLVMValueRef array, LLVMValueRef stored)
{
    LLVMValueRef holds_booleans = ir_equal(unit, class_of(unit, array),
                                           ir_pointer(unit, vm.primitive_arrays[CF_BOOLEAN_ARRAY]));
    LLVMValueRef mask =
        LLVMBuildSelect(unit->builder, holds_booleans, ir_int(unit, 1), ir_int(unit, -1), "");
    return LLVMBuildAnd(unit->builder, stored, mask, "");
}

void translate_element(struct scope *scope, uint8_t opcode)
{
    struct unit *unit = scope->unit;
    const bool is_store = opcode >= OP_IASTORE;
    const char letter = "IJFDLBCS"[opcode - (is_store ? OP_IASTORE : OP_IALOAD)];
    const region_id region = REGION_ELEMENTS + (uint8_t)letter;
    struct operand stored = pop_operand(scope, is_store ? kind_of_letter(letter) : KIND_NONE);
    LLVMValueRef index = pop(scope, KIND_INT);
    LLVMValueRef array = pop_not_null(scope);
    LLVMValueRef length = length_of(unit, array);
    require(scope, LLVMBuildICmp(unit->builder, LLVMIntULT, index, length, ""),
            (uintptr_t)runtime_throw_index, index, length);
    if (opcode == OP_AASTORE)
        require_storable(scope, array, stored);
    LLVMTypeRef type = ir_stored_type(unit, letter);
    LLVMValueRef address = ir_element(unit, type, ir_offset(unit, array, FIRST_ELEMENT), index);
    if (opcode == OP_BASTORE)
        stored.value = fit_to_array(unit, array, stored.value);
    push(scope, access(unit, letter, address, stored.value, region));
}
