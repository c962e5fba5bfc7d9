#include "hosts/openjdk/stripes.h"

#include "hosts/openjdk/probes.h"

#include <pthread.h>
#include <stdatomic.h>

/* Live threads whose ids leave the same remainder share a slot, and so a stripe. */
struct slot {
    uint32_t threads;
    uint32_t stripe;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the next two */
static struct slot slots[THREAD_SLOTS];
static uint32_t threads_in[MAX_STRIPES];

static _Atomic uint32_t used = 1;
static _Thread_local struct slot *own_slot;

static uint32_t quietest_stripe(void)
{
    uint32_t best = 1;
    for (uint32_t stripe = 2; stripe < MAX_STRIPES; stripe++) {
        if (threads_in[stripe] < threads_in[best])
            best = stripe;
    }
    return best;
}

void stripes_join(JNIEnv *jni, jthread thread)
{
    static _Atomic(jfieldID) id_field;
    if (own_slot)
        return;
    if (!id_field)
        id_field = (*jni)->GetFieldID(jni, (*jni)->FindClass(jni, "java/lang/Thread"), "tid", "J");
    const uint32_t index = (uint32_t)(*jni)->GetLongField(jni, thread, id_field) % THREAD_SLOTS;
    own_slot = &slots[index];
    pthread_mutex_lock(&lock);
    if (own_slot->threads++ == 0)
        own_slot->stripe = quietest_stripe();
    const uint32_t stripe = own_slot->stripe;
    threads_in[stripe]++;
    if (stripe >= used)
        used = stripe + 1;
    pthread_mutex_unlock(&lock);
    probes_set_stripe(jni, index, stripe);
}

void stripes_leave(void)
{
    if (!own_slot)
        return;
    pthread_mutex_lock(&lock);
    own_slot->threads--;
    threads_in[own_slot->stripe]--;
    pthread_mutex_unlock(&lock);
    own_slot = NULL;
}

uint32_t stripes_used(void)
{
    return used;
}
