/* libFuzzer target: the rewriter. Whatever it writes must be a class that the reader takes, in
 * which each rewritten method has a sound graph and exactly the planned probes. */
#include "hosts/openjdk/rewrite/rewriter.h"

#include "hosts/classfile/opcodes.h"
#include "hosts/openjdk/rewrite/align.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void expect(bool holds)
{
    if (!holds)
        abort();
}

static uint32_t static_calls(const struct cf_code *code)
{
    uint32_t calls = 0;
    for (uint32_t offset = 0; offset < code->length;
         offset += cf_instruction_length(code->bytes, code->length, offset))
        calls += code->bytes[offset] == OP_INVOKESTATIC;
    return calls;
}

/* Returns the number of probes. The ids straddle the end of what `sipush` can hold. */
static uint32_t add_method(struct rewriter *rewriter, uint32_t method, enum plan_kind kind)
{
    struct plan plan;
    struct cf_error error;
    uint32_t probes = 0;
    if (plan_make(rewriter->cls, &rewriter->cls->methods[method], kind, &plan, &error)) {
        const bool is_muted = kind == PLAN_MUTED;
        expect(is_muted || plan.site_count - 1 - plan.checkpoint_count - plan.exit_count +
                                   plan.derivation_count ==
                               plan.graph.edge_count);
        if (kind == PLAN_CHECKED)
            meters_find(rewriter->cls, &rewriter->cls->methods[method], &plan.meters);
        if (rewriter_add(rewriter, method, &plan, is_muted ? PROBE_MUTE : method % PROBE_REACH,
                         INT16_MAX - 2, &error))
            probes = plan.site_count + plan.meters.count + is_muted;
    }
    plan_free(&plan);
    return probes;
}

static void check_result(const struct cf_class *before, const struct buffer *file,
                         const uint32_t *probes)
{
    struct cf_class after;
    struct cf_error error;
    expect(cf_class_read(file->bytes, file->size, &after, &error));
    expect(class_has_probes(&after) && after.method_count == before->method_count);
    for (uint32_t i = 0; i < after.method_count; i++) {
        const struct cf_code *code = &after.methods[i].code;
        struct cf_graph graph;
        if (probes[i] == 0) {
            expect(code->length == before->methods[i].code.length);
            continue;
        }
        expect(cf_graph_build(code, &graph, &error));
        expect(static_calls(code) == static_calls(&before->methods[i].code) + probes[i]);
        cf_graph_free(&graph);
    }
    cf_class_free(&after);
}

static void rewrite(const struct cf_class *cls, enum plan_kind kind)
{
    static uint32_t probes[UINT16_MAX];
    struct rewriter rewriter;
    struct buffer file = {0};
    expect(rewriter_init(&rewriter, cls));
    for (uint32_t i = 0; i < cls->method_count; i++)
        probes[i] = add_method(&rewriter, i, kind);
    if (rewriter_finish(&rewriter, &file))
        check_result(cls, &file, probes);
    free(file.bytes);
    rewriter_free(&rewriter);
}

/* Any method may be taken for JaCoCo's version of any other. */
static void align_with(const struct cf_class *cls, const struct cf_code *original,
                       const struct cf_code *rewritten)
{
    struct alignment alignment = {0};
    struct cf_graph graph;
    struct cf_error error;
    if (original->bytes && rewritten->bytes && align(cls, original, rewritten, &alignment) &&
        cf_graph_build(rewritten, &graph, &error)) {
        for (uint32_t key = 0; key < graph.edge_count; key++) {
            const uint32_t edge = aligned_edge(&alignment, &graph, key);
            expect(edge == CF_NONE || edge < alignment.graph.edge_count);
        }
        cf_graph_free(&graph);
    }
    alignment_free(&alignment);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct cf_class cls;
    struct cf_error error;
    if (cf_class_read(data, size, &cls, &error)) {
        rewrite(&cls, PLAN_EXACT);
        rewrite(&cls, PLAN_SPARSE);
        rewrite(&cls, PLAN_CHECKED);
        rewrite(&cls, PLAN_MUTED);
        for (uint32_t i = 1; i < cls.method_count; i++)
            align_with(&cls, &cls.methods[i - 1].code, &cls.methods[i].code);
        cf_class_free(&cls);
    }
    return 0;
}
