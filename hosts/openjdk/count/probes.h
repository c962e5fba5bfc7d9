/* The Java side of the probes: java/EmProbe.java, which has these same numbers. */
#ifndef HOSTS_OPENJDK_COUNT_PROBES_H
#define HOSTS_OPENJDK_COUNT_PROBES_H

#include "hosts/openjdk/base/jvm.h"

enum {
    CHUNK_SIZE = 1 << 14, /* ids */
    MAX_CHUNKS = 256,
    MAX_PROBES = CHUNK_SIZE * MAX_CHUNKS, /* alive at one time */
    MAX_STRIPES = 8192
};

enum probe_switch {
    SWITCH_WAITING, /* a checkpoint that has not been reached */
    SWITCH_ON,
    SWITCH_OFF
};

struct probe_class {
    const uint8_t *bytes;
    size_t size;
};

/* For a JDK whose threads have their stack size in themselves, and in a Thread.FieldHolder. */
extern const struct probe_class plain_probe_class;
extern const struct probe_class holder_probe_class;

bool probes_define(JNIEnv *jni);

/* Whether meters can tell the size of an object in this JVM. */
bool probes_know_sizes(void);

/* Whether the loader's classes could call a probe. It runs the loader's loadClass. */
bool probes_visible_to(JNIEnv *jni, jobject loader);

/* Adds the next chunk of ids. addresses[stripe] is where that stripe counts them. False if
 * the Java heap is full. */
bool probes_add_chunk(JNIEnv *jni, uint32_t chunk, const jlong addresses[MAX_STRIPES]);

/* Sets switches, for all but code that is compiled already. */
void probes_switch(JNIEnv *jni, uint32_t first_id, uint32_t count, enum probe_switch value);

/* Has HotSpot drop all compiled code that holds a probe, whether on or off. */
bool probes_flush(void);

/* Whether the probes that call `sample` count. */
void probes_set_window(JNIEnv *jni, bool is_open);

/* This stripe counts this chunk's ids in `counters`. */
void probes_set_stripe(JNIEnv *jni, uint32_t chunk, uint32_t stripe, const uint64_t *counters);

/* The stripe that a thread counts in; 0 until it is given one. The number is kept in the place of
 * the stack size that the thread asked for, which nothing reads once it has started. */
uint32_t probes_thread_stripe(JNIEnv *jni, jthread thread);
void probes_give_stripe(JNIEnv *jni, jthread thread, uint32_t stripe);

#endif
