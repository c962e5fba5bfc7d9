/* The Boehm garbage collector, set up for emvm. It scans C stacks and registers, so C and compiled
 * code hold objects in plain variables. It does not scan memory from malloc or loader_allocate. */
#ifndef EMVM_GC_H
#define EMVM_GC_H

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc/gc.h>
#include <stdbool.h>
#include <stdint.h>

/* The caller becomes known to the collector. */
void gc_start(void);
size_t gc_heap_limit(void);

/* Makes the caller known to the collector. False if it was already. */
bool gc_register_thread(void);

/* Fills an empty free list with blocks of this size, if there is room. */
void gc_refill(void **list, size_t size);

/* Call the first with each block from the collector, and the second when it has none to give. */
void gc_advise_growth(void *block);
void gc_release_reserve(void);

/* Zeroed, scanned and collected memory for the VM's own use. It may go past the heap's limit. */
void *gc_allocate(size_t size);

/* Likewise, but it stays until GC_free. */
void *gc_allocate_root(size_t size);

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

/* Collects now, and unloads the loaders that have died. */
void gc_collect(void);

/* Waits for the next collection to end, and then does likewise. */
void gc_await_collection(void);

#endif
