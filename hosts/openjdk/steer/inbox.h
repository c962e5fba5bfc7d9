/* News from the JVM's threads for the steering thread, in order. Posting never waits for that
 * thread, so a stall of the agent's cannot become one of the JVM's. */
#ifndef HOSTS_OPENJDK_STEER_INBOX_H
#define HOSTS_OPENJDK_STEER_INBOX_H

#include "hosts/openjdk/steer/hotspot.h"

#include <jvmti.h>

enum news_kind {
    NEWS_COMPILED,
    NEWS_CODE_FREED,
    NEWS_REDEFINED
};

struct news {
    struct news *next;
    enum news_kind kind;
    jweak cls;
    jmethodID method;
    const void *code;
    size_t length;
    struct code_facts facts;
    uint64_t cost; /* 0 if it is not known */
};

void JNICALL inbox_on_compiled(jvmtiEnv *jvmti, jmethodID method, jint length, const void *code,
                               jint map_length, const jvmtiAddrLocationMap *map, const void *info);
void JNICALL inbox_on_code_freed(jvmtiEnv *jvmti, jmethodID method, const void *code);
void inbox_post_redefined(jclass cls);

/* Hands over all that has come, and frees it. */
void inbox_read(JNIEnv *jni, void (*act)(JNIEnv *jni, const struct news *news));

/* Whether news has been lost, for want of room or memory. None is taken after that. */
bool inbox_has_overflowed(void);

#endif
