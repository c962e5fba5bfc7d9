/* The methods that a method's code calls, and the types above its class. */
#ifndef HOSTS_CLASSFILE_CALLS_H
#define HOSTS_CLASSFILE_CALLS_H

#include "hosts/classfile/class.h"

enum cf_call_kind {
    CF_CALL_DIRECT,
    CF_CALL_VIRTUAL,
    CF_CALL_INTERFACE,
    CF_CALL_LAMBDA /* makes a lambda or a method reference, whose body is the callee */
};

struct cf_call {
    uint32_t offset;
    enum cf_call_kind kind;
    const char *callee;  /* pkg/Class.name(descriptor) */
    const char *through; /* the interface method of a lambda, likewise; else NULL */
};

struct cf_calls {
    const char *supertypes; /* the superclass, then the interfaces, each with a ';' after it */
    uint32_t count;
    struct cf_call calls[]; /* by rising offset */
};

/* One block from malloc, which does not point into the class; NULL if memory runs out. The list
 * ends at malformed code. An invokedynamic that makes no lambda names no callee, and is left out.
 */
struct cf_calls *cf_calls(const struct cf_class *cls, const struct cf_code *code);

#endif
