/* Names and options as text. */
#ifndef HOSTS_OPENJDK_BASE_TEXT_H
#define HOSTS_OPENJDK_BASE_TEXT_H

#include <stdbool.h>
#include <string.h>

static inline bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

#endif
