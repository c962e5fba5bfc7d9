/* A method's compile, from its job to its code. */
#include "hosts/emvm/tiers/quick/quick.h"

#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/tiers/interpreter/interpreter.h"
#include "hosts/emvm/tiers/quick/space.h"
#include "hosts/emvm/tiers/quick/stubs.h"
#include "hosts/emvm/tiers/quick/writer.h"

/* Where the parts of the code begin. */
struct layout {
    uint32_t method;
    uint32_t loops;
    x86_label first_loop;
};

static void free_body(void *memory)
{
    struct body *body = memory;
    for (struct slow_case *slow = body->cases; slow < body->cases + body->case_count; slow++) {
        if (slow->linked)
            space_give_back(slow->linked, slow->linked_size);
    }
    if (body->start)
        space_give_back(body->start, body->size);
    free(body->cases);
}

bool link_case(struct body *body, struct slow_case *slow)
{
    struct writer w = {.body = body, .at = &slow->instruction, .linking = slow};
    w.exit = x86_labels(&w.a, 1);
    w.slow_door = x86_labels(&w.a, 1);
    write_instruction(&w);
    x86_jump_out(&w.a, body->start + slow->jump_end);
    write_detours(&w);
    x86_bind(&w.a, w.exit);
    x86_jump_out(&w.a, body->start + body->exit);
    x86_bind(&w.a, w.slow_door);
    x86_jump_out(&w.a, body->start + body->slow_door);
    slow->linked = x86_place(&w.a, true);
    slow->linked_size = w.a.size;
    writer_free(&w);
    if (slow->linked)
        code_announce(body->code, (struct piece){slow->linked, slow->linked_size}, ", linked");
    return slow->linked;
}

static void write_method(struct writer *w, const struct draft *draft)
{
    struct assembler *a = &w->a;
    const bool keeps_this =
        !(w->body->code->method->flags & ACC_STATIC) && !draft->changes_first_local;
    x86_labels(a, draft->count);
    const x86_label overflow = x86_labels(a, 1);
    w->exit = x86_labels(a, 1);
    w->slow_door = x86_labels(a, 1);
    write_entry(w, overflow);
    for (w->at = w->first; w->at < w->first + draft->count; w->at++) {
        x86_bind(a, (x86_label)(w->at - w->first));
        w->not_null = (w->at->is_target ? 0 : w->not_null) | keeps_this;
        write_instruction(w);
    }
    x86_bind(a, w->exit);
    write_exit(w);
    write_detours(w);
    x86_bind(a, w->slow_door);
    x86_load_address(a, RDX, w->body);
    x86_jump_out(a, stubs.slow);
    x86_bind(a, overflow);
    if (!w->body->is_leaf)
        write_overflow(w);
}

/* Fills in all that depends on where the code is. */
static void publish(struct writer *w, const struct draft *draft, const struct layout *layout)
{
    struct body *body = w->body;
    struct code *code = body->code;
    const uint32_t *offsets = w->a.labels;
    const uint32_t handler_count = code->method->code->handler_count;
    body->size = w->a.size;
    body->exit = offsets[w->exit];
    body->slow_door = offsets[w->slow_door];
    body->landings = handler_count ? TAKE(&code->data, struct landing, handler_count) : NULL;
    for (uint32_t i = 0; i < handler_count; i++)
        body->landings[i] =
            (struct landing){draft->landings[i].pc, offsets[draft->landings[i].instruction]};
    code->pieces[PIECE_METHOD] =
        (struct piece){body->start + layout->method, layout->loops - layout->method};
    if (code->trace)
        code->pieces[PIECE_COUNTING] = (struct piece){body->start, layout->method};
    if (!code->loop_count)
        return;
    code->pieces[PIECE_LOOP] =
        (struct piece){body->start + layout->loops, body->size - layout->loops};
    code->loops = TAKE(&code->data, struct osr_entry, code->loop_count);
    for (uint32_t i = 0; i < code->loop_count; i++) {
        code->loops[i].pc = draft->loops[i].pc;
        code->loops[i].code =
            (__typeof__(code->loops->code))(uintptr_t)(body->start +
                                                       offsets[layout->first_loop + i]);
    }
}

/* `traces` is the profile of code->trace. False if the code space is full. */
static bool write_code(struct code *code, const struct draft *draft, const struct cf_graph *graph,
                       const struct profiles *profiles, const em_profile *traces)
{
    struct body *body = code->memory = TAKE(&code->data, struct body, 1);
    struct writer w = {.body = body, .profiles = profiles, .first = draft->code};
    struct layout layout = {0};
    code->free_memory = free_body;
    body->code = code;
    body->inlines = !traces && !profiles_collector(profiles, EM_COLLECTOR_EDGE) &&
                    !profiles_collector(profiles, EM_COLLECTOR_BLOCK) &&
                    !profiles_collector(profiles, EM_COLLECTOR_VALUE);
    plan_frame(body, draft);
    if (code->trace)
        write_trace_count(&w, em_trace_counter(code->trace), em_profile_layout(traces));
    layout.method = w.a.size;
    write_method(&w, draft);
    layout.loops = w.a.size;
    /* The interpreter has its own form of return addresses, so a frame with any cannot move. */
    if (code->level > 0 && !graph->has_subroutines && body->frame_size < STACK_FOR_MOVING / 2)
        code->loop_count = draft->loop_count;
    layout.first_loop = x86_labels(&w.a, code->loop_count);
    for (uint32_t i = 0; i < code->loop_count; i++) {
        x86_bind(&w.a, layout.first_loop + i);
        write_loop_entry(&w, &draft->loops[i]);
    }
    if (body->case_count)
        body->cases = or_die(realloc(body->cases, body->case_count * sizeof *body->cases));
    body->start = x86_place(&w.a, false);
    if (body->start)
        publish(&w, draft, &layout);
    writer_free(&w);
    return body->start;
}

static em_status compile_graph(em_job *job, const struct cf_graph *graph, struct profiles *profiles,
                               struct code *code, em_error *error)
{
    em_profile *traces = NULL;
    const em_status status = trace_open(job, graph, &traces, &code->trace, error);
    if (status != EM_OK)
        return status;
    struct draft draft;
    struct cf_error fault;
    if (!draft_create(job->method, graph, profiles, &draft, &fault))
        return refuse_job(fault.message, error);
    em_job_phase(job, "generate");
    const bool has_room = write_code(code, &draft, graph, profiles, traces);
    draft_free(&draft);
    return has_room ? EM_OK : refuse_job("the memory for quick code is full", error);
}

static em_status compile(void *context, em_job *job, void **result, em_error *error)
{
    (void)context;
    if (!stubs_are_ready())
        return refuse_job("the system gives no memory that is both writable and executable", error);
    em_job_phase(job, "translate");
    struct cf_graph graph;
    struct profiles *profiles = NULL;
    em_status status = profiles_open(job, &graph, &profiles, error);
    if (status != EM_OK)
        return status;
    struct code *code = code_create(job);
    status = compile_graph(job, &graph, profiles, code, error);
    cf_graph_free(&graph);
    if (status == EM_OK)
        *result = code;
    else
        code_free(code);
    return status;
}

/* Its code has a way into every loop, so it needs no EM_JOB_OSR. */
const em_step quick_step = {.size = sizeof quick_step,
                            .compile = compile,
                            .install = code_install,
                            .discard = code_discard};
