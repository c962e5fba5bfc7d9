/* Calls. The optimiser turns a virtual call into direct ones, each behind a guard: a test of the
 * receiver's class, or of the method in its vtable. A guard looks at nothing but the receiver, so
 * code that is running stays right when a new class appears, wherever LLVM moves the test. */
#include "hosts/emvm/classes/resolve.h"
#include "hosts/emvm/runtime/loader.h"
#include "hosts/emvm/tiers/optimizer/probes.h"
#include "hosts/emvm/tiers/optimizer/translate.h"

#include <string.h>

enum {
    MAX_ARGUMENTS = 256,
    MAX_GUARDS = 4
};

/* A receiver class below this share of a site's calls is left to the vtable. */
static const double LEAST_SHARE = 0.08;

struct call {
    uint32_t count;
    enum kind result;
    enum kind *kinds;
    struct operand *arguments;
};

struct guard {
    struct class *class; /* NULL for a test of the vtable */
    struct method *target;
    uint64_t count;
    LLVMBasicBlockRef passed;
};

struct plan {
    struct guard guards[MAX_GUARDS];
    uint32_t count;
    uint64_t total; /* of all the site's calls */
};

/* The arguments stay on the stack. */
static struct call read_call(struct scope *scope, bool has_receiver)
{
    struct pool *scratch = &scope->unit->scratch;
    const char *at = descriptor_at(scope) + 1;
    const size_t most = 1 + strcspn(at, ")");
    struct call call = {.kinds = TAKE(scratch, enum kind, most),
                        .arguments = TAKE(scratch, struct operand, most)};
    if (has_receiver)
        call.kinds[call.count++] = KIND_REF;
    while (*at && *at != ')' && call.count < MAX_ARGUMENTS) {
        call.kinds[call.count++] = kind_of_letter(*at);
        at += strspn(at, "[");
        at += *at == 'L' ? strcspn(at, ";") : 0;
        at += *at != '\0';
    }
    scope->unit->is_malformed |= *at != ')';
    call.result = *at == ')' ? kind_of_letter(at[1]) : KIND_NONE;
    const uint32_t depth = scope->depth;
    for (uint32_t i = call.count; i-- > 0;)
        call.arguments[i] = pop_operand(scope, call.kinds[i]);
    scope->depth = depth;
    return call;
}

static void drop_arguments(struct scope *scope, const struct call *call)
{
    for (uint32_t i = call->count; i-- > 0;)
        pop(scope, call->kinds[i]);
}

/* Always through the method's entry, which is how the EM's installs and reverts take effect. */
static struct operand call_entry(struct scope *scope, const struct call *call, LLVMValueRef method)
{
    struct unit *unit = scope->unit;
    LLVMValueRef arguments[2 + call->count];
    arguments[0] = unit->function.thread;
    arguments[1] = method;
    for (uint32_t i = 0; i < call->count; i++)
        arguments[2 + i] = ir_to_bits(unit, call->arguments[i].value);
    publish_site(scope);
    LLVMValueRef entry = POINTER_IN(unit, method, method, entry, REGION_CLASS);
    LLVMValueRef result = ir_from_bits(
        unit, ir_call(unit, KIND_LONG, entry, arguments, 2 + call->count), call->result);
    check_exception(scope);
    return unknown(result);
}

/* With no object, the address may be a mapped file's, and only the method itself survives a fault.
 */
static struct operand access_atomically(struct scope *scope, const struct call *call,
                                        const struct method *target)
{
    struct unit *unit = scope->unit;
    struct junction done = {0};
    LLVMBasicBlockRef outside = ir_block(unit);
    ir_expect(unit, LLVMBuildIsNotNull(unit->builder, call->arguments[1].value, ""), outside);
    ir_arrive(unit, &done, write_atomic_access(unit, target, call->arguments));
    ir_enter_cold(unit, outside);
    ir_arrive(unit, &done, call_entry(scope, call, ir_pointer(unit, target)).value);
    return unknown(ir_join(unit, &done));
}

static struct operand call_directly(struct scope *scope, const struct call *call,
                                    struct method *target, double share)
{
    struct operand result = {0};
    const bool may_inline = scope->unit->inlines && target->argument_count == call->count;
    if (may_inline && is_atomic_access(target))
        return access_atomically(scope, call, target);
    if (may_inline && (try_intrinsic(scope, target, call->arguments, &result) ||
                       try_inlining(scope, target, call->arguments, share, &result)))
        return result;
    return call_entry(scope, call, ir_pointer(scope->unit, target));
}

