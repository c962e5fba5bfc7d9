/* The methods that HotSpot has compiled, by class. To the EM each class is a loader, since a
 * redefinition takes a class's methods away as an unload does.
 *
 * A class is known by a weak reference. Making that strong, even for a moment, keeps the class's
 * loader from a concurrent collector for a whole cycle. So a class is held only for something that
 * has happened to it or its loader, which for a dead loader soon ends.
 *
 * All of it belongs to the thread that steers. */
#ifndef HOSTS_OPENJDK_STEER_REGISTRY_H
#define HOSTS_OPENJDK_STEER_REGISTRY_H

#include "hosts/openjdk/base/jvm.h"
#include "hosts/openjdk/steer/hotspot.h"

#include <sys/queue.h>

/* The steps of the chain. */
enum level {
    LEVEL_HELD, /* tiers 0 to 2 */
    LEVEL_PROFILING,
    LEVEL_OPTIMISED
};

/* One of HotSpot's counters. Running code may undo a write to it, so it goes on from the old count
 * or the new: `read` is then the lower of the two, and `upper` the other. */
struct tally {
    uint32_t read; /* its count when it was last read */
    uint32_t upper;
    bool is_primed; /* so that the next count notifies */
};

struct steered_method {
    struct steered_method *next;
    struct steered_class *cls;
    jmethodID id;
    em_method_info info;
    em_profile *profiles[LEVEL_OPTIMISED];
    struct tally tallies[LEVEL_OPTIMISED][COUNTERS];
    const uint8_t *code; /* that a call enters */
    size_t code_length;
    enum tier tier;                   /* of that code */
    enum level level;                 /* as the EM was last told */
    uint32_t profiled_from[COUNTERS]; /* the profile's counts when its tier 3 code came */

    /* How often it is called: see callees_note. */
    LIST_ENTRY(steered_method) in_busy;
    bool is_busy;
    uint64_t calls; /* since calls_from */
    uint64_t calls_from;

    /* A request that HotSpot has yet to take up. */
    LIST_ENTRY(steered_method) in_wanting;
    bool is_wanting;
    enum level wanted;
    bool wants_loop;
    uint64_t asked_at;
};

/* Classes that can be unloaded only together. */
struct family {
    uint64_t sampled_at; /* the tick at which a sample last found its code running */
    uint32_t members;
};

struct steered_class {
    struct steered_class *next;
    jweak object;
    struct family *family;
    char *signature;
    struct steered_method *methods;
    bool is_in_em;
    uint64_t read_at; /* the tick at which its counters were last read */
    uint32_t read_every;
    bool had_counted; /* at that reading */
};

/* The method's record, which is made if need be; NULL if that fails. `object` is a strong reference
 * to its class. */
struct steered_method *registry_method(JNIEnv *jni, jclass object, jmethodID id);

/* The first of a list. */
struct steered_class *registry_classes(void);

/* Purges a class that has been redefined. */
void registry_purge(jclass object);

/* Purges the classes that have been unloaded. */
void registry_sweep(JNIEnv *jni);

/* Makes it safe to read and write HotSpot's records of the class's methods, until registry_let_go.
 * Returns NULL if that cannot be now. No call into the JVM may come between the two. */
jobject registry_hold(JNIEnv *jni, const struct steered_class *cls);
void registry_let_go(JNIEnv *jni, jobject held);

#endif
