/* Allocation and tests of type. The optimiser writes the usual case of each in line, as heap.h and
 * class.h do in C; a step that does not optimise calls the VM, to keep its code short. */
#include "hosts/emvm/runtime/heap.h"
#include "hosts/emvm/tiers/optimizer/runtime.h"
#include "hosts/emvm/tiers/optimizer/translate.h"

LLVMValueRef class_of(struct unit *unit, LLVMValueRef object)
{
    return POINTER_IN(unit, object, object, class, REGION_HEADER);
}

void order_stores(struct unit *unit)
{
    if (unit->optimizes)
        LLVMBuildFence(unit->builder, LLVMAtomicOrderingRelease, false, "");
}

/* Calls new_object, or with a length new_array. Neither changes any object that the code knows. */
static LLVMValueRef allocate_in_vm(struct scope *scope, LLVMValueRef class, LLVMValueRef length)
{
    struct unit *unit = scope->unit;
    LLVMValueRef thread = unit->function.thread;
    publish_site(scope);
    LLVMValueRef object = length ? CALL(unit, KIND_REF, new_array, thread, class, length)
                                 : CALL(unit, KIND_REF, new_object, thread, class);
    ir_confine(unit, object, REGION_THREAD);
    ir_expect(unit, LLVMBuildIsNotNull(unit->builder, object, ""), unwinder(scope));
    return object;
}

/* Takes a block from a free list; `slow` has the VM allocate. */
static LLVMValueRef take_block(struct scope *scope, const struct class *class,
                               LLVMValueRef granules, LLVMValueRef length, LLVMBasicBlockRef slow)
{
    struct unit *unit = scope->unit;
    LLVMTypeRef pointer = unit->types[KIND_REF];
    struct junction allocated = {0};
    LLVMValueRef list = ir_element(
        unit, pointer, MEMBER(unit, unit->function.thread, thread, free_lists), granules);
    LLVMValueRef block = ir_load(unit, pointer, list, REGION_THREAD);
    ir_expect(unit, LLVMBuildIsNotNull(unit->builder, block, ""), slow);
    ir_store(unit, ir_load(unit, pointer, block, REGION_HEADER), list, REGION_THREAD);
    ir_arrive(unit, &allocated, block);
    ir_enter_cold(unit, slow);
    ir_arrive(unit, &allocated, allocate_in_vm(scope, ir_pointer(unit, class), length));
    /* On both paths, so that later loads of the header are known. */
    LLVMValueRef object = ir_join(unit, &allocated);
    ir_store(unit, ir_pointer(unit, class), object, REGION_HEADER);
    if (length)
        ir_store(unit, length, MEMBER(unit, object, object, length), REGION_LENGTH);
    order_stores(unit);
    return object;
}

static LLVMValueRef class_value(struct scope *scope, const struct class *class)
{
    return class ? ir_pointer(scope->unit, class) : link_at_run_time(scope, NULL);
}

void translate_new(struct scope *scope)
{
    struct unit *unit = scope->unit;
    struct class *class = link_now(scope);
    if (scope->has_ended)
        return;
    if (class && class->flags & (ACC_ABSTRACT | ACC_INTERFACE))
        class = NULL;
    LLVMValueRef object =
        class && unit->optimizes && class->instance_size <= LARGEST_SMALL_OBJECT
            ? take_block(scope, class, ir_int(unit, class->instance_size / GRANULE), NULL,
                         ir_block(unit))
            : allocate_in_vm(scope, class_value(scope, class), NULL);
    push_operand(scope, (struct operand){object, true, class});
}

static LLVMValueRef allocate_array(struct scope *scope, const struct class *class,
                                   LLVMValueRef length)
{
    struct unit *unit = scope->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMBasicBlockRef slow = ir_block(unit);
    LLVMValueRef longest =
        ir_int(unit, (LARGEST_SMALL_OBJECT - FIRST_ELEMENT) >> class->element_shift);
    ir_expect(unit, LLVMBuildICmp(builder, LLVMIntULE, length, longest, ""), slow);
    LLVMValueRef size = LLVMBuildShl(builder, length, ir_int(unit, class->element_shift), "");
    size = LLVMBuildAdd(builder, size, ir_int(unit, FIRST_ELEMENT + GRANULE - 1), "");
    return take_block(scope, class, LLVMBuildUDiv(builder, size, ir_int(unit, GRANULE), ""), length,
                      slow);
}

void translate_new_array(struct scope *scope, uint8_t opcode)
{
    const uint8_t type = instruction_of(scope)[1];
    struct class *class = NULL;
    if (opcode == OP_NEWARRAY && (type < FIRST_ARRAY_TYPE || type > LAST_ARRAY_TYPE))
        scope->unit->is_malformed = true;
    else if (opcode == OP_NEWARRAY)
        class = vm.primitive_arrays[type];
    else if ((class = link_now(scope)))
        class = class_array_of(class);
    else if (scope->has_ended)
        return;
    LLVMValueRef length = pop(scope, KIND_INT);
    LLVMValueRef array = class && scope->unit->optimizes
                             ? allocate_array(scope, class, length)
                             : allocate_in_vm(scope, class_value(scope, class), length);
    push_operand(scope, (struct operand){array, true, class});
}

void translate_new_multi_array(struct scope *scope)
{
    struct unit *unit = scope->unit;
    const struct class *known = link_now(scope);
    if (scope->has_ended)
        return;
    const uint32_t dimensions = instruction_of(scope)[3];
    LLVMValueRef lengths = ir_variable(unit, LLVMArrayType(unit->types[KIND_LONG], dimensions));
    for (uint32_t i = dimensions; i-- > 0;)
        ir_store(unit, pop(scope, KIND_INT), ir_offset(unit, lengths, i * sizeof(value)),
                 REGION_ANY);
    LLVMValueRef class = class_value(scope, known);
    publish_site(scope);
    LLVMValueRef array = CALL(unit, KIND_REF, new_multi_array, unit->function.thread, class,
                              ir_int(unit, dimensions), lengths);
    check_exception(scope);
    push_operand(scope, (struct operand){array, true});
}

