/* The Java Native Interface. A JNIEnv is a struct thread, a jmethodID a struct method, and a
 * jfieldID a struct field. */
#ifndef EMVM_JNI_JNI_H
#define EMVM_JNI_JNI_H

#include "hosts/emvm/runtime/class.h"

/* The entry point of a native method that is not bound to emvm's own C. */
value jni_entry(struct thread *thread, struct method *method, ...);

/* What a JNIEnv points to. */
const void *jni_functions(void);

bool jni_has_version(int32_t version);

#endif
