/* The VM's options, as a launcher passes them to JNI_CreateJavaVM. */
#ifndef EMVM_OPTIONS_H
#define EMVM_OPTIONS_H

#include "hosts/emvm/base/memory.h"

#include <em/em.h>
#include <fnmatch.h>

#ifdef WITHOUT_COMPILERS
#define DEFAULT_CONFIGURATION "interpreter"
#define TUNED_CONFIGURATION "interpreter"
#else
#define DEFAULT_CONFIGURATION "auto"
#define TUNED_CONFIGURATION "server"
#endif
/* The name that leaves the choice between those two to options_configuration. */
#define NO_CONFIGURATION "default"

enum {
    BAD_USAGE = 2, /* two exit statuses */
    OUT_OF_MEMORY = 3,
    SMALLEST_HEAP = 4 << 20,
    LEAST_STACK = 9 << 20,
    /* Frames here are larger than HotSpot's, for which programs choose their stacks' sizes. */
    STACK_SCALE = 4
};

struct options {
    const char *configuration;
    struct words given;      /* all that were not made up by the launcher */
    struct words overrides;  /* the -XX: options */
    struct words properties; /* each KEY=VALUE, or KEY */
    struct words assertions; /* -ea, -da and their like */
    struct words boot_path;  /* each MODULE=FILES, or =FILES for classes in no module */
    size_t stack_size;
    /* These three are 0 for the default. */
    size_t heap_limit;
    double heap_percent; /* of memory */
    uint32_t processors;
    bool ignores_container;
    bool exits_when_full;
};

/* These two serve the emvm command too. */
static inline bool matches(const char *word, const char *pattern)
{
    return fnmatch(pattern, word, FNM_EXTMATCH) == 0;
}

__attribute__((noreturn)) static inline void refuse(const char *fault, const char *detail)
{
    fprintf(stderr, "emvm: %s%s\nTry 'emvm --help'.\n", fault, detail);
    exit(BAD_USAGE);
}

/* It does not change once the VM has started. */
extern struct options options;

/* Takes the options in an environment variable, which are meant for any VM, and so may be unknown.
 */
void options_add_from(const char *variable);

/* The main class or the jar, from malloc; NULL if the launcher has named none. */
char *options_program(void);

/* A mistake ends the process. */
void options_add(const char *option, bool may_be_unknown);

/* The name or file of the EM's configuration. */
const char *options_configuration(void);

/* Reads a property of the EM's configuration that is on or off. */
em_status options_read_switch(em_manager *em, const char *key, bool *is_on, em_error *error);

#endif
