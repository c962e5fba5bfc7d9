/* Object, System and Runtime, and the hooks into HotSpot that emvm has no use for. */
#include "hosts/emvm/collector.h"
#include "hosts/emvm/heap.h"
#include "hosts/emvm/natives/natives.h"
#include "hosts/emvm/signals.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

NATIVE(struct object *, get_class, struct object *object)
{
    return class_mirror(thread, object->class);
}

/* Objects never move. */
NATIVE(int32_t, identity_hash, struct object *object)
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
    if (copy)
        memcpy((char *)copy + FIRST_FIELD, (char *)object + FIRST_FIELD, size - FIRST_FIELD);
    return copy;
}

NATIVE(struct object *, intern, struct object *string)
{
    return string_intern(string);
}

NATIVE(void, set_stream, struct object *stream)
{
    const char *name = method->name[3] == 'I' ? "in" : method->name[3] == 'O' ? "out" : "err";
    *(struct object **)boot_field(method->class, name)->address = stream;
}

NATIVE(int64_t, current_time_millis)
{
    return clock_read(CLOCK_REALTIME) / 1000000;
}

NATIVE(int64_t, nano_time)
{
    return clock_read(CLOCK_MONOTONIC);
}

NATIVE(int64_t, nanoseconds_since, int64_t seconds)
{
    return clock_read(CLOCK_REALTIME) - seconds * 1000000000;
}

NATIVE(int32_t, available_processors)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

NATIVE(size_t, free_memory)
{
    return GC_get_free_bytes();
}

NATIVE(size_t, total_memory)
{
    return GC_get_heap_size();
}

NATIVE(void, halt, int32_t status)
{
    vm_exit(status);
}

NATIVE(int32_t, yes)
{
    return true;
}

NATIVE(void, refuse_library)
{
    throw_unsupported(thread, "JNI", "java/lang/System", "loadLibrary");
}

const struct native system_natives[] = {
    IN("java/lang/Object"),
    BIND("getClass", get_class),
    BIND("hashCode", identity_hash),
    BIND("clone", object_clone),
    IN("java/lang/String"),
    BIND("intern", intern),
    IN("java/lang/StringUTF16"),
    IGNORE("isBigEndian"),
    IN("java/lang/System"),
    BIND("identityHashCode", identity_hash),
    BIND("setIn0", set_stream),
    BIND("setOut0", set_stream),
    BIND("setErr0", set_stream),
    BIND("currentTimeMillis", current_time_millis),
    BIND("nanoTime", nano_time),
    IN("java/lang/Runtime"),
    BIND("availableProcessors", available_processors),
    BIND("freeMemory", free_memory),
    BIND("totalMemory", total_memory),
    BIND("maxMemory", heap_limit),
    BIND("gc", heap_collect),
    BIND("load0", refuse_library),
    BIND("loadLibrary0", refuse_library),
    IN("java/lang/Shutdown"),
    IGNORE("beforeHalt"),
    BIND("halt0", halt),
    IN("java/lang/TerminatorOverlay"),
    BIND("awaitSignal", signals_await),
    IN("java/security/AccessController"),
    IGNORE("getStackAccessControlContext"),
    IGNORE("getInheritedAccessControlContext"),
    IGNORE("getProtectionDomain"),
    IGNORE("ensureMaterializedForStackWalk"),
    IN("java/util/concurrent/atomic/AtomicLong"),
    BIND("VMSupportsCS8", yes),
    IN("jdk/internal/misc/VM"),
    IGNORE("initialize"),
    IGNORE("initializeOSEnvironment"),
    BIND("getNanoTimeAdjustment", nanoseconds_since),
    IN("jdk/internal/perf/PerfCounter"),
    IGNORE("<init>"),
    IGNORE("add"),
    IGNORE("get"),
    IGNORE("set"),
    IN("jdk/internal/misc/CDS"),
    IGNORE("isDumpingClassList0"),
    IGNORE("isDumpingArchive0"),
    IGNORE("isSharingEnabled0"),
    IGNORE("initializeFromArchive"),
    IGNORE("getRandomSeedForDumping"),
    {0},
};
