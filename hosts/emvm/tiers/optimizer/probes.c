#include "hosts/emvm/tiers/optimizer/probes.h"

#include "hosts/emvm/tiers/optimizer/runtime.h"
#include "hosts/emvm/tiers/optimizer/translate.h"
#include "hosts/emvm/tiers/probes.h"

/* What the code fills for one collector. */
struct target {
    em_profile *profile; /* NULL if the step has no such collector */
    em_collector_info collector;
    const _Atomic uint64_t *gate; /* NULL if it always counts */
};

/* By the kind of collector, but for traces. */
struct probes {
    struct target of[EM_COLLECTOR_TRACE];
};

em_status probes_open(struct unit *unit, const struct outline *outline, em_error *error)
{
    struct probes *probes = TAKE(&unit->scratch, struct probes, 1);
    for (em_collector_kind kind = 0; kind < EM_COLLECTOR_TRACE; kind++) {
        struct target *target = &probes->of[kind];
        const em_status status =
            profile_open(unit->job, kind, &outline->graph, &target->profile, error);
        if (status != EM_OK)
            return status;
        if (!target->profile)
            continue;
        em_collector *collector = em_job_collector(unit->job, kind);
        target->collector.size = sizeof target->collector;
        em_collector_describe(collector, &target->collector, NULL);
        if (target->collector.counting != EM_COUNTING_CONTINUOUS)
            target->gate = code_gate(collector);
        unit->probes = probes;
    }
    return EM_OK;
}

static const struct target *target_of(const struct unit *unit, em_collector_kind kind)
{
    return unit->probes && unit->probes->of[kind].profile ? &unit->probes->of[kind] : NULL;
}

bool probes_can_promote(const struct unit *unit)
{
    return target_of(unit, EM_COLLECTOR_EDGE) || target_of(unit, EM_COLLECTOR_ENTRY_BACKEDGE);
}

LLVMValueRef add_to_counter(struct unit *unit, const em_profile *profile, const em_counter *counter,
                            LLVMValueRef amount)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = unit->types[KIND_LONG];
    const em_counter_layout layout = em_profile_layout(profile);
    LLVMValueRef address = ir_pointer(unit, counter);
    if (layout.mode == EM_COUNTERS_PLAIN) {
        LLVMValueRef count =
            LLVMBuildAdd(builder, ir_load(unit, type, address, REGION_COUNTER), amount, "");
        /* Or the optimiser could keep the count in a register for a whole loop. */
        LLVMSetVolatile(ir_store(unit, count, address, REGION_COUNTER), unit->optimizes);
        return count;
    }
    if (layout.stripes > 1) {
        LLVMValueRef id = ir_load(unit, unit->types[KIND_INT],
                                  MEMBER(unit, unit->function.thread, thread, id), REGION_THREAD);
        LLVMValueRef stripe = LLVMBuildAnd(builder, id, ir_int(unit, layout.stripes - 1), "");
        address = ir_element(unit, type, address,
                             LLVMBuildMul(builder, stripe, ir_int(unit, layout.stride), ""));
    }
    LLVMValueRef old = LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpAdd, address, amount,
                                          LLVMAtomicOrderingMonotonic, false);
    return LLVMBuildAdd(builder, old, amount, "");
}

static LLVMValueRef is_counting(struct unit *unit, const struct target *target)
{
    return target->gate
               ? ir_load_fresh(unit, unit->types[KIND_LONG], ir_pointer(unit, target->gate))
               : ir_long(unit, 1);
}

/* `backedge` is EM_NO_KEY unless the counter is a loop's. */
static void count(struct scope *scope, const struct target *target, const em_counter *counter,
                  uint32_t backedge)
{
    struct unit *unit = scope->unit;
    const em_collector_info *collector = &target->collector;
    if (!counter)
        return;
    LLVMValueRef count = add_to_counter(unit, target->profile, counter, is_counting(unit, target));
    const uint64_t threshold =
        backedge == EM_NO_KEY ? collector->entry_threshold : collector->backedge_threshold;
    if (collector->sync)
        CALL(unit, KIND_NONE, runtime_counted, ir_pointer(unit, target->profile), count,
             ir_long(unit, (int64_t)threshold), ir_int(unit, backedge));
}

void probe_entry(struct scope *scope)
{
    for (em_collector_kind kind = 0; kind < EM_COLLECTOR_TRACE; kind++) {
        const struct target *target = target_of(scope->unit, kind);
        if (target && kind != EM_COLLECTOR_VALUE)
            count(scope, target, em_profile_entries(target->profile), EM_NO_KEY);
    }
}

void probe_block(struct scope *scope)
{
    const struct target *target = target_of(scope->unit, EM_COLLECTOR_BLOCK);
    if (target)
        count(scope, target, em_profile_counter(target->profile, scope->block), EM_NO_KEY);
}

void probe_edge(struct scope *scope, uint32_t key)
{
    struct unit *unit = scope->unit;
    const struct cf_graph *graph = &scope->outline->graph;
    const struct target *edges = target_of(unit, EM_COLLECTOR_EDGE);
    const struct target *loops = target_of(unit, EM_COLLECTOR_ENTRY_BACKEDGE);
    if (edges)
        count(scope, edges, em_profile_counter(edges->profile, key), EM_NO_KEY);
    if (!loops || !graph->edges[key].backedge)
        return;
    /* All loops share one counter, so only this tells which of them is running. */
    LLVMValueRef head =
        ir_narrow(unit, ir_int(unit, graph->blocks[graph->edges[key].to].offset), 'C');
    ir_store(unit, head, ir_pointer(unit, &scope->method->loop_pc), REGION_COUNTER);
    count(scope, loops, em_profile_backedges(loops->profile), key);
}

void probe_receiver(struct scope *scope, LLVMValueRef receiver)
{
    struct unit *unit = scope->unit;
    const struct target *target = target_of(unit, EM_COLLECTOR_VALUE);
    if (!target)
        return;
    LLVMValueRef site = LLVMBuildSelect(
        unit->builder, LLVMBuildIsNotNull(unit->builder, is_counting(unit, target), ""),
        ir_pointer(unit, em_value_site_find(target->profile, scope->pc)), ir_pointer(unit, NULL),
        "");
    CALL(unit, KIND_NONE, em_value_record, site, class_of(unit, receiver));
}
