/* The walk over a method's blocks and instructions. */
#include "hosts/emvm/tiers/optimizer/translate.h"

#include "hosts/emvm/tiers/optimizer/probes.h"

static LLVMValueRef literal(struct unit *unit, const uint8_t *instruction)
{
    const uint8_t opcode = *instruction;
    if (opcode == OP_ACONST_NULL)
        return ir_pointer(unit, NULL);
    if (opcode <= OP_ICONST_5)
        return ir_int(unit, opcode - OP_ICONST_0);
    if (opcode <= OP_LCONST_1)
        return ir_long(unit, opcode - OP_LCONST_0);
    if (opcode <= OP_FCONST_2)
        return LLVMConstReal(unit->types[KIND_FLOAT], opcode - OP_FCONST_0);
    if (opcode <= OP_DCONST_1)
        return LLVMConstReal(unit->types[KIND_DOUBLE], opcode - OP_DCONST_0);
    return ir_int(unit, opcode == OP_BIPUSH ? (int8_t)instruction[1] : cf_s2(instruction + 1));
}

static void translate_local(struct scope *scope, struct local_use use)
{
    const uint8_t *instruction = instruction_of(scope);
    const bool is_widened = *instruction == OP_WIDE;
    if (instruction[is_widened] == OP_RET) {
        translate_ret(scope, use.slot);
    } else if (use.reads && use.writes) {
        LLVMValueRef old = get_local(scope, use.slot, KIND_INT).value;
        LLVMValueRef step =
            ir_int(scope->unit, is_widened ? cf_s2(instruction + 4) : (int8_t)instruction[2]);
        set_local(scope, use.slot, unknown(LLVMBuildAdd(scope->unit->builder, old, step, "")));
    } else if (use.reads) {
        push_operand(scope, get_local(scope, use.slot, use.kind));
    } else {
        set_local(scope, use.slot, pop_operand(scope, use.kind));
    }
}

static void translate_monitor(struct scope *scope, uint8_t opcode)
{
    LLVMValueRef object = pop_not_null(scope);
    (opcode == OP_MONITORENTER ? lock_object : unlock_object)(scope, object, unwinder(scope));
}

/* Ranges of opcodes in a switch are a GNU extension. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"

static void translate_instruction(struct scope *scope)
{
    const uint8_t opcode = *instruction_of(scope);
    switch (opcode) {
    case OP_NOP:
        return;
    case OP_ACONST_NULL ... OP_SIPUSH:
        return push(scope, literal(scope->unit, instruction_of(scope)));
    case OP_LDC ... OP_LDC2_W:
        return translate_constant(scope);
    case OP_IALOAD ... OP_SALOAD:
    case OP_IASTORE ... OP_SASTORE:
        return translate_element(scope, opcode);
    case OP_POP ... OP_SWAP:
        return translate_shuffle(scope, opcode);
    case OP_IADD ... OP_LXOR:
        return translate_arithmetic(scope, opcode);
    case OP_I2L ... OP_I2S:
        return translate_conversion(scope, opcode);
    case OP_LCMP ... OP_DCMPG:
        return translate_comparison(scope, opcode);
    case OP_IFEQ ... OP_IF_ACMPNE:
    case OP_IFNULL ... OP_IFNONNULL:
        return translate_branch(scope, opcode);
    case OP_GOTO:
    case OP_GOTO_W:
        return go_to(scope, cf_branch_target(scope->outline->code->bytes, scope->pc));
    case OP_JSR:
    case OP_JSR_W:
        return translate_jsr(scope);
    case OP_TABLESWITCH ... OP_LOOKUPSWITCH:
        return translate_switch(scope);
    case OP_IRETURN ... OP_RETURN:
        return translate_return(scope, opcode);
    case OP_GETSTATIC ... OP_PUTFIELD:
        return translate_field(scope, opcode);
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC:
        return translate_call(scope, opcode);
    case OP_NEW:
        return translate_new(scope);
    case OP_NEWARRAY ... OP_ANEWARRAY:
        return translate_new_array(scope, opcode);
    case OP_MULTIANEWARRAY:
        return translate_new_multi_array(scope);
    case OP_ARRAYLENGTH:
        return push(scope, length_of(scope->unit, pop_not_null(scope)));
    case OP_ATHROW:
        return translate_throw(scope);
    case OP_CHECKCAST ... OP_INSTANCEOF:
        return translate_type_test(scope, opcode);
    case OP_MONITORENTER ... OP_MONITOREXIT:
        return translate_monitor(scope, opcode);
    default:
        return translate_local(scope, local_use_at(instruction_of(scope)));
    }
}

#pragma GCC diagnostic pop

static void translate_block(struct scope *scope)
{
    const uint32_t last = scope->outline->graph.blocks[scope->block].last;
    probe_block(scope);
    for (;;) {
        translate_instruction(scope);
        if (scope->has_ended)
            return;
        const uint32_t next = next_pc(scope->outline->code, scope->pc);
        if (scope->pc == last) {
            go_to(scope, next);
            return;
        }
        scope->pc = next;
    }
}

void translate_body(struct scope *scope, uint32_t pc)
{
    LLVMBuildBr(scope->unit->builder, reach_block(scope, cf_block_at(&scope->outline->graph, pc)));
    while (!scope->unit->is_malformed && enter_next_block(scope))
        translate_block(scope);
}

void translate_method(struct scope *scope, const struct operand *arguments)
{
    struct unit *unit = scope->unit;
    const struct method *method = scope->method;
    for (uint32_t i = 0, slot = 0; i < method->argument_count; i++) {
        bind_local(scope, slot, arguments[i]);
        slot += is_wide(kind_of_letter(method->arguments[i])) ? 2 : 1;
    }
    if (method->flags & ACC_SYNCHRONIZED) {
        scope->lock = method->flags & ACC_STATIC ? ir_pointer(unit, method->class->mirror)
                                                 : arguments[0].value;
        lock_object(scope, scope->lock,
                    scope->caller ? unwinder(scope->caller) : unit->function.exit);
    }
    translate_body(scope, 0);
}
