/* What the VM itself reads in a class file's attributes. */
#ifndef EMVM_ATTRIBUTE_H
#define EMVM_ATTRIBUTE_H

#include "hosts/classfile/class.h"
#include "hosts/emvm/runtime/class.h"

/* False, with an empty `body`, if it is missing or the class has no file. */
bool class_attribute(const struct class *class, const char *name, struct cf_cursor *body);

/* Whether an attribute that is a list of classes, such as NestMembers, has this one. */
bool class_lists(const struct class *class, const char *attribute, const char *name);

/* The MARK_ bits for the JDK's own annotations on a method. */
uint8_t method_marks(const struct cf_class *file, const struct cf_member *method);

#endif
