/* Taking and releasing locks. The optimiser swaps the lock word in line, as monitor.h allows. */
#include "hosts/emvm/runtime/monitor.h"
#include "hosts/emvm/tiers/optimizer/translate.h"

static void ask_vm(struct scope *scope, LLVMValueRef object, bool takes, LLVMBasicBlockRef thrown)
{
    struct unit *unit = scope->unit;
    publish_site(scope);
    LLVMValueRef answer =
        CALL(unit, KIND_INT, takes ? monitor_enter : monitor_exit, unit->function.thread, object);
    if (thrown)
        ir_expect(unit, LLVMBuildIsNotNull(unit->builder, ir_narrow(unit, answer, 'Z'), ""),
                  thrown);
}

static void change_lock(struct scope *scope, LLVMValueRef object, bool takes,
                        LLVMBasicBlockRef thrown)
{
    struct unit *unit = scope->unit;
    if (!unit->optimizes || ir_here(unit) != unit->function.last_hot) {
        ask_vm(scope, object, takes, thrown);
        return;
    }
    struct junction done = {0};
    LLVMBasicBlockRef slow = ir_block(unit);
    LLVMValueRef unlocked = ir_int(unit, 0);
    LLVMValueRef locked =
        ir_load(unit, unit->types[KIND_INT], MEMBER(unit, unit->function.thread, thread, lock_word),
                REGION_THREAD);
    ir_expect(unit,
              ir_swap(unit, MEMBER(unit, object, object, lock), takes ? unlocked : locked,
                      takes ? locked : unlocked),
              slow);
    ir_arrive(unit, &done, NULL);
    ir_enter_cold(unit, slow);
    ask_vm(scope, object, takes, thrown);
    ir_arrive(unit, &done, NULL);
    ir_join(unit, &done);
}

void lock_object(struct scope *scope, LLVMValueRef object, LLVMBasicBlockRef thrown)
{
    change_lock(scope, object, true, thrown);
}

void unlock_object(struct scope *scope, LLVMValueRef object, LLVMBasicBlockRef thrown)
{
    change_lock(scope, object, false, thrown);
}
