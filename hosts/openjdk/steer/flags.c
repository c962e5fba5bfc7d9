#include "hosts/openjdk/steer/flags.h"

#include "hosts/openjdk/base/vm_tables.h"

#include <string.h>

enum held_flag {
    DELAY,
    CALL_LOG,
    LOOP_LOG,
    C2_CALLS,
    C2_LEAST_CALLS,
    C2_COUNTS,
    C2_LOOPS,
    MATURITY,
    C1_LEAST_CALLS,
    HELD_FLAGS
};

static struct {
    const char *name;
    intptr_t held;
    intptr_t own;
    intptr_t *value;
} flags[HELD_FLAGS] = {
    /* HotSpot then takes C2 to be overloaded, and compiles at tier 2 where it would at tier 3. */
    [DELAY] = {"Tier3DelayOn", -1},
    [CALL_LOG] = {"Tier2InvokeNotifyFreqLog", 23},
    [LOOP_LOG] = {"Tier2BackedgeNotifyFreqLog", 23},
    /* These are 20 times HotSpot's own. The next is a twentieth, since it is a part of them. */
    [C2_CALLS] = {"Tier4InvocationThreshold", 100000},
    [C2_LEAST_CALLS] = {"Tier4MinInvocationThreshold", 12000},
    [C2_COUNTS] = {"Tier4CompileThreshold", 300000},
    [C2_LOOPS] = {"Tier4BackEdgeThreshold", 800000},
    [MATURITY] = {"ProfileMaturityPercentage", 1},
    /* A loop that is compiled while it runs cannot be held: it goes straight to tier 3. So a method
     * with loops gets its tier 2 code at its second call, and not at its hundredth. */
    [C1_LEAST_CALLS] = {"Tier3MinInvocationThreshold", 2},
};

/* Any value that the user gives one of these is a choice of tiers. */
static const char *const choosing[] = {
    "CompilationMode",          "CompileThreshold",      "CompileThresholdScaling", "Tier3DelayOff",
    "Tier3InvocationThreshold", "Tier3CompileThreshold", "Tier3BackEdgeThreshold"};

/* A JVM that lacks one of these is as if it had the value. */
static const struct {
    const char *name;
    bool value;
} needed[] = {
    {"UseCompiler", true},           {"UseInterpreter", true},
    {"TieredCompilation", true},     {"BackgroundCompilation", true},
    {"UseOnStackReplacement", true}, {"NeverActAsServerClassMachine", false},
    {"UseJVMCICompiler", false},     {"AllowRedefinitionToAddDeleteMethods", false},
};

static bool has_text(const char *name, const char *part)
{
    const struct flag flag = tables_flag(name);
    const char *text = flag.value && flag.type >= FLAG_TEXT ? *(const char **)flag.value : NULL;
    return text && strcasestr(text, part);
}

const char *flags_in_the_way(void)
{
    for (size_t i = 0; i < sizeof needed / sizeof *needed; i++) {
        const struct flag flag = tables_flag(needed[i].name);
        if (flag.value && flag.type == FLAG_BOOL && *(bool *)flag.value != needed[i].value)
            return needed[i].name;
    }
    const intptr_t *last = tables_number("TieredStopAtLevel");
    if (last && *last != TIER_OPTIMISED)
        return "TieredStopAtLevel";
    if (has_text("CompileCommand", "CompileThresholdScaling"))
        return "CompileCommand";
    /* Held methods would leave no profiles in the cache that is being trained. */
    if (has_text("AOTMode", "record"))
        return "AOTMode";
    for (size_t i = 0; i < sizeof choosing / sizeof *choosing; i++) {
        if (tables_flag(choosing[i]).is_given)
            return choosing[i];
    }
    for (enum held_flag i = 0; i < HELD_FLAGS; i++) {
        flags[i].value = tables_number(flags[i].name);
        if (tables_flag(flags[i].name).is_given)
            return flags[i].name;
    }
    return NULL;
}

void flags_hold(void)
{
    for (enum held_flag i = 0; i < HELD_FLAGS; i++) {
        flags[i].own = *flags[i].value;
        *flags[i].value = flags[i].held;
    }
}

void flags_restore(void)
{
    for (enum held_flag i = 0; i < HELD_FLAGS; i++)
        *flags[i].value = flags[i].own;
}

uint32_t flags_notification(enum counter counter)
{
    return UINT32_C(1) << flags[counter == CALLS ? CALL_LOG : LOOP_LOG].held;
}

bool flags_is_profiled(const uint32_t counts[COUNTERS])
{
    const intptr_t calls = counts[CALLS];
    const intptr_t loops = counts[LOOPS];
    return calls >= flags[C2_CALLS].own || loops >= flags[C2_LOOPS].own ||
           (calls >= flags[C2_LEAST_CALLS].own && calls + loops >= flags[C2_COUNTS].own);
}
