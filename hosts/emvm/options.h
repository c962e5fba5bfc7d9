/* The command line. */
#ifndef EMVM_OPTIONS_H
#define EMVM_OPTIONS_H

#include <stddef.h>
#include <stdint.h>

struct words {
    const char **items;
    uint32_t count;
    uint32_t capacity;
};

struct options {
    const char *configuration;
    struct words overrides;  /* the -XX: options */
    struct words properties; /* each KEY=VALUE, or KEY */
    size_t heap_limit;       /* 0 for the default */
    const char *class_path;
    const char *main_class; /* NULL with -jar, whose file is the class path */
    const char *const *arguments;
    size_t argument_count;
};

void words_add(struct words *words, const char *word);

/* Exits after --help, --version or a mistake. */
struct options options_read(int argc, const char *const *argv);

#endif