static LLVMValueRef truth(struct unit *unit, bool is_true)
{
    return LLVMConstInt(LLVMInt1TypeInContext(unit->context), is_true, false);
}

/* If the condition holds, the answer at the junction is `answer`. Otherwise the code goes on. */
static void answer_if(struct unit *unit, LLVMValueRef condition, bool answer,
                      struct junction *answered, uint64_t percent)
{
    LLVMBasicBlockRef holds = ir_block(unit);
    LLVMBasicBlockRef next = ir_block(unit);
    ir_weigh(unit, LLVMBuildCondBr(unit->builder, condition, holds, next),
             (const uint64_t[]){percent, 100 - percent}, 2);
    ir_enter_cold(unit, holds);
    ir_arrive(unit, answered, truth(unit, answer));
    ir_enter(unit, next);
}

static LLVMValueRef ask_vm_if_subtype(struct unit *unit, LLVMValueRef class, LLVMValueRef target)
{
    LLVMValueRef answer =
        ir_confine(unit, CALL(unit, KIND_INT, runtime_is_subtype, class, target), REGION_CLASS);
    return LLVMBuildIsNotNull(unit->builder, answer, "");
}

static bool has_no_subtype(const struct class *class)
{
    return class->element ? has_no_subtype(class->element)
                          : class->flags & ACC_FINAL || class->type != 'L';
}

static LLVMValueRef lacks_interface_bit(struct unit *unit, LLVMValueRef class,
                                        const struct class *interface)
{
    LLVMValueRef bits =
        ir_load_fixed(unit, unit->types[KIND_LONG], MEMBER(unit, class, class, interface_bits));
    LLVMValueRef bit = ir_long(unit, (int64_t)interface_bit(interface));
    return LLVMBuildIsNull(unit->builder, LLVMBuildAnd(unit->builder, bits, bit, ""), "");
}

/* The last of the tests whether an object is an instance; earlier ones may answer. */
static LLVMValueRef test_instance(struct scope *scope, struct operand object,
                                  const struct class *target, struct junction *answered)
{
    struct unit *unit = scope->unit;
    if (target && object.exact)
        return truth(unit, class_is_subtype(object.exact, target));
    LLVMValueRef wanted = class_value(scope, target);
    LLVMValueRef class = class_of(unit, object.value);
    if (target && has_no_subtype(target))
        return ir_equal(unit, class, wanted);
    if (target && target->depth < DISPLAY_SIZE) {
        LLVMValueRef place = ir_offset(
            unit, class, offsetof(struct class, display) + target->depth * sizeof(void *));
        return ir_equal(unit, ir_load_fixed(unit, unit->types[KIND_REF], place), wanted);
    }
    if (target && unit->optimizes) {
        LLVMValueRef likely = target->flags & ACC_INTERFACE
                                  ? POINTER_IN(unit, class, class, last_supertype, REGION_CLASS)
                                  : class;
        answer_if(unit, ir_equal(unit, likely, wanted), true, answered, 95);
        if (target->flags & ACC_INTERFACE && *instruction_of(scope) == OP_INSTANCEOF)
            answer_if(unit, lacks_interface_bit(unit, class, target), false, answered, 80);
    }
    return ask_vm_if_subtype(unit, class, wanted);
}

static LLVMValueRef conclude(struct unit *unit, struct junction *answered, LLVMValueRef last_test)
{
    if (!answered->block)
        return last_test;
    ir_arrive(unit, answered, last_test);
    return ir_join(unit, answered);
}

void translate_type_test(struct scope *scope, uint8_t opcode)
{
    struct unit *unit = scope->unit;
    struct class *target = link_now(scope);
    struct operand object = pop_operand(scope, KIND_REF);
    struct junction answered = {0};
    if (!object.is_not_null)
        answer_if(unit, LLVMBuildIsNull(unit->builder, object.value, ""), opcode == OP_CHECKCAST,
                  &answered, 5);
    LLVMValueRef passes = test_instance(scope, object, target, &answered);
    passes = conclude(unit, &answered, passes);
    if (opcode == OP_INSTANCEOF) {
        push(scope, LLVMBuildZExt(unit->builder, passes, unit->types[KIND_INT], ""));
        return;
    }
    require(scope, passes, (uintptr_t)runtime_throw_cast, object.value, NULL);
    if (target && has_no_subtype(target))
        object.exact = target;
    push_operand(scope, object);
}

void require_storable(struct scope *scope, LLVMValueRef array, struct operand element)
{
    struct unit *unit = scope->unit;
    struct junction answered = {0};
    if (LLVMIsNull(element.value))
        return;
    if (!element.is_not_null)
        answer_if(unit, LLVMBuildIsNull(unit->builder, element.value, ""), true, &answered, 5);
    LLVMValueRef wanted = POINTER_IN(unit, class_of(unit, array), class, element, REGION_CLASS);
    if (unit->optimizes)
        answer_if(unit, ir_equal(unit, wanted, ir_pointer(unit, vm.object_class)), true, &answered,
                  50);
    LLVMValueRef class = class_of(unit, element.value);
    if (unit->optimizes)
        answer_if(unit, ir_equal(unit, wanted, class), true, &answered, 90);
    LLVMValueRef passes = ask_vm_if_subtype(unit, class, wanted);
    require(scope, conclude(unit, &answered, passes), (uintptr_t)runtime_throw_store, element.value,
            NULL);
}
