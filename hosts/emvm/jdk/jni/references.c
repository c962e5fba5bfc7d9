/* JNI's references. */
#include "hosts/emvm/base/gc.h"
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/jdk/jni/functions.h"

jobject wrap(struct thread *thread, struct object *object)
{
    if (object)
        bag_add(&thread->locals, object);
    return (jobject)object;
}

uint32_t locals_open(struct thread *thread)
{
    bag_add(&thread->locals, BAG_MARK);
    return thread->locals.count - 1;
}

static jint push_frame(ENV)
{
    locals_open(thread);
    return JNI_OK;
}

static jobject pop_frame(ENV, jobject result)
{
    struct object *kept = unwrap(result);
    uint32_t count = thread->locals.count;
    while (count > 0 && thread->locals.items[--count] != BAG_MARK)
        continue;
    bag_shorten(&thread->locals, count);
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

static void delete_local(ENV, struct object *object)
{
    bag_remove(&thread->locals, object);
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
