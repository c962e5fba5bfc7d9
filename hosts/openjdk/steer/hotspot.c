#include "hosts/openjdk/steer/hotspot.h"

#include "hosts/openjdk/base/vm_tables.h"

enum {
    NORMAL_ENTRY = -1,
    FREE_SEGMENT = 0xFF,
    VERDICT_UNKNOWN = 0,
    VERDICT_NO_PROFILE = 1
};

/* Offsets, and the addresses of static fields. */
static struct {
    uintptr_t counters, profile, counting, profiling, verdict;
    uintptr_t heaps, heap_count, heap_list, memory, segment_map, segment_log, low, high, header;
    uintptr_t tier, entry;
    uintptr_t first_code, last_code, interpreter, stubs, stubs_size;
} at;

static void learn_counters(void)
{
    at.counters = tables_field("Method", "_method_counters", ",MethodCounters*,");
    at.profile = tables_field("Method", "_method_data", ",MethodData*,");
    at.counting = tables_field("MethodCounters", "_invocation_counter", ",InvocationCounter,");
    const uintptr_t loops =
        tables_field("MethodCounters", "_backedge_counter", ",InvocationCounter,");
    /* The tables leave out a profile's two counters and their starts, which are all that lies
     * between these two fields. */
    const uintptr_t before = tables_field("MethodData", "_arg_returned", ",intx,");
    const uintptr_t after = tables_field("MethodData", "_tenure_traps", ",uint,");
    const uintptr_t words = 2 * COUNTERS * sizeof(uint32_t);
    at.profiling = after - words;
    const uintptr_t gap = at.profiling - (before + sizeof(intptr_t));
    if (loops != at.counting + sizeof(uint32_t) || (gap != 0 && gap != sizeof(int32_t)) ||
        tables_size("InvocationCounter") != sizeof(uint32_t))
        tables_reject("MethodData", "_invocation_counter");
}

/* The tables leave this out too. Before it come the state of RTM locking, in a JVM that has that,
 * and two short numbers; after it, JVMCI's two fields in either order. */
static void learn_verdict(void)
{
    const uintptr_t before = tables_field("MethodData", "_backedge_mask", ",int,");
    const uintptr_t after = tables_field("MethodData", "_data_size", ",int,");
    at.verdict = before + (tables_flag("UseRTMLocking").value ? 3 : 2) * sizeof(int32_t);
    const uintptr_t gap = after - (at.verdict + sizeof(int32_t));
    if (gap != 0 && gap != 3 * sizeof(int32_t) && gap != 4 * sizeof(int32_t))
        tables_reject("MethodData", "_would_profile");
}

static void learn_code(uint32_t version)
{
    at.heaps = tables_field("CodeCache", "_heaps", ",GrowableArray<CodeHeap*>*,");
    at.heap_count = tables_field("GrowableArrayBase", "_len", ",int,");
    at.heap_list = tables_field("GrowableArray<int>", "_data", ",int*,");
    at.memory = tables_field("CodeHeap", "_memory", ",VirtualSpace,");
    at.segment_map = tables_field("CodeHeap", "_segmap", ",VirtualSpace,");
    at.segment_log = tables_field("CodeHeap", "_log2_segment_size", ",int,");
    at.low = tables_field("VirtualSpace", "_low", ",char*,");
    at.high = tables_field("VirtualSpace", "_high", ",char*,");
    at.header = tables_size("HeapBlock");
    at.tier = tables_field("nmethod", "_comp_level", version < 21 ? ",int," : ",CompLevel,");
    at.entry = tables_field("nmethod", "_entry_bci", ",int,");
    at.first_code = tables_field("CodeCache", "_low_bound", ",address,");
    at.last_code = tables_field("CodeCache", "_high_bound", ",address,");
    at.interpreter = tables_field("AbstractInterpreter", "_code", ",StubQueue*,");
    at.stubs = tables_field("StubQueue", "_stub_buffer", ",address,");
    at.stubs_size = tables_field("StubQueue", "_buffer_limit", ",int,");
}

void hotspot_learn_layout(uint32_t version)
{
    learn_counters();
    learn_verdict();
    learn_code(version);
}

/* Each segment of a code heap has a byte that says how far to go back towards its block's start. */
static char *find_blob(char *heap, uintptr_t address)
{
    const uintptr_t low = FIELD(uintptr_t, heap, at.memory + at.low);
    if (address < low || address >= FIELD(uintptr_t, heap, at.memory + at.high))
        return NULL;
    const volatile uint8_t *map = FIELD(uint8_t *, heap, at.segment_map + at.low);
    const int32_t log = FIELD(int32_t, heap, at.segment_log);
    uintptr_t segment = (address - low) >> log;
    for (uint8_t back = 0; (back = map[segment]) != 0; segment -= back) {
        if (back == FREE_SEGMENT || back > segment)
            return NULL;
    }
    return (char *)(low + (segment << log) + at.header);
}

struct code_facts hotspot_code_facts(const void *code)
{
    char *heaps = *(char **)at.heaps;
    char **list = FIELD(char **, heaps, at.heap_list);
    for (int32_t i = 0; i < FIELD(int32_t, heaps, at.heap_count); i++) {
        char *blob = find_blob(list[i], (uintptr_t)code);
        if (blob)
            return (struct code_facts){(enum tier)FIELD(uint8_t, blob, at.tier),
                                       FIELD(int32_t, blob, at.entry) != NORMAL_ENTRY};
    }
    return (struct code_facts){0};
}

bool hotspot_is_generated(uintptr_t address)
{
    return address >= *(uintptr_t *)at.first_code && address < *(uintptr_t *)at.last_code;
}

bool hotspot_is_interpreter(uintptr_t address)
{
    char *queue = *(char **)at.interpreter;
    return address - FIELD(uintptr_t, queue, at.stubs) < FIELD(uint32_t, queue, at.stubs_size);
}

uintptr_t hotspot_method_address(jmethodID method)
{
    return FIELD(uintptr_t, method, 0);
}

struct counters hotspot_counters(jmethodID method)
{
    const uintptr_t address = hotspot_method_address(method);
    const uintptr_t counters = FIELD(uintptr_t, address, at.counters);
    const uintptr_t profile = FIELD(uintptr_t, address, at.profile);
    return (struct counters){counters ? (uint32_t *)(counters + at.counting) : NULL,
                             profile ? (uint32_t *)(profile + at.profiling) : NULL};
}

void hotspot_insist_on_profile(struct counters counters)
{
    if (!counters.profiling)
        return;
    const uintptr_t profile = (uintptr_t)counters.profiling - at.profiling;
    if (FIELD(int32_t, profile, at.verdict) == VERDICT_NO_PROFILE)
        FIELD(int32_t, profile, at.verdict) = VERDICT_UNKNOWN;
}
