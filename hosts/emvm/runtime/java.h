/* Reaching Java objects and methods from C, by name. The names are those of JDK 17 and of emvm's
 * own classes, so a missing one ends the VM. */
#ifndef EMVM_JAVA_H
#define EMVM_JAVA_H

#include "hosts/emvm/runtime/class.h"
#include "hosts/emvm/runtime/thread.h"
#include "hosts/emvm/runtime/throw.h"
#include "hosts/emvm/runtime/vm.h"

/* A class of the boot loader, initialised. */
static inline struct class *boot_class(struct thread *thread, const char *name)
{
    return thread->exception ? NULL : upcalls.boot_class(thread, name);
}

/* An object of such a class, on which no constructor has run. */
struct object *boot_object(struct thread *thread, const char *name);

/* An array of such objects, or an Object[] for a NULL name. */
struct object *boot_array(struct thread *thread, const char *name, uint32_t length);

/* Arguments are laid out as in a frame. While an exception is pending these do nothing, and give
 * 0, so a caller may test for one after several steps. */
value call_method(struct thread *thread, struct method *method, const value *arguments);
value call_static(struct thread *thread, const char *class_name, const char *name,
                  const char *descriptor, const value *arguments);
value call_virtual(struct thread *thread, const char *name, const char *descriptor,
                   const value *arguments);
/* It puts the new object into arguments[0]. */
struct object *construct(struct thread *thread, const char *class_name, const char *descriptor,
                         value *arguments);

/* A field that a class of the boot loader declares. Its subclasses' fields cannot hide it. */
const struct field *boot_field(const struct class *class, const char *name);

static inline uint32_t member_offset(_Atomic(const struct field *) *last, struct class *class,
                                     const char *name)
{
    const struct field *field = *last;
    if (!field || !class_is_subtype(class, field->class))
        *last = field = boot_field(class, name);
    return field->offset;
}

/* Such a field of an object. Each use remembers where it last found it. */
#define MEMBER(object, name, type)                                                                 \
    FIELD(object, __extension__({                                                                  \
              static _Atomic(const struct field *) last_field;                                     \
              member_offset(&last_field, (object)->class, name);                                   \
          }),                                                                                      \
          type)

static inline struct object *mirror_or_null(struct thread *thread, struct class *class)
{
    return class ? class_mirror(thread, class) : NULL;
}

static inline struct class *class_of(struct object *mirror)
{
    return FIELD(mirror, VM_FIELD, struct class *);
}

#endif
