/* The methods that coverage leaves out, since nobody wrote them or can run them. */
#ifndef EMPROF_GENERATED_H
#define EMPROF_GENERATED_H

#include "hosts/classfile/class.h"

/* For a method that has code. */
bool is_generated(const struct cf_class *cls, const struct cf_member *method);

#endif
