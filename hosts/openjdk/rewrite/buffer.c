#include "hosts/openjdk/rewrite/buffer.h"

#include <stdlib.h>
#include <string.h>

static bool extend(struct buffer *out, size_t size)
{
    if (!out->failed && size > out->capacity - out->size) {
        const size_t capacity = 2 * (out->size + size) + 256;
        uint8_t *bytes = realloc(out->bytes, capacity);
        out->failed = !bytes;
        if (bytes)
            *out = (struct buffer){bytes, out->size, capacity, false};
    }
    if (!out->failed)
        out->size += size;
    return !out->failed;
}

void put_bytes(struct buffer *out, const void *bytes, size_t size)
{
    if (size > 0 && extend(out, size))
        memcpy(out->bytes + out->size - size, bytes, size);
}

void put_number(struct buffer *out, size_t width, size_t value)
{
    if (extend(out, width))
        set_number(out, out->size - width, width, value);
}

void set_number(struct buffer *out, size_t at, size_t width, size_t value)
{
    for (; !out->failed && width > 0; value >>= 8)
        out->bytes[at + --width] = (uint8_t)value;
}
