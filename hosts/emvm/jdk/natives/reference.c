/* Soft, weak and phantom references. `referent` is a weak pointer; a soft reference also holds its
 * referent in `discovered`, until memory runs out. The JDK's Reference Handler thread enqueues
 * them, and while it waits here it unloads the loaders that have died. */
#include "hosts/emvm/base/gc.h"
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/classes/load.h"
#include "hosts/emvm/jdk/natives/natives.h"

/* A reference that is soft, or has a queue. */
struct watched {
    weak_pointer reference;
    struct watched *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct watched *watched;
static _Atomic uint32_t referent_offset;

#define REFERENT(reference) (&FIELD(reference, referent_offset, weak_pointer))
#define DISCOVERED(reference) MEMBER(reference, "discovered", struct object *)

static void watch(struct object *reference)
{
    struct watched *entry = allocate(sizeof *entry);
    weak_set(&entry->reference, reference);
    pthread_mutex_lock(&lock);
    entry->next = watched;
    watched = entry;
    pthread_mutex_unlock(&lock);
}

NATIVE(void, initialize, struct object *self, struct object *referent, struct object *queue)
{
    static const struct class *_Atomic soft;
    static struct object **_Atomic no_queue;
    if (!no_queue) {
        soft = loader_load(thread, vm.boot_loader, "java/lang/ref/SoftReference");
        const struct class *queues = boot_class(thread, "java/lang/ref/ReferenceQueue");
        if (thread->exception)
            return;
        referent_offset = boot_field(method->class, "referent")->offset;
        no_queue = boot_field(queues, "NULL")->address;
    }
    const bool is_soft = class_is_subtype(self->class, soft);
    weak_set(REFERENT(self), referent);
    MEMBER(self, "queue", struct object *) = queue ? queue : *no_queue;
    if (is_soft)
        DISCOVERED(self) = referent;
    if (referent && (queue || is_soft))
        watch(self);
}

NATIVE(struct object *, get, struct object *self)
{
    return weak_get(REFERENT(self));
}

JVM(int32_t, ReferenceRefersTo, struct object *self, struct object *object)
{
    return weak_refers_to(REFERENT(self), object);
}

JVM(int32_t, PhantomReferenceRefersTo, struct object *self, struct object *object)
{
    return JVM_ReferenceRefersTo(thread, self, object);
}

JVM(void, ReferenceClear, struct object *self)
{
    struct object *referent = weak_get(REFERENT(self));
    if (!referent)
        return;
    weak_clear(REFERENT(self));
    if (DISCOVERED(self) == referent)
        DISCOVERED(self) = NULL;
}

void references_soften(void)
{
    pthread_mutex_lock(&lock);
    for (const struct watched *entry = watched; entry; entry = entry->next) {
        struct object *reference = weak_get(&entry->reference);
        if (reference)
            DISCOVERED(reference) = NULL;
    }
    pthread_mutex_unlock(&lock);
}

/* The references whose referents have died, linked through `discovered`. */
JVM(struct object *, GetAndClearReferencePendingList)
{
    struct object *pending = NULL;
    pthread_mutex_lock(&lock);
    for (struct watched **link = &watched; *link;) {
        struct watched *entry = *link;
        struct object *reference = weak_get(&entry->reference);
        if (reference && !weak_has_died(REFERENT(reference))) {
            link = &entry->next;
            continue;
        }
        if (reference) {
            DISCOVERED(reference) = pending;
            pending = reference;
        }
        *link = entry->next;
        weak_clear(&entry->reference);
        free(entry);
    }
    pthread_mutex_unlock(&lock);
    return pending;
}

JVM(void, WaitForReferencePendingList)
{
    gc_await_collection();
}

JVM_IGNORED(HasReferencePendingList)

const struct native reference_natives[] = {
    IN("java/lang/ref/Reference"),
    BIND("<init>(Ljava/lang/Object;Ljava/lang/ref/ReferenceQueue;)", initialize),
    BIND("get", get),
    FORWARD("refersTo0", ReferenceRefersTo),
    FORWARD("clear0", ReferenceClear),
    {0},
};
