/* Memory from malloc, and texts in it. The VM ends if there is none. */
#ifndef EMVM_MEMORY_H
#define EMVM_MEMORY_H

#include "hosts/emvm/base/fatal.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((returns_nonnull)) static inline void *or_die(void *block)
{
    if (!block)
        fatal("out of memory");
    return block;
}

static inline void *allocate(size_t size)
{
    return or_die(calloc(1, size ? size : 1));
}

__attribute__((format(printf, 1, 2))) static inline char *format_text(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return or_die(length < 0 ? NULL : text);
}

/* Makes room for one more element in an array that has `count`. */
static inline void *grow(void *array, uint32_t count, uint32_t *capacity, size_t element_size)
{
    if (count < *capacity)
        return array;
    *capacity = 2 * count + 32;
    return or_die(realloc(array, *capacity * element_size));
}

/* A list of texts, which it does not own. */
struct words {
    const char **items;
    uint32_t count;
    uint32_t capacity;
};

static inline void add_word(struct words *words, const char *word)
{
    words->items = grow(words->items, words->count, &words->capacity, sizeof word);
    words->items[words->count++] = word;
}

static inline bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static inline size_t round_up(size_t size, size_t power_of_two)
{
    return (size + power_of_two - 1) & ~(power_of_two - 1);
}

#endif
