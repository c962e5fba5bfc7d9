/* Working beside JaCoCo's agent, the usual coverage tool.
 *
 * JaCoCo knows a class by a hash of the bytes that it was given, so it must get them unchanged. The
 * agent therefore puts its probes in after JaCoCo's, and shows their counts on the original code:
 * see rewrite/align.h. A JVM calls class hooks in the order in which their JVMTI environments were
 * made, so once JaCoCo appears, the agent makes another. */
#ifndef HOSTS_OPENJDK_COUNT_JACOCO_H
#define HOSTS_OPENJDK_COUNT_JACOCO_H

#include "hosts/classfile/class.h"
#include "hosts/openjdk/base/jvm.h"

/* The agent's first ClassFileLoadHook. It passes each class to on_class_file, now or later. */
void JNICALL jacoco_on_class_file(jvmtiEnv *jvmti, JNIEnv *jni, jclass redefined, jobject loader,
                                  const char *name, jobject domain, jint size,
                                  const unsigned char *bytes, jint *new_size,
                                  unsigned char **new_bytes);

/* Whether the class is part of JaCoCo's agent. */
bool jacoco_owns(const char *name);

/* A class as it was before JaCoCo rewrote it. */
struct original {
    struct cf_class cls;
    uint8_t *bytes; /* if they had to be read again */
};

/* False if JaCoCo has not rewritten this class, or the original is not to be had. */
bool jacoco_find_original(JNIEnv *jni, jobject loader, const struct cf_class *cls,
                          struct original *original);
void original_free(struct original *original);

#endif
