/* Constant-pool resolution. `pool` is the class whose constant pool it is.
 *
 * pool->resolved[index] is NULL until the entry has been resolved, and never changes afterwards.
 * Any thread may read it with no lock. It holds what the function below returns for that entry.
 * An entry that has failed with a LinkageError fails with the same one ever after. */
#ifndef EMVM_RESOLVE_H
#define EMVM_RESOLVE_H

#include "hosts/classfile/opcodes.h"
#include "hosts/emvm/runtime/class.h"

/* These load classes, and so may run Java code, but initialise none. */
struct class *resolve_class(struct thread *thread, struct class *pool, uint32_t index);
struct object *resolve_string(struct thread *thread, struct class *pool, uint32_t index);
struct field *resolve_field(struct thread *thread, struct class *pool, uint32_t index,
                            bool is_static);

/* invokestatic, invokespecial and invokedynamic call the result itself; invokevirtual and
 * invokeinterface go by its `dispatch`. An invokedynamic site becomes a static method with the
 * site's descriptor, in an initialised class: see call_site.h. */
struct method *resolve_method(struct thread *thread, struct class *pool, uint32_t index,
                              uint8_t opcode);

/* What an invokespecial calls, given what its entry holds, which an invokevirtual may share. Any
 * thread may call it. NULL if default methods conflict. */
struct method *resolve_special(const struct class *pool, uint32_t index, struct method *resolved);

/* What ldc pushes for a string, a class, a method type or a method handle. */
struct object *resolve_constant(struct thread *thread, struct class *pool, uint32_t index);

/* Likewise for a dynamic constant, which may have any type, and be null. */
const value *resolve_dynamic(struct thread *thread, struct class *pool, uint32_t index);

/* The class of a `new`, initialised and not abstract. */
struct class *resolve_new(struct thread *thread, struct class *pool, uint32_t index);

/* The class that an instruction initialises, given what its constant has been resolved to. */
static inline struct class *class_to_initialize(uint8_t opcode, void *entry)
{
    if (opcode == OP_GETSTATIC || opcode == OP_PUTSTATIC)
        return ((struct field *)entry)->class;
    if (opcode == OP_INVOKESTATIC || opcode == OP_INVOKEDYNAMIC)
        return ((struct method *)entry)->class;
    return opcode == OP_NEW ? entry : NULL;
}

/* The pc of the method's handler for thread->exception thrown at `pc`, or -1. It may load classes,
 * and leaves the exception pending. */
int32_t resolve_handler(struct thread *thread, const struct method *method, uint32_t pc);

#endif
