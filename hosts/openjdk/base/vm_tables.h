/* The tables in which HotSpot describes its own structs and flags to debuggers. They are no stable
 * interface, so every look-up also checks a type. */
#ifndef HOSTS_OPENJDK_BASE_VM_TABLES_H
#define HOSTS_OPENJDK_BASE_VM_TABLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FIELD(type, base, offset)                                                                  \
    (*(__typeof__(type) volatile *)(void *)((char *)(base) + (offset)))

/* Finds the tables in the library that holds this address. */
void tables_open(const void *in_jvm);

/* The first thing that a look-up has missed, or NULL. Nothing that was looked up may be used unless
 * this is NULL. */
const char *tables_missing(void);

/* Counts as missing something whose place is not as expected. */
void tables_reject(const char *owner, const char *name);

/* A field's offset, or a static field's address. `allowed` lists what its type may be, with a comma
 * before and after each. */
uintptr_t tables_field(const char *owner, const char *name, const char *allowed);
size_t tables_size(const char *type);

enum flag_type {
    FLAG_BOOL = 0,
    FLAG_INTX = 3,
    FLAG_TEXT = 8 /* and the next, a list */
};

struct flag {
    void *value;   /* NULL if there is no such flag */
    int32_t type;  /* enum flag_type, among others */
    bool is_given; /* by the user, in whatever way */
};

struct flag tables_flag(const char *name);

/* Turns a flag off, unless the user has set it. Returns whether it is off. */
bool tables_turn_off(const char *name);

/* The value of a flag that must be there. */
intptr_t *tables_number(const char *name);

#endif
