/* invokedynamic and dynamic constants. For a lambda, a concatenation or a record's method,
 * jdk.internal.emvm.Linker writes a small class, which the compilers can inline, and the call goes
 * to a static method of that. Any other bootstrap method is run by the JDK. */
#ifndef EMVM_CALL_SITE_H
#define EMVM_CALL_SITE_H

#include "hosts/emvm/runtime/class.h"

/* Gives each invokedynamic a constant of its own, as each is linked by itself. It changes the
 * class's bytes. */
void call_sites_separate(struct cf_class *file);

/* These return a `struct method *`, and a `value *`. */
void *link_dynamic_call(struct thread *thread, struct class *pool, uint32_t index);
void *link_dynamic_constant(struct thread *thread, struct class *pool, uint32_t index);

/* The method of the class that Linker writes for a site. It is in direct_call.c. */
bool is_direct_call(const struct cf_class *file, uint32_t index);
struct method *link_direct_call(struct thread *thread, struct class *pool, uint32_t index);

#endif
