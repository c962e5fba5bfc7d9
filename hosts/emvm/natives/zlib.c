/* The checksums and the compression of java.util.zip, on byte arrays. */
#include "hosts/emvm/memory.h"
#include "hosts/emvm/natives/natives.h"

#include <zlib.h>

#define SPAN(name) struct object *name, int32_t name##_start, uint32_t name##_count
#define START_OF(name) (ELEMENTS(name, uint8_t) + name##_start)

enum {
    MEMORY_LEVEL = 8
};

static bool is_in(const struct method *method, const char *class_name)
{
    return strcmp(method->class->name + strlen("java/util/zip/"), class_name) == 0;
}

NATIVE(uLong, sum_byte, uint32_t sum, int32_t byte)
{
    return (is_in(method, "CRC32") ? crc32 : adler32)(sum, &(uint8_t){(uint8_t)byte}, 1);
}

NATIVE(uLong, sum_bytes, uint32_t sum, SPAN(bytes))
{
    return (is_in(method, "CRC32") ? crc32 : adler32)(sum, START_OF(bytes), bytes_count);
}

static z_stream *check_start(struct thread *thread, z_stream *stream, int status)
{
    if (status == Z_OK)
        return stream;
    free(stream);
    throw_new(thread, "java/lang/IllegalArgumentException", "%s", zError(status));
    return NULL;
}

NATIVE(z_stream *, start_inflating, int32_t is_raw)
{
    z_stream *stream = allocate(sizeof *stream);
    return check_start(thread, stream, inflateInit2(stream, is_raw ? -MAX_WBITS : MAX_WBITS));
}

NATIVE(z_stream *, start_deflating, int32_t level, int32_t strategy, int32_t is_raw)
{
    z_stream *stream = allocate(sizeof *stream);
    const int bits = is_raw ? -MAX_WBITS : MAX_WBITS;
    return check_start(thread, stream,
                       deflateInit2(stream, level, Z_DEFLATED, bits, MEMORY_LEVEL, strategy));
}

static void aim(z_stream *stream, SPAN(in), SPAN(out))
{
    stream->next_in = START_OF(in);
    stream->avail_in = in_count;
    stream->next_out = START_OF(out);
    stream->avail_out = out_count;
}

/* As Inflater and Deflater want it: 31 bits for each count of bytes, and two flags. */
static uint64_t progress(const z_stream *stream, uint64_t in_count, uint64_t out_count, int status,
                         bool flag)
{
    return (in_count - stream->avail_in) | (out_count - stream->avail_out) << 31 |
           (uint64_t)(status == Z_STREAM_END) << 62 | (uint64_t)flag << 63;
}

NATIVE(uint64_t, inflate_bytes, UNUSED struct object *self, z_stream *stream, SPAN(in), SPAN(out))
{
    aim(stream, in, in_start, in_count, out, out_start, out_count);
    const int status = inflate(stream, Z_SYNC_FLUSH);
    if (status < 0 && status != Z_BUF_ERROR)
        throw_wrapped(thread, "java/util/zip/DataFormatException", stream->msg);
    return progress(stream, in_count, out_count, status, status == Z_NEED_DICT);
}

/* `change` is 1 to set the parameters, then two bits of strategy, and then the level. */
NATIVE(uint64_t, deflate_bytes, UNUSED struct object *self, z_stream *stream, SPAN(in), SPAN(out),
       int32_t flush, int32_t change)
{
    aim(stream, in, in_start, in_count, out, out_start, out_count);
    const int status =
        change & 1 ? deflateParams(stream, change >> 3, change >> 1 & 3) : deflate(stream, flush);
    return progress(stream, in_count, out_count, status, change & 1 && status == Z_BUF_ERROR);
}

NATIVE(void, set_dictionary, z_stream *stream, SPAN(bytes))
{
    const int status = (is_in(method, "Inflater") ? inflateSetDictionary : deflateSetDictionary)(
        stream, START_OF(bytes), bytes_count);
    if (status != Z_OK)
        throw_new(thread, "java/lang/IllegalArgumentException", "%s", zError(status));
}

NATIVE(uLong, get_adler, const z_stream *stream)
{
    return stream->adler;
}

NATIVE(void, reset, z_stream *stream)
{
    (is_in(method, "Inflater") ? inflateReset : deflateReset)(stream);
}

NATIVE(void, end, z_stream *stream)
{
    (is_in(method, "Inflater") ? inflateEnd : deflateEnd)(stream);
    free(stream);
}

const struct native zlib_natives[] = {
    IN("java/util/zip/CRC32"),
    BIND("update(II)I", sum_byte),
    BIND("updateBytes0", sum_bytes),
    IN("java/util/zip/Adler32"),
    BIND("update(II)I", sum_byte),
    BIND("updateBytes", sum_bytes),
    IN("java/util/zip/Inflater"),
    BIND("init", start_inflating),
    BIND("inflateBytesBytes", inflate_bytes),
    BIND("setDictionary(J", set_dictionary),
    BIND("getAdler(J", get_adler),
    BIND("reset(J", reset),
    BIND("end(J", end),
    IN("java/util/zip/Deflater"),
    BIND("init", start_deflating),
    BIND("deflateBytesBytes", deflate_bytes),
    BIND("setDictionary(J", set_dictionary),
    BIND("getAdler(J", get_adler),
    BIND("reset(J", reset),
    BIND("end(J", end),
    {0},
};
