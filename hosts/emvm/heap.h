/* Allocation, from the Boehm collector. It scans C stacks and registers, so C and compiled code
 * hold objects in plain variables. It does not scan memory from malloc or loader_allocate. */
#ifndef EMVM_HEAP_H
#define EMVM_HEAP_H

#include "hosts/emvm/class.h"
#include "hosts/emvm/thread.h"

/* `limit` is in bytes, and 0 for the default. The caller becomes known to the collector. */
void heap_start(size_t limit);
size_t heap_limit(void);

/* Refills the free list for this size, or allocates a large object. */
struct object *heap_allocate_slow(struct thread *thread, struct class *class, size_t size);

/* `size` is a multiple of GRANULE. A free block is zero but for its first word, the link. */
static inline struct object *heap_allocate(struct thread *thread, struct class *class, size_t size)
{
    void **block = size <= LARGEST_SMALL_OBJECT ? thread->free_lists[size / GRANULE] : NULL;
    if (!block)
        return heap_allocate_slow(thread, class, size);
    thread->free_lists[size / GRANULE] = *block;
    *block = class;
    return (struct object *)block;
}

/* The class has been initialised, and is not abstract. */
struct object *new_object(struct thread *thread, struct class *class);

/* `class` is that of the array. Both throw NegativeArraySizeException. */
struct object *new_array(struct thread *thread, struct class *class, int32_t length);
struct object *new_multi_array(struct thread *thread, struct class *class, uint32_t dimensions,
                               const value *lengths);

/* Drops the end of a new array, which may be NULL. */
static inline struct object *shorten(struct object *array, int32_t length)
{
    if (array)
        array->length = length;
    return array;
}

/* A byte[] with a copy of the bytes. */
struct object *new_bytes(struct thread *thread, const void *bytes, size_t size);

/* Zeroed, scanned and collected memory for the VM's own use. It may go past the heap's limit. */
void *heap_allocate_internal(size_t size);

/* Likewise, but it stays until GC_free. */
void *heap_allocate_root(size_t size);

/* A pointer that the collector does not follow, and sets to NULL when its target has gone. */
typedef uintptr_t weak_pointer;

/* weak_set needs one that is new, or has been cleared. */
void weak_set(weak_pointer *weak, void *target);
void *weak_get(const weak_pointer *weak);
void weak_clear(weak_pointer *weak);

static inline bool weak_refers_to(const weak_pointer *weak, const void *target)
{
    const weak_pointer hidden = __atomic_load_n(weak, __ATOMIC_RELAXED);
    return hidden == ~(uintptr_t)target || (!hidden && !target);
}

/* True if the collector cleared it, and not weak_clear. */
static inline bool weak_has_died(const weak_pointer *weak)
{
    return __atomic_load_n(weak, __ATOMIC_RELAXED) == 0;
}

/* Frames that have returned leave pointers behind, which the collector finds in the unused slots of
 * later frames. One such pointer can keep all that filled the heap. This clears the stack under
 * its caller, and has no frame of its own for one to hide in. */
__attribute__((always_inline)) static inline void heap_clear_dead_stack(const struct thread *thread)
{
    const uintptr_t floor = thread->stack_limit - thread->stack_reserve / 2;
    const size_t enough = 64 << 10; /* for the collector's frames, and a signal's */
    uintptr_t top = 0;
    __asm__("mov %%rsp, %0" : "=r"(top));
    uintptr_t start = top - enough > floor ? top - enough : floor;
    size_t size = top > start ? top - start : 0;
    __asm__ volatile("rep stosb" : "+D"(start), "+c"(size) : "a"(0) : "memory");
}

/* Collects now, and unloads the loaders that have died. */
void heap_collect(void);

/* Waits for the next collection to end, and then does likewise. */
void heap_await_collection(void);

/* Lets go of softly reachable objects. It is in natives/reference.c. */
void references_soften(void);

#endif
