/* Methods of java.base that the machine has an instruction for. */
#include "hosts/emvm/runtime/loader.h"
#include "hosts/emvm/tiers/optimizer/translate.h"

#include <string.h>

struct intrinsic {
    const char *class;
    const char *name;
    const char *arguments; /* as in struct method */
    LLVMValueRef (*write)(struct scope *scope, const struct intrinsic *intrinsic,
                          const struct method *method, const struct operand *arguments);
    const char *operation; /* LLVM's name for it */
};

static LLVMValueRef apply(struct scope *scope, const struct intrinsic *intrinsic,
                          const struct method *method, const struct operand *arguments)
{
    struct unit *unit = scope->unit;
    LLVMTypeRef type = LLVMTypeOf(arguments[0].value);
    LLVMValueRef values[2] = {arguments[0].value};
    uint32_t count = method->argument_count;
    if (count == 2)
        values[1] = arguments[1].value;
    /* These take a flag, which would leave the result for 0 undefined. */
    if (!strcmp(intrinsic->operation, "llvm.ctlz") || !strcmp(intrinsic->operation, "llvm.cttz"))
        values[count++] = LLVMConstNull(LLVMInt1TypeInContext(unit->context));
    return ir_narrow(unit, ir_intrinsic(unit, intrinsic->operation, &type, 1, values, count),
                     method->result);
}

static LLVMValueRef reinterpret(struct scope *scope, const struct intrinsic *intrinsic,
                                const struct method *method, const struct operand *arguments)
{
    (void)intrinsic;
    return ir_narrow(scope->unit, arguments[0].value, method->result);
}

/* The mirror is made when it is first asked for. */
static LLVMValueRef get_class(struct scope *scope, const struct intrinsic *intrinsic,
                              const struct method *method, const struct operand *arguments)
{
    (void)intrinsic;
    (void)method;
    struct unit *unit = scope->unit;
    struct junction found = {0};
    LLVMBasicBlockRef missing = ir_block(unit);
    LLVMValueRef class = class_of(unit, arguments[0].value);
    LLVMValueRef mirror = POINTER_IN(unit, class, class, mirror, REGION_CLASS);
    ir_expect(unit, LLVMBuildIsNotNull(unit->builder, mirror, ""), missing);
    ir_arrive(unit, &found, mirror);
    ir_enter_cold(unit, missing);
    publish_site(scope);
    mirror = CALL(unit, KIND_REF, class_mirror, unit->function.thread, class);
    check_exception(scope);
    ir_arrive(unit, &found, mirror);
    return ir_join(unit, &found);
}

static const struct intrinsic intrinsics[] = {
    {"Math", "sqrt", "D", apply, "llvm.sqrt"},
    {"Math", "floor", "D", apply, "llvm.floor"},
    {"Math", "ceil", "D", apply, "llvm.ceil"},
    {"Math", "abs", "D", apply, "llvm.fabs"},
    {"Math", "abs", "F", apply, "llvm.fabs"},
    {"Math", "min", "II", apply, "llvm.smin"},
    {"Math", "min", "JJ", apply, "llvm.smin"},
    {"Math", "max", "II", apply, "llvm.smax"},
    {"Math", "max", "JJ", apply, "llvm.smax"},
    {"Integer", "bitCount", "I", apply, "llvm.ctpop"},
    {"Integer", "numberOfLeadingZeros", "I", apply, "llvm.ctlz"},
    {"Integer", "numberOfTrailingZeros", "I", apply, "llvm.cttz"},
    {"Integer", "reverseBytes", "I", apply, "llvm.bswap"},
    {"Long", "bitCount", "J", apply, "llvm.ctpop"},
    {"Long", "numberOfLeadingZeros", "J", apply, "llvm.ctlz"},
    {"Long", "numberOfTrailingZeros", "J", apply, "llvm.cttz"},
    {"Long", "reverseBytes", "J", apply, "llvm.bswap"},
    {"Float", "floatToRawIntBits", "F", reinterpret},
    {"Float", "intBitsToFloat", "I", reinterpret},
    {"Double", "doubleToRawLongBits", "D", reinterpret},
    {"Double", "longBitsToDouble", "J", reinterpret},
    {"Object", "getClass", "L", get_class},
};

bool is_atomic_access(const struct method *target)
{
    const char *name = target->name;
    return !target->code && target->class->loader == vm.boot_loader &&
           strcmp(target->class->name, "jdk/internal/misc/Unsafe") == 0 &&
           (strstr(name, "Int") || strstr(name, "Long") || strstr(name, "Reference")) &&
           (starts_with(name, "compareAndSet") || strstr(name, "Volatile")) &&
           starts_with(target->arguments, "LLJ");
}

LLVMValueRef write_atomic_access(struct unit *unit, const struct method *target,
                                 const struct operand *arguments)
{
    LLVMValueRef sum =
        LLVMBuildAdd(unit->builder, ir_to_bits(unit, arguments[1].value), arguments[2].value, "");
    LLVMValueRef address = ir_from_bits(unit, sum, KIND_REF);
    if (starts_with(target->name, "compareAndSet"))
        return LLVMBuildZExt(unit->builder,
                             ir_swap(unit, address, arguments[3].value, arguments[4].value),
                             unit->types[KIND_INT], "");
    LLVMValueRef loaded =
        starts_with(target->name, "get")
            ? ir_load(unit, ir_stored_type(unit, target->result), address, REGION_ANY)
            : NULL;
    LLVMSetOrdering(loaded ? loaded : ir_store(unit, arguments[3].value, address, REGION_ANY),
                    LLVMAtomicOrderingSequentiallyConsistent);
    return loaded;
}

bool try_intrinsic(struct scope *scope, const struct method *target,
                   const struct operand *arguments, struct operand *result)
{
    static const char package[] = "java/lang/";
    if (target->class->loader != vm.boot_loader || !starts_with(target->class->name, package))
        return false;
    for (const struct intrinsic *at = intrinsics; at < intrinsics + sizeof intrinsics / sizeof *at;
         at++) {
        if (!strcmp(at->name, target->name) &&
            !strcmp(at->class, target->class->name + strlen(package)) &&
            !strcmp(at->arguments, target->arguments)) {
            em_method_inlined(vm.em, (em_method)(uintptr_t)target);
            *result = unknown(at->write(scope, at, target, arguments));
            return true;
        }
    }
    return false;
}
