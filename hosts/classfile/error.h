/* Why a class file or a method was refused. */
#ifndef HOSTS_CLASSFILE_ERROR_H
#define HOSTS_CLASSFILE_ERROR_H

#include <stdbool.h>

struct cf_error {
    char message[256];
};

void cf_explain(struct cf_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Writes the message, and is false. */
#define CF_FAIL(error, ...) (cf_explain(error, __VA_ARGS__), false)

#endif
