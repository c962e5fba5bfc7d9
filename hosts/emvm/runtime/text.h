/* Java strings. Text in C is modified UTF-8, as in class files. */
#ifndef EMVM_TEXT_H
#define EMVM_TEXT_H

#include "hosts/emvm/runtime/object.h"

/* Call it once vm.string_class is set. */
void text_start(void);

/* It takes standard UTF-8 too, and replaces malformed bytes. */
struct object *string_new(struct thread *thread, const char *text);

struct object *string_from_units(struct thread *thread, const uint16_t *units, size_t count);

/* "java/lang/String" as the string "java.lang.String". */
struct object *string_from_class_name(struct thread *thread, const char *name);

/* A String[]. */
struct object *string_array(struct thread *thread, const char *const *texts, size_t count);

/* The table of interned strings keeps none of them alive. */
struct object *string_intern(struct object *string);

/* Like string_new, but interned. */
struct object *string_constant(struct thread *thread, const char *text);

int32_t string_length(struct object *string);
uint16_t string_at(struct object *string, int32_t index);

/* Writes a part of a string, and a NUL, in at most 3 * count + 1 bytes. Returns `text`. */
char *string_encode(struct object *string, int32_t start, int32_t count, char *text);

/* These return memory from malloc. */
char *string_text(struct object *string);
char *string_to_class_name(struct object *string);
char *dotted_name(const char *class_name);

#endif
