/* jdk.internal.misc.Unsafe. A static field's base is its class's mirror, and its offset is the
 * distance from there. */
#include "hosts/emvm/classes/load.h"
#include "hosts/emvm/jdk/natives/natives.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SELF UNUSED struct object *unsafe
#define PLACE SELF, uintptr_t base, uintptr_t offset
#define ADDRESS ((void *)(base + offset))

/* A mapped file that has been cut short gives SIGBUS. Its handler, in main/signals.c, goes on at
 * thread->past_access or thread->past_copy. */
static int64_t throw_fault(struct thread *thread)
{
    thread->past_access = 0;
    thread->past_copy = NULL;
    throw_new(thread, "java/lang/InternalError", "a fault occurred in an unsafe memory access");
    return 0;
}

/* clang-format off */
#define COPY(statement) \
    sigjmp_buf place; \
    if (sigsetjmp(place, false)) \
        return throw_fault(thread); \
    thread->past_copy = &place; \
    statement; \
    thread->past_copy = NULL; \
    return 0

/* One instruction, on a place and up to two arguments. sigsetjmp would double its time. */
#define ACCESS(name, type, instruction, result) \
    NATIVE(int64_t, name, PLACE, int64_t first, int64_t second) \
    { \
        type a = (type)first; \
        __asm__ volatile("lea 1f(%%rip), %%r11; mov %%r11, %[past];" instruction "; movq $0, %[past]; 1:" \
                         : [a] "+&a"(a), [at] "+m"(*(type *)ADDRESS), [past] "+m"(thread->past_access) \
                         : [b] "r"((type)second) : "r11", "memory"); \
        return thread->past_access ? throw_fault(thread) : (result); \
    }

