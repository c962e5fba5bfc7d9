#include "hosts/openjdk/count/jdk.h"

#include "hosts/classfile/opcodes.h"
#include "hosts/openjdk/base/text.h"

#include <string.h>

#define INTRINSIC_MARK "Ljdk/internal/vm/annotation/IntrinsicCandidate;"

/* A continuation's methods return on another thread, and HotSpot knows their frames by heart. */
bool jdk_leaves_class(const struct cf_class *cls)
{
    return starts_with(cls->name, "java/lang/invoke/") ||
           starts_with(cls->name, "jdk/internal/vm/Continuation");
}

/* The mark has no elements, so it stands in the attribute as its type and a zero. */
static bool is_marked(const struct cf_class *cls, const struct cf_member *method)
{
    struct cf_cursor body;
    if (!cf_find_attribute(cls, method->attributes, "RuntimeVisibleAnnotations", &body))
        return false;
    const size_t size = body.left;
    const uint8_t *bytes = cf_take(&body, size);
    for (size_t at = 2; at + 4 <= size; at++) {
        const char *type = cf_text(cls, cf_u2(bytes + at), CF_UTF8);
        if (type && cf_u2(bytes + at + 2) == 0 && strcmp(type, INTRINSIC_MARK) == 0)
            return true;
    }
    return false;
}

/* HotSpot marks these only to recognise them, or to join strings, which the agent stops. */
static bool always_runs(const struct cf_class *cls, const struct cf_member *method)
{
    static const char *const classes[] = {"java/lang/String", "java/lang/StringBuilder",
                                          "java/lang/StringBuffer", "java/lang/reflect/Method",
                                          "java/util/stream/Streams$RangeIntSpliterator"};
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
        if (strcmp(cls->name, classes[i]) == 0)
            return true;
    }
    return strcmp(cls->name, "java/lang/Integer") == 0 && strcmp(method->name, "toString") == 0;
}

static bool makes_calls(const struct cf_code *code)
{
    for (uint32_t offset = 0, size = 1; size > 0 && offset < code->length; offset += size) {
        size = cf_instruction_length(code->bytes, code->length, offset);
        if (code->bytes[offset] >= OP_INVOKEVIRTUAL && code->bytes[offset] <= OP_INVOKEDYNAMIC)
            return true;
    }
    return false;
}

enum treatment jdk_treatment(const struct cf_class *cls, const struct cf_member *method)
{
    if (method->code.length == 1 && strcmp(method->name, "finalize") == 0)
        return TREAT_LEAVE;
    if (!is_marked(cls, method) || always_runs(cls, method))
        return TREAT_COUNT;
    return makes_calls(&method->code) ? TREAT_MUTE : TREAT_LEAVE;
}
