#include "hosts/openjdk/rewrite/rewriter.h"

#include "hosts/classfile/opcodes.h"
#include "hosts/openjdk/rewrite/tables.h"

#include <stdlib.h>
#include <string.h>

enum {
    POOL_COUNT_AT = 8,
    CODE_HEAD_SIZE = 8 /* max_stack, max_locals and code_length */
};

#define OF_OBJECT "(Ljava/lang/Object;I)V"

static const struct {
    const char *name;
    const char *type;
} methods[PROBE_CALLS] = {
    [PROBE_COUNT] = {"count", "(I)V"},
    [PROBE_HIT] = {"hit", "(I)V"},
    [PROBE_SAMPLE] = {"sample", "(I)V"},
    [PROBE_HIT_IN_JDK] = {"hitInJdk", "(I)V"},
    [PROBE_SAMPLE_IN_JDK] = {"sampleInJdk", "(I)V"},
    [PROBE_REACH] = {"reach", "(I)V"},
    [PROBE_MUTE] = {"mute", "(I)V"},
    [PROBE_NEW] = {"newOf", "(Ljava/lang/Class;I)V"},
    [PROBE_NEW_ELEMENT] = {"newElementOf", OF_OBJECT},
    [PROBE_MADE] = {"made", OF_OBJECT},
    [PROBE_MADE_NESTED] = {"madeNested", OF_OBJECT},
    [PROBE_BOXED] = {"boxed", OF_OBJECT},
    [PROBE_JOINED] = {"joined", OF_OBJECT},
    [PROBE_CLONED] = {"cloned", OF_OBJECT},
    [PROBE_COPY_INTO] = {"copyInto", "(Ljava/lang/Object;II)V"},
    [PROBE_COPY_BYTES] = {"copyBytes", "(JI)V"},
};

bool class_has_probes(const struct cf_class *cls)
{
    for (uint32_t i = 1; i < cls->constant_count; i++) {
        const char *name = cf_text(cls, i, CF_CLASS);
        if (name && strcmp(name, PROBE_CLASS) == 0)
            return true;
    }
    return false;
}

bool rewriter_init(struct rewriter *rewriter, const struct cf_class *cls)
{
    *rewriter = (struct rewriter){.cls = cls, .constant_count = cls->constant_count};
    rewriter->codes = calloc((size_t)cls->method_count + 1, sizeof *rewriter->codes);
    return rewriter->codes != NULL;
}

void rewriter_free(struct rewriter *rewriter)
{
    for (uint32_t i = 0; rewriter->codes && i < rewriter->cls->method_count; i++)
        free(rewriter->codes[i].bytes);
    free(rewriter->codes);
    free(rewriter->pool.bytes);
}

static uint32_t add_constant(struct rewriter *rewriter, enum cf_tag tag, size_t width, size_t value)
{
    put_number(&rewriter->pool, 1, tag);
    put_number(&rewriter->pool, width, value);
    return rewriter->constant_count++;
}

static uint32_t add_text(struct rewriter *rewriter, const char *text)
{
    const uint32_t index = add_constant(rewriter, CF_UTF8, 2, strlen(text));
    put_bytes(&rewriter->pool, text, strlen(text));
    return index;
}

static uint32_t constant_for(struct rewriter *rewriter, enum probe_call call)
{
    if (!rewriter->calls[call]) {
        const uint32_t owner = add_constant(rewriter, CF_CLASS, 2, add_text(rewriter, PROBE_CLASS));
        const uint32_t name = add_text(rewriter, methods[call].name);
        const uint32_t type = add_text(rewriter, methods[call].type);
        const uint32_t names = add_constant(rewriter, CF_NAME_AND_TYPE, 4, name << 16 | type);
        rewriter->calls[call] = add_constant(rewriter, CF_METHODREF, 4, owner << 16 | names);
    }
    return rewriter->calls[call];
}

static struct probe make_probe(struct rewriter *rewriter, enum probe_call call, int32_t argument)
{
    const uint32_t callee = constant_for(rewriter, call);
    const bool is_short = argument <= INT16_MAX;
    const uint32_t operand =
        is_short ? (uint32_t)argument : add_constant(rewriter, CF_INTEGER, 4, (size_t)argument);
    return (struct probe){{is_short ? OP_SIPUSH : OP_LDC_W, (uint8_t)(operand >> 8),
                           (uint8_t)operand, OP_INVOKESTATIC, (uint8_t)(callee >> 8),
                           (uint8_t)callee}};
}

static struct probe probe_at(struct rewriter *rewriter, const struct site *site,
                             enum probe_call call, uint32_t id)
{
    if (call == PROBE_MUTE)
        return make_probe(rewriter, call, site->kind == SITE_ENTRY ? 1 : -1);
    return make_probe(rewriter, site->kind == SITE_CHECKPOINT ? PROBE_REACH : call, (int32_t)id);
}

/* They all pass one id, and so share its constant. */
static void make_meters(struct rewriter *rewriter, const struct meters *meters, uint32_t id,
                        struct probe *probes)
{
    for (uint32_t i = 0; i < meters->count; i++) {
        const uint32_t callee = constant_for(rewriter, meters->items[i].call);
        probes[i] = i ? probes[0] : make_probe(rewriter, meters->items[0].call, (int32_t)id);
        probes[i].bytes[PROBE_SIZE - 2] = (uint8_t)(callee >> 8);
        probes[i].bytes[PROBE_SIZE - 1] = (uint8_t)callee;
    }
}

