/* The three standard streams, the environment, and zlib's checksums. */
#include "hosts/emvm/heap.h"
#include "hosts/emvm/natives/natives.h"

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <zlib.h>

static int descriptor_of(struct object *stream)
{
    struct object *descriptor = MEMBER(stream, "fd", struct object *);
    return MEMBER(descriptor, "fd", int32_t);
}

static void throw_io(struct thread *thread)
{
    throw_new(thread, "java/io/IOException", "%s",
              errno == EBADF ? "Stream Closed" : strerror(errno));
}

static bool check_range(struct thread *thread, struct object *bytes, int32_t start, int32_t count)
{
    if (check_not_null(thread, bytes) && !is_within(bytes, start, count))
        throw_wrapped(thread, "java/lang/IndexOutOfBoundsException", NULL);
    return !thread->exception;
}

static void write_all(struct thread *thread, struct object *stream, const uint8_t *bytes,
                      size_t size)
{
    while (size > 0) {
        const ssize_t written = TEMP_FAILURE_RETRY(write(descriptor_of(stream), bytes, size));
        if (written < 0) {
            throw_io(thread);
            return;
        }
        bytes += written;
        size -= (size_t)written;
    }
}

NATIVE(void, write_byte, struct object *stream, int32_t byte)
{
    write_all(thread, stream, &(uint8_t){(uint8_t)byte}, 1);
}

NATIVE(void, write_bytes, struct object *stream, struct object *bytes, int32_t start, int32_t count)
{
    if (check_range(thread, bytes, start, count))
        write_all(thread, stream, ELEMENTS(bytes, uint8_t) + start, (size_t)count);
}

static int32_t read_some(struct thread *thread, struct object *stream, uint8_t *bytes, size_t size)
{
    const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor_of(stream), bytes, size));
    if (count < 0)
        throw_io(thread);
    return count > 0 ? (int32_t)count : -1;
}

NATIVE(int32_t, read_byte, struct object *stream)
{
    uint8_t byte = 0;
    return read_some(thread, stream, &byte, 1) > 0 ? byte : -1;
}

NATIVE(int32_t, read_bytes, struct object *stream, struct object *bytes, int32_t start,
       int32_t count)
{
    if (!check_range(thread, bytes, start, count) || count == 0)
        return 0;
    return read_some(thread, stream, ELEMENTS(bytes, uint8_t) + start, (size_t)count);
}

NATIVE(int32_t, available, struct object *stream)
{
    int count = 0;
    return ioctl(descriptor_of(stream), FIONREAD, &count) == 0 ? count : 0;
}

/* The file itself stays open, for the EM's reports. */
NATIVE(void, close_descriptor, struct object *descriptor)
{
    MEMBER(descriptor, "fd", int32_t) = -1;
}

/* Each variable's name, and then its value. */
NATIVE(struct object *, environment)
{
    int32_t count = 0;
    while (environ[count])
        count++;
    struct class *class = class_array_of(class_array_of(class_primitive('B')));
    struct object *array = new_array(thread, class, 2 * count);
    for (int32_t i = 0; array && i < count; i++) {
        const size_t length = strcspn(environ[i], "=");
        const char *text = environ[i] + length + (environ[i][length] == '=');
        ELEMENTS(array, struct object *)[2 * i] = new_bytes(thread, environ[i], length);
        ELEMENTS(array, struct object *)[2 * i + 1] = new_bytes(thread, text, strlen(text));
    }
    return array;
}

static uLong add_to_sum(const struct method *method, uint32_t sum, const uint8_t *bytes,
                        uint32_t count)
{
    const bool is_crc = strcmp(method->class->name, "java/util/zip/CRC32") == 0;
    return (is_crc ? crc32 : adler32)(sum, bytes, count);
}

NATIVE(uLong, sum_byte, uint32_t sum, int32_t byte)
{
    return add_to_sum(method, sum, &(uint8_t){(uint8_t)byte}, 1);
}

NATIVE(uLong, sum_bytes, uint32_t sum, struct object *bytes, int32_t start, uint32_t count)
{
    return add_to_sum(method, sum, ELEMENTS(bytes, uint8_t) + start, count);
}

const struct native io_natives[] = {
    IN("java/io/FileOutputStream"),
    BIND("write(IZ)", write_byte),
    BIND("writeBytes", write_bytes),
    IN("java/io/FileInputStream"),
    BIND("read0", read_byte),
    BIND("readBytes", read_bytes),
    BIND("available0", available),
    IGNORE("length0"),
    IGNORE("position0"),
    IN("java/io/FileDescriptor"),
    IGNORE("getHandle"),
    IGNORE("getAppend"),
    BIND("close0", close_descriptor),
    IN("java/lang/ProcessEnvironment"),
    BIND("environ", environment),
    IN("java/util/zip/CRC32"),
    BIND("update(II)I", sum_byte),
    BIND("updateBytes0", sum_bytes),
    IN("java/util/zip/Adler32"),
    BIND("update(II)I", sum_byte),
    BIND("updateBytes", sum_bytes),
    {0},
};
