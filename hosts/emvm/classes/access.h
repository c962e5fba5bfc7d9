/* Access control, as in JVMS 5.4.4. The checks throw IllegalAccessError. */
#ifndef EMVM_ACCESS_H
#define EMVM_ACCESS_H

#include "hosts/emvm/runtime/class.h"

/* Classes of the boot loader, of reflection and of emvm's linker may use anything. */
bool access_is_unchecked(const struct class *from);

bool access_check_class(struct thread *thread, struct class *from, const struct class *class);
bool access_check_member(struct thread *thread, struct class *from, struct class *owner,
                         uint16_t flags, const char *name);

/* A class whose host is missing, or disowns it, is its own. NULL only if the VM is in trouble. */
struct class *class_nest_host(struct thread *thread, struct class *class);
bool class_are_nest_mates(struct thread *thread, struct class *one, struct class *other);

#endif
