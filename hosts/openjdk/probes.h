/* The Java side of the probes: java/EmProbe.java, which has these same numbers. */
#ifndef HOSTS_OPENJDK_PROBES_H
#define HOSTS_OPENJDK_PROBES_H

#include "hosts/openjdk/jvm.h"

enum {
    CHUNK_SIZE = 1 << 14, /* ids */
    MAX_CHUNKS = 256,
    MAX_PROBES = CHUNK_SIZE * MAX_CHUNKS, /* alive at one time */
    THREAD_SLOTS = 8192
};

enum probe_switch {
    SWITCH_WAITING, /* a checkpoint that has not been reached */
    SWITCH_ON,
    SWITCH_OFF
};

extern const uint8_t probe_class_file[];
extern const size_t probe_class_size;

bool probes_define(JNIEnv *jni);

/* Whether the loader's classes could call a probe. It runs the loader's loadClass. */
bool probes_visible_to(JNIEnv *jni, jobject loader);

/* Adds the next chunk of ids. addresses[slot] is where the threads of a slot count them. False if
 * the Java heap is full. */
bool probes_add_chunk(JNIEnv *jni, uint32_t chunk, const jlong addresses[THREAD_SLOTS]);

/* Sets switches, for all but code that is compiled already. */
void probes_switch(JNIEnv *jni, uint32_t first_id, uint32_t count, enum probe_switch value);

/* Has HotSpot drop all compiled code that holds a probe, whether on or off. */
bool probes_flush(void);

/* Whether the probes that call `sample` count. */
void probes_set_window(JNIEnv *jni, bool is_open);

/* Its remainder by THREAD_SLOTS is the thread's slot. */
uint64_t probes_thread_id(JNIEnv *jni, jthread thread);

/* The threads of this slot count this chunk's ids in `counters`. */
void probes_set_stripe(JNIEnv *jni, uint32_t chunk, uint32_t slot, const uint64_t *counters);

#endif
