#include "hosts/emvm/heap.h"

#include "hosts/emvm/collector.h"
#include "hosts/emvm/memory.h"
#include "hosts/emvm/throw.h"

#include <inttypes.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum {
    /* Every collection marks the class library's objects, so it must not come too often. */
    LEAST_BETWEEN_COLLECTIONS = 32 << 20,
    MOST_BETWEEN_COLLECTIONS = 384 << 20,
    LARGEST_RESERVE = 2 << 20,
    /* The collector widens a smaller table of weak pointers without a collection. */
    FIRST_LINKS = 4096,
    MOST_LINKS = 1 << 18,
    HEAP_PER_LINK = 1024,
    SWEPT_AT_ONCE = 4096,
    CACHE_LINE = 64,
    /* The share of the machine's memory that the heap may take by default, as in HotSpot. */
    DEFAULT_SHARE = 4
};

/* Of the program's time, for collections. */
static const double TOLERATED_SHARE = 0.03;
/* As measured in a virtual machine. */
static const double SECONDS_PER_FRESH_BYTE = 1e-9;

/* The collector's own kinds keep a spare byte at the end of each object. */
static int exact_kind;
static size_t limit;
static _Atomic uint64_t epoch; /* odd during a collection */
static _Atomic size_t growth;  /* the heap's last, until advise_growth has seen it */
static sem_t collection_ended;
static _Atomic(void *) reserve;
static _Thread_local bool has_collected;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Every collection marks all that lives, however little has died, so more room between them saves
 * time. But fresh memory costs time too. The room grows by half, which spares a third of the
 * collections, once that would have paid. The collector's lock guards this. */
static void pace_collections(GC_EventType event)
{
    static double started, collecting, grew_at;
    if (event == GC_EVENT_START)
        started = now();
    if (grew_at == 0)
        grew_at = started;
    if (event != GC_EVENT_END)
        return;
    const double ended = now();
    const size_t room = GC_get_min_bytes_allocd();
    const size_t more = room / 2;
    collecting += ended - started;
    if (collecting / 3 < (double)more * SECONDS_PER_FRESH_BYTE)
        return;
    if (collecting > (ended - grew_at) * TOLERATED_SHARE && room + more <= limit / 8 &&
        room + more <= MOST_BETWEEN_COLLECTIONS)
        GC_set_min_bytes_allocd(room + more);
    collecting = 0;
    grew_at = ended;
}

static void on_collection_event(GC_EventType event)
{
    if (event == GC_EVENT_START || event == GC_EVENT_END)
        epoch = (epoch | 1) + (event == GC_EVENT_END);
    pace_collections(event);
    has_collected = true;
    int pending = 0;
    if (event == GC_EVENT_RECLAIM_END && sem_getvalue(&collection_ended, &pending) == 0 && !pending)
        sem_post(&collection_ended);
}

static void on_resize(GC_word size)
{
    static size_t before;
    growth = size - before;
    before = size;
}

/* Huge pages spare the program and the collector many faults and misses. The collector does not say
 * where its heap has grown, but it grows for a block that it then puts at the new part's start. */
static void advise_growth(void *block)
{
    const size_t size = block && growth ? atomic_exchange(&growth, 0) : 0;
    if (size)
        madvise((void *)((uintptr_t)block & -(uintptr_t)getpagesize()), size, MADV_HUGEPAGE);
}

/* A stale pointer on the stack can keep what filled the heap until the code that catches the error
 * has run over it. That code runs on this block, which is freed when the heap is full. */
static void take_reserve_if_room(void)
{
    const size_t size = limit / 32 < LARGEST_RESERVE ? limit / 32 : LARGEST_RESERVE;
    if (!reserve && GC_get_heap_size() - GC_get_free_bytes() < limit - 4 * size)
        GC_free(atomic_exchange(&reserve, GC_malloc_atomic_uncollectable(size)));
}

