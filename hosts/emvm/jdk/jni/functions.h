/* What the files that make up JNI's table of functions share. */
#ifndef EMVM_JNI_FUNCTIONS_H
#define EMVM_JNI_FUNCTIONS_H

#include "hosts/emvm/jdk/jni/jni.h"
#include "hosts/emvm/jdk/natives/natives.h"
#include "hosts/emvm/runtime/heap.h"

#include <jni.h>

#define ENV UNUSED struct thread *thread

/* Each fills its share of the table. */
void jni_add_calls(struct JNINativeInterface_ *table);
void jni_add_data(struct JNINativeInterface_ *table);
void jni_add_references(struct JNINativeInterface_ *table);

extern JavaVM java_vm;

/* A local reference is an object's address, and any other is that of a cell, with a tag. */
enum {
    GLOBAL_TAG = 1,
    WEAK_TAG = 2,
    TAGS = 3
};

static inline struct object *unwrap(jobject reference)
{
    const uintptr_t bits = (uintptr_t)reference;
    if (bits & WEAK_TAG)
        return weak_get((const weak_pointer *)(bits - WEAK_TAG));
    return bits & GLOBAL_TAG ? *(struct object **)(bits - GLOBAL_TAG) : (struct object *)bits;
}

/* Native code may put a local reference where the collector does not look, so this keeps it. */
jobject wrap(struct thread *thread, struct object *object);

/* Opens a frame of local references, and returns the count to go back to. */
uint32_t locals_open(struct thread *thread);

/* On x86-64 this is returned in two registers, those for an integer and for a floating number. So
 * one function serves for all of Java's types. */
typedef struct {
    uint64_t bits;
    double number;
} any_result;

static inline any_result jni_result(struct thread *thread, char type, value result)
{
    if (type == 'L')
        wrap(thread, result.ref);
    return (any_result){result.bits, result.d};
}

/* clang-format off */
#define PRIMITIVES(X) X(Boolean) X(Byte) X(Char) X(Short) X(Int) X(Long) X(Float) X(Double)
/* clang-format on */

#endif
