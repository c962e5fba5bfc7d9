/* For a program that starts VMs or writes reports: the library's care for files, which
 * docs/profile-files.md describes. A file that is not to be replaced gives EM_ERROR_EXISTS. */
#ifndef EM_FILE_H
#define EM_FILE_H

#include <em/base.h>

EM_BEGIN_DECLS

/* After a profile's name, where a run saves until it has earned the place of an earlier one. */
#define EM_UNFINISHED ".unfinished"

#define EM_RECORDING_SIZE 64

/* Checks, before a long run, that `path` would do as em.profile.out. It changes nothing. */
em_status em_file_check(const char *path, em_error *error);

/* Begins a recording: one profile of all the processes that get `path` as em.profile.out and `id`
 * as em.profile.recording. While this process lives, also after an exec, nothing else replaces that
 * file, and another process that calls this for it gets EM_ERROR_STATE. A device or a pipe gives
 * EM_ERROR_UNSUPPORTED. */
em_status em_recording_begin(const char *path, char id[EM_RECORDING_SIZE], em_error *error);

/* Writes a file that is no profile, whole or not at all. One that has text already is replaced only
 * if its first 511 bytes match one of the shell patterns, which end with NULL. */
em_status em_file_write(const char *path, const char *const *patterns, const char *text,
                        size_t size, em_error *error);

EM_END_DECLS

#endif