void heap_start(size_t requested_limit)
{
    const size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    limit = requested_limit ? requested_limit : memory / DEFAULT_SHARE;
    sem_init(&collection_ended, 0, 0);
    GC_set_no_dls(1);
    GC_set_all_interior_pointers(1);
    GC_set_finalize_on_demand(1);
    GC_set_java_finalization(1);
    struct GC_stack_base stack;
    GC_get_stack_base(&stack);
    GC_set_stackbottom(NULL, &stack);
    GC_INIT();
    GC_add_roots(&vm, &vm + 1);
    GC_allow_register_threads();
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_set_on_collection_event(on_collection_event);
    GC_set_max_heap_size(limit);
    GC_set_max_retries(1);
    /* Every collection marks all that lives, so let twice as much be allocated before the next. */
    GC_set_free_space_divisor(1);
    GC_set_min_bytes_allocd(LEAST_BETWEEN_COLLECTIONS);
    GC_set_on_heap_resize(on_resize);
    const size_t first =
        limit / 2 < LEAST_BETWEEN_COLLECTIONS ? limit / 2 : LEAST_BETWEEN_COLLECTIONS;
    GC_expand_hp(first);
    void *probe = GC_malloc_atomic_ignore_off_page(first / 2);
    advise_growth(probe);
    GC_free(probe);
    exact_kind = (int)GC_new_kind(GC_new_free_list(), GC_DS_LENGTH, 1, 1);
    take_reserve_if_room();
}

size_t heap_limit(void)
{
    return limit;
}

/* The collector sweeps a page for each list, mostly in order of address, so this fetches the next.
 */
static void refill(void **list, size_t size)
{
    GC_generic_malloc_many(size, exact_kind, list);
    const uintptr_t next = ((uintptr_t)*list | (SWEPT_AT_ONCE - 1)) + 1;
    for (uintptr_t at = next; at < next + SWEPT_AT_ONCE; at += CACHE_LINE)
        __builtin_prefetch((const void *)at, 1);
}

static void *take_block(struct thread *thread, const struct class *class, size_t size)
{
    if (size <= LARGEST_SMALL_OBJECT) {
        void **list = &thread->free_lists[size / GRANULE];
        if (!*list)
            refill(list, size);
        void **block = *list;
        if (block)
            *list = *block;
        return block;
    }
    if (!class->element || class->element->type == 'L')
        return GC_malloc(size);
    void *block = GC_malloc_atomic(size);
    return block ? memset(block, 0, size) : NULL;
}

struct object *heap_allocate_slow(struct thread *thread, struct class *class, size_t size)
{
    struct object *object = take_block(thread, class, size);
    if (!object) {
        references_soften();
        heap_clear_dead_stack(thread);
        GC_gcollect();
        object = take_block(thread, class, size);
        heap_clear_dead_stack(thread);
    }
    advise_growth(object);
    if (object) {
        object->class = class;
        return object;
    }
    GC_free(atomic_exchange(&reserve, NULL));
    throw_out_of_memory(thread);
    return NULL;
}

struct object *new_object(struct thread *thread, struct class *class)
{
    return heap_allocate(thread, class, class->instance_size);
}

static bool check_length(struct thread *thread, int32_t length)
{
    if (length < 0)
        throw_new(thread, "java/lang/NegativeArraySizeException", "%" PRId32, length);
    return length >= 0;
}

struct object *new_array(struct thread *thread, struct class *class, int32_t length)
{
    if (!check_length(thread, length))
        return NULL;
    const size_t size = round_up(FIRST_ELEMENT + ((size_t)length << class->element_shift), GRANULE);
    struct object *array = heap_allocate(thread, class, size);
    if (array)
        array->length = length;
    return array;
}

struct object *new_bytes(struct thread *thread, const void *bytes, size_t size)
{
    struct object *array = new_array(thread, class_array_of(class_primitive('B')), (int32_t)size);
    if (array)
        memcpy(ELEMENTS(array, char), bytes, size);
    return array;
}

