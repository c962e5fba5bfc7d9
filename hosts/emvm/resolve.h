/* Constant-pool resolution. `pool` is method->pool.
 *
 * pool->resolved[index] is NULL until the entry has been resolved, and never changes afterwards.
 * Any thread may read it with no lock. It holds what the function below returns for that entry. */
#ifndef EMVM_RESOLVE_H
#define EMVM_RESOLVE_H

#include "hosts/emvm/class.h"

/* These load classes, and so may run Java code, but initialise none. */
struct class *resolve_class(struct thread *thread, struct class *pool, uint32_t index);
struct object *resolve_string(struct thread *thread, struct class *pool, uint32_t index);
struct field *resolve_field(struct thread *thread, struct class *pool, uint32_t index,
                            bool is_static);

/* invokestatic, invokespecial and invokedynamic call the result itself; invokevirtual and
 * invokeinterface go by its `dispatch`. An invokedynamic site becomes a static method, with
 * bytecode and the site's descriptor, in an initialised class. So does a call on a VarHandle, with
 * the handle as its first argument. */
struct method *resolve_method(struct thread *thread, struct class *pool, uint32_t index,
                              uint8_t opcode);

/* What ldc pushes for an entry that is not a number: a string, or a class's mirror. */
struct object *resolve_constant(struct thread *thread, struct class *pool, uint32_t index);

/* The class of a `new`, initialised and not abstract. */
struct class *resolve_new(struct thread *thread, struct class *pool, uint32_t index);

#endif
