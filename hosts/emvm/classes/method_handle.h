/* Method handles and VarHandles. The JDK turns them into bytecode, which is tiered like any other.
 * The VM's share is a few methods in C that pass a call on, with whatever arguments it has. */
#ifndef EMVM_METHOD_HANDLE_H
#define EMVM_METHOD_HANDLE_H

#include "hosts/emvm/runtime/class.h"

#define METHOD_HANDLE_NATIVES "java/lang/invoke/MethodHandleNatives"

/* Whether a method of this name takes any arguments (JVMS 2.9.3). */
bool method_is_polymorphic(const struct class *class, const char *name);

/* Makes the method that stands for such a call in `caller`. */
struct method *link_polymorphic_call(struct thread *thread, struct class *caller,
                                     struct class *class, const char *name, const char *descriptor);

/* Makes a method that calls the JDK's invoker, a MemberName, with appendix[0] as a last argument.
 */
struct method *link_invoker(struct thread *thread, struct class *caller, const char *descriptor,
                            uint16_t flags, struct object *invoker, struct object *appendix);

/* A MethodType, and the MethodHandle of a constant. */
struct object *method_type_of(struct thread *thread, struct class *caller, const char *descriptor);
struct object *method_handle_constant(struct thread *thread, struct class *pool, uint32_t index);

static inline struct method *member_name_method(struct object *member)
{
    return FIELD(member, VM_FIELD, struct method *);
}

#endif
