/* The Java side of the probes: java/EmProbe.java, which has these same numbers. */
#ifndef HOSTS_OPENJDK_PROBES_H
#define HOSTS_OPENJDK_PROBES_H

#include "hosts/openjdk/jvm.h"

enum {
    MAX_PROBES = 1 << 22, /* alive at one time; also the distance between stripes, in counters */
    MAX_STRIPES = 64,
    THREAD_SLOTS = 8192
};

extern const uint8_t probe_class_file[];
extern const size_t probe_class_size;

/* Defines the class. Stripe s counts probe `id` in counters[s * MAX_PROBES + id]. */
bool probes_define(JNIEnv *jni, const uint64_t *counters);

/* Whether the loader's classes could call a probe. It runs the loader's loadClass. */
bool probes_visible_to(JNIEnv *jni, jobject loader);

/* Switches probes on or off, for all but code that is compiled already. Calls must not overlap.
 * False if the Java heap is full, which can happen only the first time that an id is used. */
bool probes_switch(JNIEnv *jni, uint32_t first_id, uint32_t count, bool is_on);

/* Has HotSpot drop all compiled code that holds a probe, whether on or off. */
bool probes_flush(void);

/* Whether the probes that call `sample` count. */
void probes_set_window(JNIEnv *jni, bool is_open);

/* The threads whose ids leave this remainder count in this stripe. */
void probes_set_stripe(JNIEnv *jni, uint32_t slot, uint32_t stripe);

#endif
