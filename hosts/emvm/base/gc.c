#include "hosts/emvm/base/gc.h"

#include "hosts/emvm/base/limits.h"
#include "hosts/emvm/base/memory.h"

#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <semaphore.h>
#include <signal.h>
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
    CACHE_LINE = 64
};

/* Of the program's time, for collections. */
static const double TOLERATED_SHARE = 0.03;
/* As measured in a virtual machine. */
static const double SECONDS_PER_FRESH_BYTE = 1e-9;

/* The collector's own kinds keep a spare byte at the end of each object. */
static int exact_kind;
static size_t limit;
static _Atomic uint64_t epoch; /* odd during a collection */
static _Atomic size_t growth;  /* the heap's last, until gc_advise_growth has seen it */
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
void gc_advise_growth(void *block)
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

void gc_release_reserve(void)
{
    GC_free(atomic_exchange(&reserve, NULL));
}

/* Without these, a thread can neither stop for a collection nor survive a fault. */
static void unblock_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, GC_get_suspend_signal());
    sigaddset(&signals, GC_get_thr_restart_signal());
    sigaddset(&signals, SIGBUS);
    sigaddset(&signals, SIGSEGV);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

void gc_start(void)
{
    limit = limits_heap();
    GC_set_markers_count(limits_processors());
    unblock_signals();
    sem_init(&collection_ended, 0, 0);
    GC_set_no_dls(1);
    GC_set_all_interior_pointers(1);
    GC_set_finalize_on_demand(1);
    GC_set_java_finalization(1);
    struct GC_stack_base stack;
    GC_get_stack_base(&stack);
    GC_set_stackbottom(NULL, &stack);
    GC_INIT();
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
    gc_advise_growth(probe);
    GC_free(probe);
    exact_kind = (int)GC_new_kind(GC_new_free_list(), GC_DS_LENGTH, 1, 1);
    take_reserve_if_room();
}

size_t gc_heap_limit(void)
{
    return limit;
}

/* The collector sweeps a page for each list, mostly by address, so this fetches the next. */
void gc_refill(void **list, size_t size)
{
    GC_generic_malloc_many(size, exact_kind, list);
    const uintptr_t next = ((uintptr_t)*list | (SWEPT_AT_ONCE - 1)) + 1;
    for (uintptr_t at = next; at < next + SWEPT_AT_ONCE; at += CACHE_LINE)
        __builtin_prefetch((const void *)at, 1);
}

bool gc_register_thread(void)
{
    unblock_signals();
    struct GC_stack_base stack;
    GC_get_stack_base(&stack);
    return GC_register_my_thread(&stack) == GC_SUCCESS;
}

/* The collector reads its limit under its lock, and does not take that to set it. */
static void *set_limit(void *bytes)
{
    GC_set_max_heap_size((size_t)bytes);
    return NULL;
}

/* Each call with true is followed by one with false. */
static void lift_limit(bool is_lifted)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (is_lifted)
        pthread_mutex_lock(&lock);
    GC_call_with_alloc_lock(set_limit, is_lifted ? NULL : (void *)limit);
    if (!is_lifted)
        pthread_mutex_unlock(&lock);
}

static void *allocate_past_limit(void *(*allocator)(size_t), size_t size)
{
    void *block = allocator(size);
    if (block)
        return block;
    lift_limit(true);
    block = allocator(size);
    lift_limit(false);
    return or_die(block);
}

void *gc_allocate(size_t size)
{
    return allocate_past_limit(GC_malloc, size);
}

void *gc_allocate_root(size_t size)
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
    if (GC_general_register_disappearing_link((void **)weak, target) != GC_NO_MEMORY &&
        !has_collected)
        return;
    /* In a full heap the table could not grow, and each link would bring a collection. */
    lift_limit(true);
    if (GC_general_register_disappearing_link((void **)weak, target) == GC_NO_MEMORY)
        fatal("out of memory");
    widen_weak_table(target);
    lift_limit(false);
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

void gc_collect(void)
{
    GC_gcollect();
    GC_invoke_finalizers();
}

void gc_await_collection(void)
{
    while (sem_wait(&collection_ended) != 0)
        continue;
    take_reserve_if_room();
    GC_invoke_finalizers();
}
