/* The allocation of Java objects. */
#ifndef EMVM_HEAP_H
#define EMVM_HEAP_H

#include "hosts/emvm/base/gc.h"
#include "hosts/emvm/runtime/class.h"
#include "hosts/emvm/runtime/thread.h"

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

#endif
