/* Types that every part of the interface shares.
 *
 *   host       the virtual machine that embeds the EM
 *   loader     a group of methods that are unloaded together
 *   step       one compiler; a chain is a list of steps, and a level is a place in it, from 0
 *   collector  a source of profiles, set up in the configuration
 *   profile    one collector's counters for one method; a key names a counter
 *   tick       one scan for hot profiles
 *   promote    to send a hot method to its next step
 *   purge      to forget an unloaded loader's methods
 *
 * Every function may be called from any thread, and from any callback, unless it says otherwise.
 * A struct that the host fills starts with `size`: zero the struct and set that to its sizeof.
 * Later releases add members to the end of such structs, and values to the end of enums.
 * Times are in nanoseconds.
 */
#ifndef EM_BASE_H
#define EM_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define EM_BEGIN_DECLS extern "C" {
#define EM_END_DECLS }
#else
#define EM_BEGIN_DECLS
#define EM_END_DECLS
#endif

EM_BEGIN_DECLS

typedef enum em_status {
    EM_OK,
    EM_ERROR_ARGUMENT,    /* a NULL or malformed argument */
    EM_ERROR_MEMORY,      /* the allocator said no; the call can be repeated */
    EM_ERROR_NOT_FOUND,   /* an unknown method, loader, key or name */
    EM_ERROR_EXISTS,      /* it has been added already */
    EM_ERROR_STATE,       /* not possible at this moment */
    EM_ERROR_LIMIT,       /* past a stated limit */
    EM_ERROR_CONFIG,      /* a mistake in the configuration */
    EM_ERROR_FORMAT,      /* a cut, damaged or newer profile file */
    EM_ERROR_SYSTEM,      /* a file, thread or library operation failed */
    EM_ERROR_TIMEOUT,     /* the deadline passed */
    EM_ERROR_STALE,       /* a checksum differs, or what the work was for has gone */
    EM_ERROR_UNSUPPORTED, /* a step will never compile this method */
    EM_ERROR_COMPILE      /* a step failed, and may succeed later */
} em_status;

#define EM_MESSAGE_SIZE 1024

/* The cause of a failure. It is the last argument of each call that can fail, may be NULL, and is
 * written only when the call fails. */
typedef struct em_error {
    em_status status;
    char message[EM_MESSAGE_SIZE];
} em_error;

/* Memory for the library. The functions run under EM locks: they must be thread-safe and must not
 * call the EM. */
typedef struct em_allocator {
    size_t size;
    void *context;
    /* Returns `bytes` bytes aligned to 16, or NULL. */
    void *(*allocate)(void *context, size_t bytes);
    /* Gets the `bytes` that the block was allocated with. */
    void (*free)(void *context, void *block, size_t bytes);
} em_allocator;

/* The host's own handles: any distinct values but NULL. The EM never dereferences them. */
typedef void *em_method;
typedef void *em_loader;

typedef struct em_manager em_manager;
typedef struct em_config em_config;
typedef struct em_collector em_collector;
typedef struct em_profile em_profile;
typedef struct em_snapshot em_snapshot;

typedef enum em_collector_kind {
    EM_COLLECTOR_EDGE,
    EM_COLLECTOR_ENTRY_BACKEDGE,
    EM_COLLECTOR_VALUE,
    EM_COLLECTOR_BLOCK,
    EM_COLLECTOR_TRACE
} em_collector_kind;

/* Where a method stands. */
typedef enum em_state {
    EM_STATE_COLD,       /* compiled by its first step, and below the thresholds */
    EM_STATE_HOT,        /* has crossed a threshold, and is not waiting for a compile */
    EM_STATE_QUEUED,     /* waits for a compiler thread */
    EM_STATE_COMPILING,  /* a step is at work on it */
    EM_STATE_RECOMPILED, /* runs the code of a later step */
    EM_STATE_GAVE_UP,    /* failed or was invalidated too often; stays where it is */
    EM_STATE_SKIPPED,    /* no step could compile it */
    EM_STATE_FILTERED    /* no chain accepted it */
} em_state;

/* Stands for a key that is not known. No profile may use it. */
#define EM_NO_KEY UINT32_MAX

/* A timeout that never ends. */
#define EM_FOREVER UINT64_MAX

/* "1.0.0", of the library that is running. */
const char *em_version(void);

/* A few lower-case words, such as "out of memory". */
const char *em_status_name(em_status status);

EM_END_DECLS

#endif
