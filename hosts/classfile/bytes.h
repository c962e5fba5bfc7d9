/* Big-endian numbers, and a cursor that cannot leave its bytes: a read past the end gives zero and
 * sets `overrun`, so a caller may check once, after many reads. */
#ifndef HOSTS_CLASSFILE_BYTES_H
#define HOSTS_CLASSFILE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline uint16_t cf_u2(const uint8_t *at)
{
    return (uint16_t)(at[0] << 8 | at[1]);
}

static inline uint32_t cf_u4(const uint8_t *at)
{
    return (uint32_t)cf_u2(at) << 16 | cf_u2(at + 2);
}

static inline int16_t cf_s2(const uint8_t *at)
{
    return (int16_t)cf_u2(at);
}

static inline int32_t cf_s4(const uint8_t *at)
{
    return (int32_t)cf_u4(at);
}

struct cf_cursor {
    const uint8_t *at;
    size_t left;
    bool overrun;
};

/* Steps over `size` bytes and returns the first, or NULL if there are fewer. */
static inline const uint8_t *cf_take(struct cf_cursor *in, size_t size)
{
    if (size > in->left) {
        in->left = 0;
        in->overrun = true;
        return NULL;
    }
    const uint8_t *start = in->at;
    in->at += size;
    in->left -= size;
    return start;
}

static inline uint8_t cf_take_u1(struct cf_cursor *in)
{
    const uint8_t *at = cf_take(in, 1);
    return at ? *at : 0;
}

static inline uint16_t cf_take_u2(struct cf_cursor *in)
{
    const uint8_t *at = cf_take(in, 2);
    return at ? cf_u2(at) : 0;
}

static inline uint32_t cf_take_u4(struct cf_cursor *in)
{
    const uint8_t *at = cf_take(in, 4);
    return at ? cf_u4(at) : 0;
}

#endif
