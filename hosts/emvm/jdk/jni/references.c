/* JNI's references. A thread's local ones are a stack, in which each frame starts with a mark. */
#include "hosts/emvm/base/gc.h"
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/jdk/jni/functions.h"

#define MARK ((struct object *)GLOBAL_TAG)

enum {
    RECENT_LOCALS = 64,
    DELETED = 2 /* added to an address, it notes that an older reference has been deleted */
};

jobject wrap(struct thread *thread, struct object *object)
{
    if (!object)
        return NULL;
    if (thread->local_count == thread->local_capacity) {
        thread->local_capacity = 2 * thread->local_capacity + 62;
        struct object **larger = gc_allocate(thread->local_capacity * sizeof(void *));
        for (uint32_t i = 0; i < thread->local_count; i++)
            larger[i] = thread->locals[i];
        thread->locals = larger;
    }
    return (jobject)(thread->locals[thread->local_count++] = object);
}

uint32_t locals_open(struct thread *thread)
{
    wrap(thread, MARK);
    return thread->local_count - 1;
}

void locals_close(struct thread *thread, uint32_t count)
{
    while (thread->local_count > count)
        thread->locals[--thread->local_count] = NULL;
}

static jint push_frame(ENV)
{
    locals_open(thread);
    return JNI_OK;
}

static jobject pop_frame(ENV, jobject result)
{
    struct object *kept = unwrap(result);
    uint32_t count = thread->local_count;
    while (count > 0 && thread->locals[--count] != MARK)
        continue;
    locals_close(thread, count);
    return wrap(thread, kept);
}

static jint ensure_capacity(ENV, jint capacity)
{
    return capacity < 0 ? JNI_ERR : JNI_OK;
}

static jobject new_local(ENV, jobject reference)
{
    return wrap(thread, unwrap(reference));
}

static int compare_addresses(const void *one, const void *other)
{
    const uintptr_t a = *(const uintptr_t *)one;
    const uintptr_t b = *(const uintptr_t *)other;
    return (a > b) - (a < b);
}

/* Takes the top frame's notes of deletion out, each with its reference, which sorts before it. */
static void settle_deletions(struct thread *thread)
{
    struct object **locals = thread->locals;
    uint32_t first = thread->local_count;
    while (first > 0 && locals[first - 1] != MARK)
        first--;
    qsort(locals + first, thread->local_count - first, sizeof(void *), compare_addresses);
    uint32_t kept = first;
    for (uint32_t i = first; i < thread->local_count; i++) {
        if (!((uintptr_t)locals[i] & DELETED))
            locals[kept++] = locals[i];
        else if (kept > first && (uintptr_t)locals[kept - 1] + DELETED == (uintptr_t)locals[i])
            kept--;
    }
    locals_close(thread, kept);
    thread->locals_deleted = 0;
}

/* A search of all for each old reference would be quadratic, so those go in batches. */
static void delete_local(ENV, struct object *object)
{
    const uint32_t count = thread->local_count;
    for (uint32_t i = count; object && i > 0 && thread->locals[i - 1] != MARK; i--) {
        if (thread->locals[i - 1] == object) {
            thread->locals[i - 1] = thread->locals[count - 1];
            locals_close(thread, count - 1);
            return;
        }
        if (count - i == RECENT_LOCALS) {
            wrap(thread, (struct object *)((uintptr_t)object + DELETED));
            if (++thread->locals_deleted > count / 8)
                settle_deletions(thread);
            return;
        }
    }
}

static uintptr_t new_global(ENV, jobject reference)
{
    struct object *object = unwrap(reference);
    if (!object)
        return 0;
    struct object **cell = gc_allocate_root(sizeof(struct object *));
    *cell = object;
    return (uintptr_t)cell + GLOBAL_TAG;
}

static void delete_global(ENV, uintptr_t reference)
{
    if (reference & GLOBAL_TAG)
        GC_free((void *)(reference - GLOBAL_TAG));
}

static uintptr_t new_weak(ENV, jobject reference)
{
    struct object *object = unwrap(reference);
    if (!object)
        return 0;
    weak_pointer *cell = allocate(sizeof *cell);
    weak_set(cell, object);
    return (uintptr_t)cell + WEAK_TAG;
}

static void delete_weak(ENV, uintptr_t reference)
{
    if (reference & WEAK_TAG) {
        weak_clear((weak_pointer *)(reference - WEAK_TAG));
        free((void *)(reference - WEAK_TAG));
    }
}

static jobjectRefType kind_of(ENV, uintptr_t reference)
{
    static const jobjectRefType kinds[] = {JNILocalRefType, JNIGlobalRefType, JNIWeakGlobalRefType,
                                           JNIInvalidRefType};
    return reference ? kinds[reference & TAGS] : JNIInvalidRefType;
}

static jboolean is_same(ENV, jobject one, jobject other)
{
    return unwrap(one) == unwrap(other);
}

void jni_add_references(struct JNINativeInterface_ *table)
{
    table->PushLocalFrame = (void *)push_frame;
    table->PopLocalFrame = (void *)pop_frame;
    table->EnsureLocalCapacity = (void *)ensure_capacity;
    table->NewLocalRef = (void *)new_local;
    table->DeleteLocalRef = (void *)delete_local;
    table->NewGlobalRef = (void *)new_global;
    table->DeleteGlobalRef = (void *)delete_global;
    table->NewWeakGlobalRef = (void *)new_weak;
    table->DeleteWeakGlobalRef = (void *)delete_weak;
    table->GetObjectRefType = (void *)kind_of;
    table->IsSameObject = (void *)is_same;
}
