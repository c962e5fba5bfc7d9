/* The three standard streams, the environment, and the few files that the class library itself
 * reads: its time zones, its security settings and the source of random numbers. */
#include "hosts/emvm/heap.h"
#include "hosts/emvm/natives/natives.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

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

/* The standard streams stay open, for the EM's reports. */
NATIVE(void, close_number, int32_t number)
{
    if (number > STDERR_FILENO)
        close(number);
}

NATIVE(void, close_descriptor, struct object *descriptor)
{
    close_number(thread, method, MEMBER(descriptor, "fd", int32_t));
    MEMBER(descriptor, "fd", int32_t) = -1;
}

static int open_library_file(struct thread *thread, const struct method *method,
                             struct object *name)
{
    char *path = string_text(name);
    const bool is_allowed = strncmp(path, vm.java_home, strlen(vm.java_home)) == 0 ||
                            strcmp(path, "/dev/random") == 0 || strcmp(path, "/dev/urandom") == 0;
    const int number = is_allowed ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (!is_allowed)
        throw_no_code(thread, method);
    free(path);
    return number;
}

NATIVE(void, open_stream, struct object *stream, struct object *name)
{
    struct object *descriptor = MEMBER(stream, "fd", struct object *);
    const int number = open_library_file(thread, method, name);
    MEMBER(descriptor, "fd", int32_t) = number;
    if (number < 0 && !thread->exception)
        throw_new(thread, "java/io/FileNotFoundException", "%s", strerror(errno));
}

NATIVE(int32_t, is_readable, UNUSED struct object *file_system, struct object *file)
{
    const int number = open_library_file(thread, method, MEMBER(file, "path", struct object *));
    close_number(thread, method, number);
    return number >= 0;
}

NATIVE(struct object *, canonicalize, UNUSED struct object *file_system, struct object *name)
{
    close_number(thread, method, open_library_file(thread, method, name));
    return name;
}

NATIVE(struct object *, time_zone)
{
    char link[PATH_MAX] = "";
    const char *zone = getenv("TZ");
    if (!zone && readlink("/etc/localtime", link, sizeof link - 1) > 0)
        zone = link;
    const char *folder = zone ? strstr(zone, "zoneinfo/") : NULL;
    if (folder)
        zone = folder + strlen("zoneinfo/");
    return string_new(thread, zone && *zone ? zone + (*zone == ':') : "GMT");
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

const struct native io_natives[] = {
    IN("java/io/FileOutputStream"),
    BIND("write(IZ)", write_byte),
    BIND("writeBytes", write_bytes),
    IN("java/io/FileInputStream"),
    BIND("open0", open_stream),
    BIND("read0", read_byte),
    BIND("readBytes", read_bytes),
    BIND("available0", available),
    IGNORE("length0"),
    IGNORE("position0"),
    IN("java/io/FileDescriptor"),
    IGNORE("getHandle"),
    IGNORE("getAppend"),
    BIND("close0", close_descriptor),
    IN("java/io/Console"),
    IGNORE("encoding"),
    IGNORE("istty"),
    IN("java/io/FileCleanable"),
    BIND("cleanupClose0", close_number),
    IN("java/io/UnixFileSystem"),
    BIND("getBooleanAttributes0", is_readable),
    BIND("canonicalize0", canonicalize),
    BIND("checkAccess", is_readable),
    IN("java/util/TimeZone"),
    BIND("getSystemTimeZoneID", time_zone),
    IGNORE("getSystemGMTOffsetID"),
    IN("java/lang/ProcessEnvironment"),
    BIND("environ", environment),
    {0},
};
