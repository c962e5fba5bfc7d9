/* Values of any type, which is given by its letter: in memory, and in Integer and its like. */
#ifndef EMVM_BOXES_H
#define EMVM_BOXES_H

#include "hosts/emvm/runtime/object.h"

/* The address may be that of a field, an element or a jvalue. */
value value_load(const void *address, char type);
void value_store(void *address, char type, value stored);

/* A reference is its own box, and void's is NULL. */
struct object *value_box(struct thread *thread, char type, value inside);

/* Returns the type of what is in the box, or L if it is no box. */
char value_unbox(struct object *box, value *inside);

/* Converts between primitive types, if the language does so without a cast. */
bool value_widen(char from, char to, value *number);

#endif