static LLVMValueRef search_itable(struct scope *scope, LLVMValueRef class,
                                  const struct method *declared)
{
    struct unit *unit = scope->unit;
    struct junction found = {0};
    LLVMBasicBlockRef slow = ir_block(unit);
    LLVMValueRef place =
        ir_offset(unit, class, offsetof(struct class, itable) + declared->index * sizeof(void *));
    LLVMValueRef entry = ir_load(unit, unit->types[KIND_REF], place, REGION_CLASS);
    ir_expect(unit,
              ir_equal(unit, POINTER_IN(unit, entry, itable_entry, declared, REGION_CLASS),
                       ir_pointer(unit, declared)),
              slow);
    ir_arrive(unit, &found, POINTER_IN(unit, entry, itable_entry, target, REGION_CLASS));
    ir_enter_cold(unit, slow);
    publish_site(scope);
    LLVMValueRef target = CALL(unit, KIND_REF, class_dispatch_slow, unit->function.thread, class,
                               ir_pointer(unit, declared));
    ir_expect(unit, LLVMBuildIsNotNull(unit->builder, target, ""), unwinder(scope));
    ir_arrive(unit, &found, target);
    return ir_join(unit, &found);
}

static LLVMValueRef search_vtable(struct unit *unit, LLVMValueRef class,
                                  const struct method *declared)
{
    LLVMValueRef place =
        ir_offset(unit, class, offsetof(struct class, vtable) + declared->index * sizeof(void *));
    return ir_load_fixed(unit, unit->types[KIND_REF], place);
}

static struct operand call_virtually(struct scope *scope, const struct call *call,
                                     const struct method *declared)
{
    struct unit *unit = scope->unit;
    LLVMValueRef class = class_of(unit, call->arguments[0].value);
    if (declared->dispatch == DISPATCH_ITABLE)
        return call_entry(scope, call, search_itable(scope, class, declared));
    return call_entry(scope, call, search_vtable(unit, class, declared));
}

static struct method *target_in(struct class *class, struct method *declared)
{
    struct method *target =
        class_is_subtype(class, declared->class) ? class_select(class, declared) : NULL;
    return target && !(target->flags & ACC_ABSTRACT) ? target : NULL;
}

/* Its loader can go while the code's own stays. */
static bool is_foreign(const struct unit *unit, const struct class *class)
{
    return class->loader->can_unload && class->loader != unit->job->loader;
}

static struct plan plan_guards(struct scope *scope, struct method *declared)
{
    struct unit *unit = scope->unit;
    if (declared->dispatch == DISPATCH_VTABLE && !declared->is_overridden &&
        !(declared->flags & ACC_ABSTRACT))
        return (struct plan){{{NULL, declared, 1000}}, 1, 1000};
    struct plan plan = {0};
    em_values seen;
    if (em_job_values(unit->job, scope->method, scope->pc, &seen, NULL) != EM_OK) {
        note_ignorance(scope);
        return plan;
    }
    plan.total = seen.total;
    /* With so few classes, the others are ones that have been unloaded, or not loaded yet. */
    if (seen.count < MAX_GUARDS) {
        plan.total -= seen.other;
        if ((double)seen.other > LEAST_SHARE * (double)seen.total)
            note_ignorance(scope);
    }
    for (uint32_t i = 0; i < seen.count && plan.count < MAX_GUARDS; i++) {
        struct class *class = (struct class *)seen.top[i].value;
        struct method *target = target_in(class, declared);
        if (target && (double)seen.top[i].count > LEAST_SHARE * (double)plan.total &&
            (!is_foreign(unit, class) || em_job_depend(unit->job, class->loader, NULL) == EM_OK))
            plan.guards[plan.count++] = (struct guard){class, target, seen.top[i].count};
    }
    return plan;
}

static LLVMValueRef test_guard(struct unit *unit, const struct guard *guard, LLVMValueRef receiver)
{
    LLVMTypeRef flag = ir_stored_type(unit, 'Z');
    if (!guard->class)
        return ir_equal(unit, search_vtable(unit, class_of(unit, receiver), guard->target),
                        ir_pointer(unit, guard->target));
    LLVMValueRef matches = ir_equal(unit, class_of(unit, receiver), ir_pointer(unit, guard->class));
    if (!is_foreign(unit, guard->class))
        return matches;
    /* Once that loader has gone, the code is invalid, and another class may have the address. */
    LLVMValueRef is_valid = ir_load_fresh(unit, flag, ir_pointer(unit, &unit->code->is_valid));
    return LLVMBuildAnd(unit->builder, matches, LLVMBuildIsNotNull(unit->builder, is_valid, ""),
                        "");
}

