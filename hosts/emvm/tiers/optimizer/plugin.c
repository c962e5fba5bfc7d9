/* The optimiser, a plug-in on LLVM, as a step of the EM. The EM says what to compile, and when.
 *
 *   bytecode ─▶ outline ─▶ translate ─▶ (optimize) ─▶ generate ─▶ link ─▶ install
 *                  ▲           │
 *               profile      probes
 *
 * Unless its property emvm.NAME.optimize is on, a step makes code with no optimisation. */
#include "hosts/emvm/base/options.h"
#include "hosts/emvm/tiers/optimizer/backend.h"
#include "hosts/emvm/tiers/optimizer/probes.h"
#include "hosts/emvm/tiers/optimizer/translate.h"
#include "hosts/emvm/tiers/probes.h"

enum {
    /* After this many invalidations, a method is compiled with no guesses. */
    GUESSING_ATTEMPTS = 4,
    BUSY_LOOP = 16,
    /* The optimiser's time grows with the square of a method's size: seconds here, minutes at 64
     * KB. */
    LARGEST_OPTIMIZED = 8000
};

static void open_unit(struct unit *unit)
{
    LLVMContextRef context = unit->context = LLVMContextCreate();
    LLVMContextSetDiscardValueNames(context, true);
    unit->module = backend_new_module(context);
    unit->builder = LLVMCreateBuilderInContext(context);
    unit->variable_builder = LLVMCreateBuilderInContext(context);
    unit->types[KIND_NONE] = LLVMVoidTypeInContext(context);
    unit->types[KIND_INT] = LLVMInt32TypeInContext(context);
    unit->types[KIND_LONG] = LLVMInt64TypeInContext(context);
    unit->types[KIND_FLOAT] = LLVMFloatTypeInContext(context);
    unit->types[KIND_DOUBLE] = LLVMDoubleTypeInContext(context);
    unit->types[KIND_REF] = LLVMPointerTypeInContext(context, 0);
}

static void close_unit(struct unit *unit)
{
    for (struct outline *outline = unit->outlines; outline; outline = outline->next)
        cf_graph_free(&outline->graph);
    pool_free(unit->scratch);
    LLVMDisposeBuilder(unit->variable_builder);
    LLVMDisposeBuilder(unit->builder);
    LLVMDisposeModule(unit->module);
    LLVMContextDispose(unit->context);
}

static uint32_t hot_loop(const em_job *job, const struct outline *outline)
{
    const struct cf_graph *graph = &outline->graph;
    return job->backedge < graph->edge_count ? graph->blocks[graph->edges[job->backedge].to].offset
                                             : outline->method->loop_pc;
}

/* The EM answers EM_ERROR_STATE by sending the method to the step below. */
static bool may_be_early(const struct unit *unit)
{
    return unit->job->reason == EM_JOB_PRELOADED && unit->inlines;
}

/* Settles what kind of code to make, or says why there will be none. */
static em_status prepare(struct unit *unit, const struct outline *outline, em_error *error)
{
    const em_job *job = unit->job;
    /* The interpreter has its own form of return addresses, so such frames cannot move. */
    const bool has_subroutines = outline->graph.has_subroutines;
    if (job->reason == EM_JOB_OSR && has_subroutines)
        return refuse_job("a running method with jsr cannot change its code", error);
    const em_status status = probes_open(unit, outline, error);
    if (status != EM_OK)
        return status;
    /* Code that counts runs every instruction itself, and leaves each callee to count its own. */
    unit->inlines = unit->optimizes && !unit->probes;
    unit->can_exit = unit->inlines && !has_subroutines && job->level > 0;
    unit->guesses = unit->can_exit && job->invalidations < GUESSING_ATTEMPTS;
    if (unit->optimizes && size_to_compile(unit, outline) > LARGEST_OPTIMIZED)
        return refuse_job("it has over 8,000 bytes of bytecode to optimise", error);
    return EM_OK;
}

static em_status translate(struct unit *unit, LLVMValueRef *functions, em_error *error)
{
    const em_job *job = unit->job;
    const struct outline *outline = outline_of(unit, job->method);
    if (!outline)
        return refuse_job("its bytecode is malformed", error);
    em_profile *traces = NULL;
    em_status status = prepare(unit, outline, error);
    if (status == EM_OK && job->reason != EM_JOB_OSR)
        status = trace_open(job, &outline->graph, &traces, &unit->code->trace, error);
    if (status != EM_OK)
        return status;
    if (job->reason != EM_JOB_OSR)
        functions[PIECE_METHOD] = write_method(unit, outline);
    if (traces)
        functions[PIECE_COUNTING] = write_counting_entry(unit, functions[PIECE_METHOD], traces);
    if (!outline->graph.has_subroutines && job->osr) {
        unit->code->loops = TAKE(&unit->code->data, struct osr_entry, 1);
        unit->code->loop_count = 1;
        unit->code->loops->pc = hot_loop(job, outline);
        functions[PIECE_LOOP] = write_loop(unit, outline, unit->code->loops->pc);
    }
    if (unit->is_malformed)
        return refuse_job("the operand stack does not fit the bytecode", error);
    if (!may_be_early(unit) || !unit->is_early)
        return EM_OK;
    refuse_job("its hot code is not linked yet, or its receivers are unknown", error);
    return EM_ERROR_STATE;
}

/* Calls and cache misses hide the choice of instructions, except in loops. */
static enum effort effort_for(const struct unit *unit)
{
    if (!unit->optimizes)
        return EFFORT_NONE;
    return unit->most_turns >= BUSY_LOOP ? EFFORT_FULL : EFFORT_USUAL;
}

/* The context is not NULL if the step optimises. */
static em_status compile(void *context, em_job *job, void **code, em_error *error)
{
    struct unit unit = {.job = job, .code = code_create(job), .optimizes = context};
    LLVMValueRef functions[PIECE_KINDS] = {0};
    em_job_phase(job, "translate");
    open_unit(&unit);
    em_status status = translate(&unit, functions, error);
    if (status == EM_OK)
        status = backend_compile(job, unit.module, functions, effort_for(&unit), unit.code, error);
    close_unit(&unit);
    if (unit.code->loops)
        unit.code->loops->code =
            (__typeof__(unit.code->loops->code))(uintptr_t)unit.code->pieces[PIECE_LOOP].start;
    if (status == EM_OK)
        *code = unit.code;
    else
        code_free(unit.code);
    return status;
}

em_status em_plugin_open(em_manager *em, void *host_context, const char *name, em_step *step,
                         em_error *error)
{
    bool optimizes = false;
    char key[256];
    snprintf(key, sizeof key, "emvm.%s.optimize", name);
    em_status status = options_read_switch(em, key, &optimizes, error);
    if (status == EM_OK)
        status = backend_start(error);
    if (status != EM_OK)
        return status;
    step->context = optimizes ? host_context : NULL;
    step->compile = compile;
    step->install = code_install;
    step->discard = code_discard;
    step->osr = true;
    return EM_OK;
}
