/* Soft, weak and phantom references. `referent` is a weak pointer; a soft reference also holds its
 * referent in `discovered`, until memory runs out. The JDK's Reference Handler thread enqueues
 * them, and while it waits here it unloads the loaders that have died. */
#include "hosts/emvm/heap.h"
#include "hosts/emvm/loader.h"
#include "hosts/emvm/memory.h"
#include "hosts/emvm/natives/natives.h"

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
    const struct class *queues = boot_class(thread, "java/lang/ref/ReferenceQueue");
    if (!queues)
        return;
    const struct class *soft = loader_find_own(vm.boot_loader, "java/lang/ref/SoftReference");
    const bool is_soft = soft && class_is_subtype(self->class, soft);
    referent_offset = boot_field(method->class, "referent")->offset;
    weak_set(REFERENT(self), referent);
    MEMBER(self, "queue", struct object *) =
        queue ? queue : *(struct object **)boot_field(queues, "NULL")->address;
    if (is_soft)
        DISCOVERED(self) = referent;
    if (referent && (queue || is_soft))
        watch(self);
}

NATIVE(struct object *, get, struct object *self)
{
    return weak_get(REFERENT(self));
}

NATIVE(int32_t, refers_to, struct object *self, struct object *object)
{
    return weak_refers_to(REFERENT(self), object);
}

NATIVE(void, clear, struct object *self)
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
NATIVE(struct object *, take_pending)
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

const struct native reference_natives[] = {
    IN("java/lang/ref/Reference"),
    BIND("<init>(Ljava/lang/Object;Ljava/lang/ref/ReferenceQueue;)", initialize),
    BIND("get", get),
    BIND("refersTo0", refers_to),
    BIND("clear0", clear),
    BIND("waitForReferencePendingList", heap_await_collection),
    BIND("getAndClearReferencePendingList", take_pending),
    IGNORE("hasReferencePendingList"),
    IN("java/lang/ref/PhantomReference"),
    BIND("refersTo0", refers_to),
    {0},
};
