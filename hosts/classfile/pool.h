/* The constant pool, for class.c. */
#ifndef HOSTS_CLASSFILE_POOL_H
#define HOSTS_CLASSFILE_POOL_H

#include "hosts/classfile/class.h"

/* Fills the class's constants and strings, which the caller frees even after a failure. */
bool cf_pool_read(struct cf_cursor *in, struct cf_class *cls, struct cf_error *error);

#endif
