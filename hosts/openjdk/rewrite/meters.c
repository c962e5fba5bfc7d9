#include "hosts/openjdk/rewrite/meters.h"

#include "hosts/classfile/opcodes.h"
#include "hosts/openjdk/base/text.h"

#include <stdlib.h>
#include <string.h>

#define CONCAT_HELPER "java/lang/StringConcatHelper"

/* The first version of the class file in which `ldc` can load a class. */
enum {
    JAVA_5 = 49
};

static const struct meter made = {PROBE_MADE, false, 1, {OP_DUP}};
static const struct meter made_nested = {PROBE_MADE_NESTED, false, 1, {OP_DUP}};
static const struct meter boxed = {PROBE_BOXED, false, 1, {OP_DUP}};
static const struct meter joined = {PROBE_JOINED, false, 1, {OP_DUP}};
static const struct meter cloned = {PROBE_CLONED, false, 1, {OP_DUP}};

/* For arguments that end with: the target array, a place in it, and a length. */
static const struct meter copy_into = {
    PROBE_COPY_INTO, true, 5, {OP_DUP2_X1, OP_POP2, OP_DUP_X2, OP_SWAP, OP_DUP_X1}};
/* With a count of bytes. */
static const struct meter copy_bytes = {PROBE_COPY_BYTES, true, 1, {OP_DUP2}};
/* With a count of bytes, and another long. */
static const struct meter swap_bytes = {
    PROBE_COPY_BYTES, true, 3, {OP_DUP2_X2, OP_POP2, OP_DUP2_X2}};
/* With the start and end of a range of chars, the target array, and a place in it. */
static const struct meter copy_chars = {
    PROBE_COPY_BYTES,
    true,
    8,
    {OP_DUP2_X2, OP_POP2, OP_DUP2_X2, OP_SWAP, OP_ISUB, OP_I2L, OP_DUP2, OP_LADD}};

/* A descriptor is matched by its start, and its result is an object wherever the meter takes that.
 */
static const struct operation {
    const char *owner;
    const char *name;
    const char *descriptor;
    const struct meter *meter;
} operations[] = {
    {"java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)", &copy_into},
    {"java/util/Arrays", "copyOf", "([", &cloned},
    {"java/util/Arrays", "copyOfRange", "([", &cloned},
    {"java/lang/reflect/Array", "newInstance", "(Ljava/lang/Class;", &made_nested},
    {"java/lang/String", "concat", "(Ljava/lang/String;)Ljava/lang/String;", &joined},
    {"java/lang/Integer", "valueOf", "(I)L", &boxed},
    {"java/lang/Long", "valueOf", "(J)L", &boxed},
    {"java/lang/Short", "valueOf", "(S)L", &boxed},
    {"java/lang/Character", "valueOf", "(C)L", &boxed},
    {"java/lang/Float", "valueOf", "(F)L", &made},
    {"java/lang/Double", "valueOf", "(D)L", &made},
    /* Only the JDK's own code can call the rest. */
    {CONCAT_HELPER, "newArray", "(", &made},
    {"java/lang/StringLatin1", "inflate", "([BI[CII)", &copy_into},
    {"java/lang/StringLatin1", "inflate", "([BI[BII)", &copy_into},
    {"java/lang/StringUTF16", "compress", "([CI[BII)", &copy_into},
    {"java/lang/StringUTF16", "compress", "([BI[BII)", &copy_into},
    {"java/lang/StringUTF16", "getChars", "([BII[CI)", &copy_chars},
    {"java/lang/StringUTF16", "toBytes", "([CII)[", &cloned},
    {"java/lang/StringCoding", "implEncodeISOArray", "([BI[BII)", &copy_into},
    {"java/lang/StringCoding", "implEncodeAsciiArray", "([CI[BII)", &copy_into},
    {"jdk/internal/misc/Unsafe", "copyMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJ)",
     &copy_bytes},
    {"jdk/internal/misc/Unsafe", "copySwapMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJJ)",
     &swap_bytes},
};

