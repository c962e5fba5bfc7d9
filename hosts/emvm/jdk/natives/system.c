/* Object, System and Runtime. */
#include "hosts/emvm/base/limits.h"
#include "hosts/emvm/base/options.h"
#include "hosts/emvm/jdk/natives/natives.h"
#include "hosts/emvm/runtime/heap.h"
#include "hosts/emvm/tiers/binding/binding.h"

#include <stdlib.h>

NATIVE(struct object *, get_class, struct object *object)
{
    return class_mirror(thread, object->class);
}

/* Objects never move. */
JVM(int32_t, IHashCode, struct object *object)
{
    return (int32_t)((uintptr_t)object * UINT64_C(0x9E3779B97F4A7C15) >> 33);
}

NATIVE(struct object *, object_clone, struct object *object)
{
    struct class *class = object->class;
    if (!class_is_subtype(class, vm.array_interfaces[0])) {
        char *name = dotted_name(class->name);
        throw_new(thread, "java/lang/CloneNotSupportedException", "%s", name);
        free(name);
        return NULL;
    }
    struct object *copy =
        class->element ? new_array(thread, class, object->length) : new_object(thread, class);
    const size_t size = class->element
                            ? FIRST_ELEMENT + ((size_t)object->length << class->element_shift)
                            : class->instance_size;
    if (copy) {
        copy->length = object->length;
        copy_elements(copy + 1, object + 1, size - sizeof *object);
    }
    return copy;
}

JVM(struct object *, InternString, struct object *string)
{
    return string_intern(string);
}

JVM(int64_t, CurrentTimeMillis)
{
    return clock_read(CLOCK_REALTIME) / 1000000;
}

JVM(int64_t, NanoTime)
{
    return clock_read(CLOCK_MONOTONIC);
}

JVM(int64_t, GetNanoTimeAdjustment, STATIC, int64_t seconds)
{
    return clock_read(CLOCK_REALTIME) - seconds * 1000000000;
}

JVM_PLAIN(int32_t, ActiveProcessorCount, void)
{
    return (int32_t)limits_processors();
}

JVM_PLAIN(size_t, FreeMemory, void)
{
    return GC_get_free_bytes();
}

JVM_PLAIN(size_t, TotalMemory, void)
{
    return GC_get_heap_size();
}

JVM_PLAIN(size_t, MaxMemory, void)
{
    return gc_heap_limit();
}

JVM_PLAIN(void, GC, void)
{
    gc_collect();
}

JVM_PLAIN(void, Halt, int32_t status)
{
    binding_exit(status);
}

JVM_PLAIN(int32_t, SupportsCX8, void)
{
    return true;
}

JVM_PLAIN(int32_t, IsUseContainerSupport, void)
{
    return !options.ignores_container;
}

JVM_IGNORED(BeforeHalt)
JVM_IGNORED(MaxObjectInspectionAge)
JVM_UNSUPPORTED(GetTemporaryDirectory, "attaching")
JVM_UNSUPPORTED(InitAgentProperties, "agents")

NATIVE(int64_t, nanoseconds_in_second)
{
    return 1000000000;
}

const struct native system_natives[] = {
    IN("java/lang/Object"),
    BIND("getClass", get_class),
    FORWARD("hashCode", IHashCode),
    BIND("clone", object_clone),
    IN("java/lang/String"),
    FORWARD("intern", InternString),
    IN("java/lang/StringUTF16"),
    IGNORE("isBigEndian"),
    IN("java/lang/System"),
    FORWARD("identityHashCode", IHashCode),
    FORWARD("currentTimeMillis", CurrentTimeMillis),
    FORWARD("nanoTime", NanoTime),
    /* The counters that jstat reads in HotSpot. */
    IN("jdk/internal/perf/Perf"),
    IGNORE("registerNatives"),
    FORWARD("highResCounter", NanoTime),
    BIND("highResFrequency", nanoseconds_in_second),
    IN("jdk/internal/perf/PerfCounter"),
    IGNORE("<init>"),
    IGNORE("add"),
    IGNORE("get"),
    IGNORE("set"),
    {0},
};
