/* Values, objects and arrays. Objects never move, and each holds a pointer to its class. */
#ifndef EMVM_OBJECT_H
#define EMVM_OBJECT_H

#include "hosts/emvm/base/shared.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct class;
struct field;
struct loader;
struct method;
struct thread;

/* The header. In an object that is no array, fields start where `length` would be. */
struct object {
    struct class *class;
    _Atomic uint32_t lock; /* see monitor.h */
    int32_t length;
};

enum {
    FIRST_FIELD = offsetof(struct object, length),
    FIRST_ELEMENT = sizeof(struct object)
};

/* An argument, a result, a local variable or a place on the operand stack. Types narrower than int
 * are widened to int. The upper half of an int or a float means nothing. A long or a double takes
 * two slots of a frame, as in the class file, and all of it is in the first. */
typedef union value {
    int32_t i;
    int64_t j;
    float f;
    double d;
    struct object *ref;
    uint64_t bits;
} value;

#define ELEMENTS(array, type) ((type *)(void *)((struct object *)(array) + 1))
#define FIELD(object, offset, type) (*(type *)(void *)((char *)(object) + (offset)))

static inline value int_value(int32_t i)
{
    return (value){.bits = (uint32_t)i};
}

static inline value long_value(int64_t j)
{
    return (value){.j = j};
}

static inline value double_value(double d)
{
    return (value){.d = d};
}

static inline value float_value(float f)
{
    return int_value((value){.f = f}.i);
}

static inline value ref_value(struct object *ref)
{
    return (value){.ref = ref};
}

#endif