static bool returns_object(const struct cf_reference *callee)
{
    return strstr(callee->descriptor, ")L") || strstr(callee->descriptor, ")[");
}

/* A virtual call of an object's clone() may reach an override, which has meters of its own. */
static const struct meter *meter_of_call(const struct cf_reference *callee, uint8_t opcode)
{
    if (strcmp(callee->name, "clone") == 0 &&
        (callee->class_name[0] == '[' ||
         (opcode == OP_INVOKESPECIAL && strcmp(callee->class_name, "java/lang/Object") == 0)))
        return &cloned;
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
        if (strcmp(callee->name, operations[i].name) == 0 &&
            strcmp(callee->class_name, operations[i].owner) == 0 &&
            starts_with(callee->descriptor, operations[i].descriptor))
            return operations[i].meter;
    }
    return NULL;
}

/* A lambda that captures nothing is made once. */
static const struct meter *meter_of_site(const struct cf_class *cls, uint32_t index,
                                         const struct cf_reference *site)
{
    struct cf_bootstrap bootstrap;
    struct cf_reference factory;
    if (!cf_bootstrap_at(cls, cls->constants[index].first, &bootstrap) ||
        !cf_reference_at(cls, cls->constants[bootstrap.method_handle].second, &factory) ||
        !factory.class_name)
        return NULL;
    if (strcmp(factory.class_name, "java/lang/invoke/StringConcatFactory") == 0)
        return &joined;
    return strcmp(factory.class_name, "java/lang/invoke/LambdaMetafactory") == 0 &&
                   !starts_with(site->descriptor, "()")
               ? &made
               : NULL;
}

static const struct meter *meter_of(const struct cf_class *cls, const uint8_t *at)
{
    if (*at == OP_NEWARRAY || *at == OP_ANEWARRAY)
        return &made;
    if (*at == OP_MULTIANEWARRAY)
        return &made_nested;
    struct cf_reference callee;
    if (*at < OP_INVOKEVIRTUAL || *at > OP_INVOKEDYNAMIC ||
        !cf_reference_at(cls, cf_u2(at + 1), &callee))
        return NULL;
    const struct meter *meter = callee.class_name ? meter_of_call(&callee, *at)
                                                  : meter_of_site(cls, cf_u2(at + 1), &callee);
    return meter && (meter->is_before || returns_object(&callee)) ? meter : NULL;
}

/* An object cannot be passed before its constructor has run, so its class is. */
static struct meter meter_of_new(const struct cf_class *cls, const uint8_t *at)
{
    if (cls->major_version >= JAVA_5)
        return (struct meter){PROBE_NEW, false, 3, {OP_LDC_W, at[1], at[2]}};
    return (struct meter){PROBE_NEW_ELEMENT, false, 4, {OP_ICONST_0, OP_ANEWARRAY, at[1], at[2]}};
}

/* The meter at its call has counted all that it does. */
static bool is_metered_whole(const struct cf_class *cls, const struct cf_member *method)
{
    return strcmp(cls->name, CONCAT_HELPER) == 0 ||
           (strcmp(cls->name, "java/util/Arrays") == 0 && starts_with(method->name, "copyOf"));
}

void meters_find(const struct cf_class *cls, const struct cf_member *method, struct meters *meters)
{
    const struct cf_code *code = &method->code;
    /* No instruction that has a meter is shorter than two bytes. */
    *meters = (struct meters){malloc((code->length / 2 + 1) * sizeof *meters->items)};
    if (!meters->items || is_metered_whole(cls, method))
        return;
    for (uint32_t offset = 0; offset < code->length;
         offset += cf_instruction_length(code->bytes, code->length, offset)) {
        const uint8_t *at = code->bytes + offset;
        const struct meter *meter = meter_of(cls, at);
        if (!meter && *at != OP_NEW)
            continue;
        meters->items[meters->count] = meter ? *meter : meter_of_new(cls, at);
        meters->items[meters->count++].offset = offset;
    }
}