#define ACCESSORS(name, type) \
    ACCESS(get_##name, type, "mov %[at], %[a]", a) \
    ACCESS(put_##name, type, "mov %[a], %[at]", 0) \
    ACCESS(put_volatile_##name, type, "xchg %[a], %[at]", 0)

#define SWAPS(name, type) \
    ACCESS(exchange_##name, type, "lock cmpxchg %[b], %[at]", a) \
    ACCESS(swap_##name, type, "lock cmpxchg %[b], %[at]", a == (type)first)

ACCESSORS(byte, int8_t)
ACCESSORS(char, uint16_t)
ACCESSORS(short, int16_t)
ACCESSORS(int, int32_t)
ACCESSORS(long, int64_t)
SWAPS(int, int32_t)
SWAPS(long, int64_t)

/* On x86-64 every load is ordered as a volatile one must be. */
#define BIND_ACCESSORS(Type, name) \
    BIND("get" Type "(Ljava/lang/Object;J", get_##name), \
    BIND("put" Type "(Ljava/lang/Object;J", put_##name), \
    BIND("get" Type "Volatile", get_##name), \
    BIND("put" Type "Volatile", put_volatile_##name)
#define BIND_SWAPS(Type, name) \
    BIND("compareAndExchange" Type, exchange_##name), BIND("compareAndSet" Type, swap_##name)
/* clang-format on */

NATIVE(void, fence)
{
    atomic_thread_fence(memory_order_seq_cst);
}

NATIVE(uintptr_t, offset_by_name, SELF, struct object *mirror, struct object *name)
{
    char *text = string_text(name);
    const struct field *field = class_find_field(class_of(mirror), text, NULL, INSTANCE_FIELD);
    if (!field)
        throw_new(thread, "java/lang/InternalError", "%s", text);
    free(text);
    return field ? field->offset : 0;
}

NATIVE(uintptr_t, offset_by_field, SELF, struct object *object)
{
    const struct field *field = reflected_field(object);
    if (!field->address != (*method->name == 'o'))
        throw_wrapped(thread, "java/lang/IllegalArgumentException", NULL);
    return field_offset(field);
}

NATIVE(struct object *, base_by_field, SELF, struct object *object)
{
    return reflected_field(object)->class->mirror;
}

NATIVE(struct object *, allocate_instance, SELF, struct object *mirror)
{
    return check_not_null(thread, mirror) ? instantiate(thread, class_of(mirror)) : NULL;
}

NATIVE(int32_t, load_average, SELF, struct object *loads, int32_t count)
{
    return getloadavg(ELEMENTS(loads, double), count);
}

NATIVE(int32_t, array_base)
{
    return FIRST_ELEMENT;
}

NATIVE(int32_t, array_scale, SELF, struct object *mirror)
{
    return 1 << class_of(mirror)->element_shift;
}

NATIVE(int32_t, needs_initializing, SELF, struct object *mirror)
{
    return class_of(mirror)->state != CLASS_READY;
}

NATIVE(void, initialize, SELF, struct object *mirror)
{
    class_initialize(thread, class_of(mirror));
}

NATIVE(void, throw_exception, SELF, struct object *exception)
{
    if (check_not_null(thread, exception))
        thread->exception = exception;
}

NATIVE(void *, allocate_memory, SELF, size_t size)
{
    return malloc(size);
}

NATIVE(void *, reallocate_memory, SELF, void *block, size_t size)
{
    return realloc(block, size);
}

NATIVE(void, free_memory, SELF, void *block)
{
    free(block);
}

NATIVE(int64_t, set_memory, PLACE, size_t size, int32_t byte)
{
    COPY(memset(ADDRESS, byte, size));
}

NATIVE(int64_t, copy_memory, PLACE, uintptr_t to_base, uintptr_t to_offset, size_t size)
{
    void *const to = (void *)(to_base + to_offset);
    COPY((offset | to_offset | size) & 1 ? (void)memmove(to, ADDRESS, size)
                                         : copy_elements(to, ADDRESS, size));
}

static void swap_bytes(uint8_t *to, size_t size, size_t width)
{
    for (size_t i = 0; i < size; i++) {
        const size_t mirrored = i ^ (width - 1);
        if (i < mirrored) {
            const uint8_t byte = to[i];
            to[i] = to[mirrored];
            to[mirrored] = byte;
        }
    }
}

NATIVE(int64_t, copy_swapped, PLACE, uintptr_t to_base, uintptr_t to_offset, size_t size,
       size_t width)
{
    COPY(swap_bytes(memmove((void *)(to_base + to_offset), ADDRESS, size), size, width));
}

NATIVE(void, set_constants)
{
    *(int32_t *)boot_field(method->class, "ADDRESS_SIZE0")->address = sizeof(void *);
    *(int32_t *)boot_field(method->class, "PAGE_SIZE")->address = getpagesize();
    *(bool *)boot_field(method->class, "UNALIGNED_ACCESS")->address = true;
}

const struct native unsafe_natives[] = {
    IN("jdk/internal/misc/Unsafe"),
    IGNORE("registerNatives"),
    BIND_ACCESSORS("Boolean", byte),
    BIND_ACCESSORS("Byte", byte),
    BIND_ACCESSORS("Char", char),
    BIND_ACCESSORS("Short", short),
    BIND_ACCESSORS("Int", int),
    BIND_ACCESSORS("Float", int),
    BIND_ACCESSORS("Long", long),
    BIND_ACCESSORS("Double", long),
    BIND_ACCESSORS("Reference", long),
    BIND_SWAPS("Int", int),
    BIND_SWAPS("Long", long),
    BIND_SWAPS("Reference", long),
    BIND("getLongUnaligned(Ljava/lang/Object;J)", get_long),
    BIND("getIntUnaligned(Ljava/lang/Object;J)", get_int),
    BIND("fullFence", fence),
    IGNORE("loadFence"),
    IGNORE("storeFence"),
    BIND("objectFieldOffset0", offset_by_field),
    BIND("objectFieldOffset1", offset_by_name),
    BIND("staticFieldOffset0", offset_by_field),
    BIND("staticFieldBase0", base_by_field),
    BIND("allocateInstance", allocate_instance),
    BIND("getLoadAverage0", load_average),
    BIND("reallocateMemory0", reallocate_memory),
    BIND("arrayBaseOffset0", array_base),
    BIND("arrayIndexScale0", array_scale),
    BIND("shouldBeInitialized0", needs_initializing),
    BIND("ensureClassInitialized0", initialize),
    BIND("throwException", throw_exception),
    BIND("allocateMemory0", allocate_memory),
    BIND("freeMemory0", free_memory),
    BIND("setMemory0", set_memory),
    BIND("copyMemory0", copy_memory),
    BIND("copySwapMemory0", copy_swapped),
    IN("jdk/internal/misc/ScopedMemoryAccess"),
    IGNORE("registerNatives"),
    IN("jdk/internal/misc/UnsafeConstants"),
    BIND("<clinit>", set_constants),
    {0},
};
