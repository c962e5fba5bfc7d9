/* Throwing. Each function sets thread->exception, and the caller then unwinds by returning. */
#ifndef EMVM_THROW_H
#define EMVM_THROW_H

#include "hosts/emvm/runtime/thread.h"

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

static inline bool check_stack(struct thread *thread)
{
    const bool has_room = (uintptr_t)__builtin_frame_address(0) >= thread->stack_limit;
    if (!has_room)
        throw_stack_overflow(thread);
    return has_room;
}

static inline bool check_not_null(struct thread *thread, const struct object *object)
{
    if (!object)
        throw_null_pointer(thread);
    return object != NULL;
}

#endif