static uint32_t stack_needed(const struct layout *layout)
{
    return layout->code->max_stack + (layout->plan->meters.count ? (uint32_t)METER_STACK
                                      : layout->rescue           ? 2U
                                                                 : 1U);
}

static struct rescue make_rescue(struct rewriter *rewriter)
{
    struct rescue rescue = {.probe = make_probe(rewriter, PROBE_MUTE, -1)};
    rescue.throwable =
        add_constant(rewriter, CF_CLASS, 2, add_text(rewriter, "java/lang/Throwable"));
    rescue.frames_name = add_text(rewriter, "StackMapTable");
    return rescue;
}

static bool write_code(const struct rewriter *rewriter, struct layout *layout,
                       const struct probe *probes, struct buffer *out, struct cf_error *error)
{
    struct buffer bytecode = {0};
    const bool fits = code_write(layout, probes, &bytecode, error);
    if (fits) {
        put_number(out, 2, stack_needed(layout));
        put_number(out, 2, layout->code->max_locals);
        put_number(out, 4, bytecode.size);
        put_bytes(out, bytecode.bytes, bytecode.size);
    }
    free(bytecode.bytes);
    return fits && tables_write(rewriter->cls, layout, out, error);
}

static bool add_method(struct rewriter *rewriter, uint32_t method, const struct plan *plan,
                       enum probe_call call, uint32_t first_id, struct cf_error *error)
{
    const struct cf_code *code = &rewriter->cls->methods[method].code;
    struct layout layout = {code, plan, calloc(code->length + 1, sizeof *layout.places),
                            calloc(plan->graph.edge_count + 1, sizeof *layout.landings)};
    struct probe *probes = calloc(plan->site_count + plan->meters.count, sizeof *probes);
    for (uint32_t i = 0; probes && i < plan->site_count; i++)
        probes[i] = probe_at(rewriter, &plan->sites[i], call, first_id + i);
    if (probes)
        make_meters(rewriter, &plan->meters, first_id + plan->site_count,
                    probes + plan->site_count);
    const struct rescue rescue = call == PROBE_MUTE ? make_rescue(rewriter) : (struct rescue){0};
    layout.rescue = call == PROBE_MUTE ? &rescue : NULL;
    bool is_added = false;
    if (!layout.places || !layout.landings || !probes || rewriter->pool.failed)
        cf_explain(error, "out of memory");
    else if (rewriter->constant_count > UINT16_MAX)
        cf_explain(error, "its class's constant pool has no room for probes");
    else if (stack_needed(&layout) >= UINT16_MAX)
        cf_explain(error, "its operand stack has no room for a probe");
    else
        is_added = write_code(rewriter, &layout, probes, &rewriter->codes[method], error);
    free(probes);
    free(layout.landings);
    free(layout.places);
    return is_added;
}

bool rewriter_add(struct rewriter *rewriter, uint32_t method, const struct plan *plan,
                  enum probe_call call, uint32_t first_id, struct cf_error *error)
{
    const size_t pool_size = rewriter->pool.size;
    const uint32_t constant_count = rewriter->constant_count;
    if (add_method(rewriter, method, plan, call, first_id, error))
        return true;
    for (size_t i = 0; i < PROBE_CALLS; i++)
        rewriter->calls[i] = rewriter->calls[i] < constant_count ? rewriter->calls[i] : 0;
    rewriter_remove(rewriter, method);
    rewriter->pool.size = pool_size;
    rewriter->pool.failed = false;
    rewriter->constant_count = constant_count;
    return false;
}

void rewriter_remove(struct rewriter *rewriter, uint32_t method)
{
    free(rewriter->codes[method].bytes);
    rewriter->codes[method] = (struct buffer){0};
}

/* Copies the old file's bytes from `*from` up to `to`. */
static void copy_up_to(struct buffer *out, const uint8_t **from, const uint8_t *to)
{
    put_bytes(out, *from, (size_t)(to - *from));
    *from = to;
}

bool rewriter_finish(const struct rewriter *rewriter, struct buffer *out)
{
    const struct cf_class *cls = rewriter->cls;
    const uint8_t *from = cls->bytes;
    bool has_probes = false;
    copy_up_to(out, &from, cls->bytes + cls->pool_end);
    set_number(out, POOL_COUNT_AT, 2, rewriter->constant_count);
    put_bytes(out, rewriter->pool.bytes, rewriter->pool.size);
    for (uint32_t i = 0; i < cls->method_count; i++) {
        const struct cf_code *old = &cls->methods[i].code;
        const struct buffer *code = &rewriter->codes[i];
        if (code->size == 0)
            continue;
        copy_up_to(out, &from, old->bytes - CODE_HEAD_SIZE - 4);
        put_number(out, 4, code->size);
        put_bytes(out, code->bytes, code->size);
        from = old->attributes.bytes + old->attributes.size;
        has_probes = true;
    }
    copy_up_to(out, &from, cls->bytes + cls->size);
    return has_probes && !out->failed;
}
