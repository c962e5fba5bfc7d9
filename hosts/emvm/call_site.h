/* Links the calls that HotSpot runs through method handles. For each, jdk.internal.emvm.Linker
 * writes a small class, and the call goes to a static method of that. */
#ifndef EMVM_CALL_SITE_H
#define EMVM_CALL_SITE_H

#include "hosts/emvm/class.h"

struct method *link_dynamic_call(struct thread *thread, struct class *pool, uint32_t index);
struct method *link_var_handle_call(struct thread *thread, struct class *pool, uint32_t index);

#endif