struct object *new_multi_array(struct thread *thread, struct class *class, uint32_t dimensions,
                               const value *lengths)
{
    for (uint32_t i = 0; i < dimensions; i++) {
        if (!check_length(thread, lengths[i].i))
            return NULL;
    }
    struct object *array = new_array(thread, class, lengths[0].i);
    for (int32_t i = 0; array && dimensions > 1 && i < array->length; i++) {
        struct object *row = new_multi_array(thread, class->element, dimensions - 1, lengths + 1);
        if (!row)
            return NULL;
        ELEMENTS(array, struct object *)[i] = row;
    }
    return array;
}

/* The collector reads its limit under its lock, and does not take that to set it. */
static void *set_limit(void *bytes)
{
    GC_set_max_heap_size((size_t)bytes);
    return NULL;
}

static void *allocate_past_limit(void *(*allocator)(size_t), size_t size)
{
    static pthread_mutex_t lifted = PTHREAD_MUTEX_INITIALIZER;
    void *block = allocator(size);
    if (block)
        return block;
    pthread_mutex_lock(&lifted);
    GC_call_with_alloc_lock(set_limit, NULL);
    block = allocator(size);
    GC_call_with_alloc_lock(set_limit, (void *)limit);
    pthread_mutex_unlock(&lifted);
    return or_die(block);
}

void *heap_allocate_internal(size_t size)
{
    return allocate_past_limit(GC_malloc, size);
}

void *heap_allocate_root(size_t size)
{
    return allocate_past_limit(GC_malloc_uncollectable, size);
}

/* When its table of weak pointers is full, the collector collects, and widens the table only if
 * that frees little. So short-lived references would force a collection every few thousand. This
 * fills the table with links that stay alive, until it has doubled. */
static void widen_weak_table(void *alive)
{
    static _Atomic size_t links = FIRST_LINKS;
    size_t count = links;
    if (count > MOST_LINKS || count > limit / HEAP_PER_LINK ||
        !atomic_compare_exchange_strong(&links, &count, 2 * count))
        return;
    void **cells = (void **)allocate(count * sizeof *cells);
    for (size_t i = 0; i < count; i++)
        GC_general_register_disappearing_link(&cells[i], alive);
    for (size_t i = 0; i < count; i++)
        GC_unregister_disappearing_link(&cells[i]);
    GC_reachable_here(alive);
    free((void *)cells);
}

void weak_set(weak_pointer *weak, void *target)
{
    *weak = GC_HIDE_POINTER(target);
    if (!target)
        return;
    has_collected = false;
    GC_general_register_disappearing_link((void **)weak, target);
    if (has_collected)
        widen_weak_table(target);
}

static void *reveal(void *weak)
{
    const weak_pointer hidden = __atomic_load_n((weak_pointer *)weak, __ATOMIC_RELAXED);
    return hidden ? GC_REVEAL_POINTER(hidden) : NULL;
}

void *weak_get(const weak_pointer *weak)
{
    const uint64_t before = epoch;
    void *volatile const target = reveal((void *)(uintptr_t)weak);
    atomic_thread_fence(memory_order_acquire);
    if (before % 2 == 0 && epoch == before)
        return target;
    /* The collector clears links after it has let the threads go on, but under its lock. */
    return GC_call_with_alloc_lock(reveal, (void *)(uintptr_t)weak);
}

void weak_clear(weak_pointer *weak)
{
    GC_unregister_disappearing_link((void **)weak);
    *weak = GC_HIDE_POINTER(NULL);
}

void heap_collect(void)
{
    GC_gcollect();
    GC_invoke_finalizers();
}

void heap_await_collection(void)
{
    while (sem_wait(&collection_ended) != 0)
        continue;
    take_reserve_if_room();
    GC_invoke_finalizers();
}
