/* Files. Every error names the file and the cause. */
#ifndef PORT_FILE_H
#define PORT_FILE_H

#include <em/base.h>
#include <limits.h>
#include <stdio.h>

/* `mode` is "r", "w" or "a". A program that the host starts does not inherit the file. */
em_status emi_file_open(const char *path, const char *mode, FILE **file, em_error *error);

/* Reads until `size` bytes have come or the file ends. */
em_status emi_file_read(FILE *file, const char *path, char *buffer, size_t size, size_t *length,
                        em_error *error);

/* Flushes, and fails if that or any earlier write did. */
em_status emi_file_flush(FILE *file, const char *path, em_error *error);

em_status emi_file_rename(const char *path, const char *new_path, em_error *error);

bool emi_file_exists(const char *path);

/* The path as it would be from any folder; or as it is, if that is too long or cannot be told. */
void emi_file_absolute(const char *path, char absolute[PATH_MAX]);

/* False for a file that is missing or empty, and for a device or a pipe. */
bool emi_file_has_content(const char *path);

/* When it was last written, in nanoseconds since 1970; 0 if it is missing. */
uint64_t emi_file_date(const char *path);

/* Whether two paths lead to one file, which need not exist yet. */
bool emi_file_is_same(const char *path, const char *other);

/* Writes `pattern` with the id of this process for each %p. */
em_status emi_file_name(const char *pattern, char path[PATH_MAX], em_error *error);

#endif
