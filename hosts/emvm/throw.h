/* Throwing. Each function sets thread->exception, and the caller then unwinds by returning. */
#ifndef EMVM_THROW_H
#define EMVM_THROW_H

#include "hosts/emvm/object.h"

/* `name` is that of a class in java.base. A NULL format gives no message. */
__attribute__((cold, format(printf, 3, 4))) void throw_new(struct thread *thread, const char *name,
                                                           const char *format, ...);

__attribute__((cold)) void throw_null_pointer(struct thread *thread);
__attribute__((cold)) void throw_divide_by_zero(struct thread *thread);
__attribute__((cold)) void throw_index(struct thread *thread, int32_t index, int32_t length);
__attribute__((cold)) void throw_class_cast(struct thread *thread, const struct class *from,
                                            const struct class *to);
__attribute__((cold)) void throw_array_store(struct thread *thread, const struct class *stored);
__attribute__((cold)) void throw_stack_overflow(struct thread *thread);
__attribute__((cold)) void throw_out_of_memory(struct thread *thread);

__attribute__((cold)) void throw_class_not_found(struct thread *thread, const char *name);

/* For a call of a method that is abstract. */
__attribute__((cold)) void throw_no_code(struct thread *thread, const struct method *method);

/* It names the native method that is running. An UnsupportedOperationException would often be
 * swallowed, so this is an UnsatisfiedLinkError. */
__attribute__((cold)) void throw_unsupported(struct thread *thread, const char *feature);

/* Throws a new exception, whose cause is the pending one. */
__attribute__((cold)) void throw_wrapped(struct thread *thread, const char *name,
                                         const char *message);

/* Whether the pending exception is an instance of this class of java.base. */
bool throw_is_pending(struct thread *thread, const char *name);

/* The pc of the method's handler for thread->exception thrown at `pc`, or -1. It may load classes,
 * and leaves the exception pending. */
int32_t throw_find_handler(struct thread *thread, const struct method *method, uint32_t pc);

#endif
