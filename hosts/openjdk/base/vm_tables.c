#include "hosts/openjdk/base/vm_tables.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

/* JVMFlag::_flags says who last set a flag, and whether the command line ever did. */
enum {
    ORIGIN_MASK = 15,
    ORIGIN_DEFAULT = 0,
    ORIGIN_ERGONOMIC = 5,
    WAS_ON_COMMAND_LINE = 1 << 17
};

static void *jvm;
static char missing[128];

static struct {
    char *first;
    size_t stride, owner, name, type, is_static, offset, address;
} fields;

static struct {
    char *first;
    size_t stride, name, size;
} types;

static struct {
    char *first;
    size_t count, stride, name, value, type, origin;
} flags;

static uintptr_t miss(const char *owner, const char *name)
{
    if (!*missing)
        snprintf(missing, sizeof missing, "%s%s%s", owner, *owner && *name ? "::" : "", name);
    return 0;
}

static uintptr_t exported(const char *name)
{
    const uintptr_t *value = jvm ? dlsym(jvm, name) : NULL;
    return value ? *value : miss("", name);
}

static void open_flags(void)
{
    const uintptr_t first = tables_field("JVMFlag", "flags", ",JVMFlag*,");
    const uintptr_t count = tables_field("JVMFlag", "numFlags", ",size_t,");
    flags.stride = tables_size("JVMFlag");
    flags.name = tables_field("JVMFlag", "_name", ",const char*,");
    flags.value = tables_field("JVMFlag", "_addr", ",,");
    flags.type = tables_field("JVMFlag", "_type", ",int,");
    flags.origin = tables_field("JVMFlag", "_flags", ",JVMFlag::Flags,");
    if (*missing || !first || !count)
        return;
    flags.first = *(char **)first;
    flags.count = *(size_t *)count;
}

void tables_open(const void *in_jvm)
{
    Dl_info library;
    jvm = dladdr(in_jvm, &library) ? dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    fields.first = (char *)exported("gHotSpotVMStructs");
    fields.stride = exported("gHotSpotVMStructEntryArrayStride");
    fields.owner = exported("gHotSpotVMStructEntryTypeNameOffset");
    fields.name = exported("gHotSpotVMStructEntryFieldNameOffset");
    fields.type = exported("gHotSpotVMStructEntryTypeStringOffset");
    fields.is_static = exported("gHotSpotVMStructEntryIsStaticOffset");
    fields.offset = exported("gHotSpotVMStructEntryOffsetOffset");
    fields.address = exported("gHotSpotVMStructEntryAddressOffset");
    types.first = (char *)exported("gHotSpotVMTypes");
    types.stride = exported("gHotSpotVMTypeEntryArrayStride");
    types.name = exported("gHotSpotVMTypeEntryTypeNameOffset");
    types.size = exported("gHotSpotVMTypeEntrySizeOffset");
    open_flags();
}

const char *tables_missing(void)
{
    return *missing ? missing : NULL;
}

void tables_reject(const char *owner, const char *name)
{
    miss(owner, name);
}

static bool is_named(char *entry, size_t at, const char *name)
{
    const char *own = FIELD(const char *, entry, at);
    return own && strcmp(own, name) == 0;
}

uintptr_t tables_field(const char *owner, const char *name, const char *allowed)
{
    for (char *entry = fields.first; !*missing && FIELD(const char *, entry, fields.owner);
         entry += fields.stride) {
        if (!is_named(entry, fields.name, name) || !is_named(entry, fields.owner, owner))
            continue;
        const char *type = FIELD(const char *, entry, fields.type);
        char listed[128];
        snprintf(listed, sizeof listed, ",%s,", type ? type : "");
        if (strstr(allowed, listed))
            return FIELD(uintptr_t, entry,
                         FIELD(int32_t, entry, fields.is_static) ? fields.address : fields.offset);
    }
    return miss(owner, name);
}

size_t tables_size(const char *type)
{
    for (char *entry = types.first; !*missing && FIELD(const char *, entry, types.name);
         entry += types.stride) {
        if (is_named(entry, types.name, type))
            return FIELD(uint64_t, entry, types.size);
    }
    return miss(type, "");
}

struct flag tables_flag(const char *name)
{
    for (size_t i = 0; i < flags.count; i++) {
        char *entry = flags.first + i * flags.stride;
        if (!is_named(entry, flags.name, name))
            continue;
        const int32_t bits = FIELD(int32_t, entry, flags.origin);
        const int32_t origin = bits & ORIGIN_MASK;
        return (struct flag){FIELD(void *, entry, flags.value), FIELD(int32_t, entry, flags.type),
                             bits & WAS_ON_COMMAND_LINE ||
                                 (origin != ORIGIN_DEFAULT && origin != ORIGIN_ERGONOMIC)};
    }
    return (struct flag){0};
}

bool tables_turn_off(const char *name)
{
    const struct flag flag = tables_flag(name);
    bool *value = flag.type == FLAG_BOOL ? flag.value : NULL;
    if (value && !flag.is_given)
        *value = false;
    return value && !*value;
}

intptr_t *tables_number(const char *name)
{
    const struct flag flag = tables_flag(name);
    return flag.value && flag.type == FLAG_INTX ? flag.value : (intptr_t *)miss("", name);
}