/* Leaves the builder where every guard has failed. Returns how many calls the profile saw there. */
static uint64_t write_guards(struct unit *unit, struct plan *plan, LLVMValueRef receiver)
{
    uint64_t left = plan->total;
    for (struct guard *guard = plan->guards; guard < plan->guards + plan->count; guard++) {
        LLVMBasicBlockRef failed = ir_block(unit);
        guard->passed = ir_block(unit);
        left -= guard->count < left ? guard->count : left;
        LLVMValueRef branch = LLVMBuildCondBr(unit->builder, test_guard(unit, guard, receiver),
                                              guard->passed, failed);
        ir_weigh(unit, branch, (const uint64_t[]){guard->count, left}, 2);
        ir_enter(unit, failed);
    }
    return left;
}

static struct operand call_guarded(struct scope *scope, struct call *call, struct method *declared,
                                   struct plan *plan)
{
    struct unit *unit = scope->unit;
    struct junction returned = {0};
    struct operand result = {0};
    const bool exits =
        write_guards(unit, plan, call->arguments[0].value) == 0 && may_guess(scope, scope->pc);
    if (exits)
        exit_at(scope, scope->pc,
                plan->guards[0].class ? "a call met a class that the profile never saw"
                                      : "a new class overrides the method that is called");
    drop_arguments(scope, call);
    if (!exits)
        ir_arrive(unit, &returned, call_virtually(scope, call, declared).value);
    for (const struct guard *guard = plan->guards; guard < plan->guards + plan->count; guard++) {
        ir_enter(unit, guard->passed);
        if (guard->class && is_foreign(unit, guard->class))
            ir_keep_alive(unit, guard->class);
        call->arguments[0].exact = guard->class;
        scope->has_ended = false;
        result =
            call_directly(scope, call, guard->target, (double)guard->count / (double)plan->total);
        if (!scope->has_ended)
            ir_arrive(unit, &returned, result.value);
    }
    scope->has_ended = !returned.block;
    if (!exits || plan->count > 1)
        result = unknown(NULL);
    result.value = returned.block ? ir_join(unit, &returned) : NULL;
    return result;
}

static struct operand call_on_receiver(struct scope *scope, struct call *call,
                                       struct method *declared, bool is_special)
{
    struct operand *receiver = &call->arguments[0];
    struct method *target = is_special || declared->dispatch == DISPATCH_DIRECT ? declared : NULL;
    require_not_null(scope, receiver);
    if (!target)
        probe_receiver(scope, receiver->value);
    if (!target && receiver->exact)
        target = target_in(receiver->exact, declared);
    if (!target && scope->unit->inlines) {
        struct plan plan = plan_guards(scope, declared);
        if (plan.count > 0)
            return call_guarded(scope, call, declared, &plan);
        name_callee(scope, declared, "the call is virtual, with no frequent receiver class");
    }
    drop_arguments(scope, call);
    return target ? call_directly(scope, call, target, 1) : call_virtually(scope, call, declared);
}

void translate_call(struct scope *scope, uint8_t opcode)
{
    const bool has_receiver = opcode != OP_INVOKESTATIC && opcode != OP_INVOKEDYNAMIC;
    struct method *declared = link_now(scope);
    if (scope->has_ended)
        return;
    if (declared && opcode == OP_INVOKESPECIAL)
        declared =
            resolve_special(scope->method->class, constant_index(instruction_of(scope)), declared);
    struct call call = read_call(scope, has_receiver);
    struct operand result = {0};
    if (scope->unit->inlines)
        em_job_inline(scope->unit->job, EM_INLINE_CALL);
    /* The counts differ if another instruction, which is static where this is not, resolved it. */
    if (!declared || declared->argument_count != call.count) {
        drop_arguments(scope, &call);
        LLVMValueRef target =
            link_at_run_time(scope, has_receiver ? call.arguments[0].value : NULL);
        if (opcode == OP_INVOKEVIRTUAL || opcode == OP_INVOKEINTERFACE)
            probe_receiver(scope, call.arguments[0].value);
        result = call_entry(scope, &call, target);
    } else if (has_receiver) {
        result = call_on_receiver(scope, &call, declared, opcode == OP_INVOKESPECIAL);
    } else {
        drop_arguments(scope, &call);
        result = call_directly(scope, &call, declared, 1);
    }
    if (!scope->has_ended)
        push_operand(scope, result);
}
