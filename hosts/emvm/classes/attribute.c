#include "hosts/emvm/classes/attribute.h"

#include <string.h>

bool class_attribute(const struct class *class, const char *name, struct cf_cursor *body)
{
    if (class->file && cf_find_attribute(class->file, class->file->attributes, name, body))
        return true;
    *body = (struct cf_cursor){0};
    return false;
}

bool class_lists(const struct class *class, const char *attribute, const char *name)
{
    struct cf_cursor in;
    class_attribute(class, attribute, &in);
    for (uint16_t count = cf_take_u2(&in); count > 0; count--) {
        const char *listed = cf_text(class->file, cf_take_u2(&in), CF_CLASS);
        if (listed && strcmp(listed, name) == 0)
            return true;
    }
    return false;
}

/* Steps over a counted list of an annotation's values, each after its name if they have names. */
static void skip_values(struct cf_cursor *in, bool have_names)
{
    for (uint16_t count = cf_take_u2(in); count > 0 && !in->overrun; count--) {
        cf_take(in, have_names ? 2 : 0);
        const uint8_t tag = cf_take_u1(in);
        cf_take(in, tag == '[' ? 0 : tag == 'e' ? 4 : 2);
        if (tag == '[' || tag == '@')
            skip_values(in, tag == '@');
    }
}

uint8_t method_marks(const struct cf_class *file, const struct cf_member *method)
{
    static const struct {
        const char *type;
        uint8_t mark;
    } known[] = {{"Ljdk/internal/vm/annotation/Hidden;", MARK_HIDDEN},
                 {"Ljava/lang/invoke/LambdaForm$Compiled;", MARK_LAMBDA_FORM},
                 {"Ljdk/internal/reflect/CallerSensitive;", MARK_CALLER_SENSITIVE}};
    struct cf_cursor in;
    uint8_t marks = 0;
    if (!cf_find_attribute(file, method->attributes, "RuntimeVisibleAnnotations", &in))
        return 0;
    for (uint16_t count = cf_take_u2(&in); count > 0; count--) {
        const char *type = cf_text(file, cf_take_u2(&in), CF_UTF8);
        for (size_t i = 0; type && i < sizeof known / sizeof *known; i++) {
            if (strcmp(type, known[i].type) == 0)
                marks |= known[i].mark;
        }
        skip_values(&in, true);
    }
    return marks;
}
