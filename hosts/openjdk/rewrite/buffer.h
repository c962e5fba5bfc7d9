/* Bytes being written, big-endian. Once memory runs out, `failed` is set and writes do nothing, so
 * a caller may check once, after many writes. A zeroed buffer is empty; free `bytes` when done. */
#ifndef HOSTS_OPENJDK_REWRITE_BUFFER_H
#define HOSTS_OPENJDK_REWRITE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct buffer {
    uint8_t *bytes;
    size_t size;
    size_t capacity;
    bool failed;
};

void put_bytes(struct buffer *out, const void *bytes, size_t size);

/* Adds the lowest `width` bytes of a number. */
void put_number(struct buffer *out, size_t width, size_t value);

/* Overwrites a number that was put earlier. */
void set_number(struct buffer *out, size_t at, size_t width, size_t value);

#endif
