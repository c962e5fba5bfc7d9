#include "hosts/classfile/error.h"

#include <stdarg.h>
#include <stdio.h>

void cf_explain(struct cf_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
