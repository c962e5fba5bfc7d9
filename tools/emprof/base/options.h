/* The command line, parsed. A command gets only the options that it names, with their values
 * checked, and the number of operands that it asks for. */
#ifndef EMPROF_OPTIONS_H
#define EMPROF_OPTIONS_H

#include "tools/emprof/base/scope.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct words {
    const char **items;
    size_t count;
};

/* For a limit that is not given. */
#define NO_LIMIT (-1.0)

struct options {
    const char *format;       /* f: --format, or NULL */
    const char *output;       /* o: -o, or NULL */
    const char *weights;      /* w: --weights, or NULL */
    const char *grouping;     /* b: --by, or NULL */
    const char *config;       /* X: -Xem:, or NULL */
    struct words overrides;   /* X: each -XX: option, without that prefix */
    struct words sources;     /* s: each --source */
    struct words classes;     /* c: each --classes */
    struct scope scope;       /* i: each --include; e: each --exclude */
    size_t limit;             /* n: -n; SIZE_MAX for all */
    uint64_t minimum;         /* m: --min; d: --min-change */
    double min_overlap;       /* l: --min-overlap, in percent */
    double max_growth;        /* g: --max-growth, in percent, or NO_LIMIT */
    double max_method_growth; /* G: --max-method-growth, likewise */
    double fail_under;        /* u: --fail-under, likewise */
    bool is_absolute;         /* a: --absolute */
    bool allows_skipped;      /* k: --allow-skipped */
    bool counts_jdk;          /* j: --jdk */
    bool skips_build_tool;    /* t: --skip-build-tool */
    char **operands;
    size_t operand_count;
};

struct command {
    const char *name;
    int (*run)(const struct options *options);
    const char *letters; /* of its options, as above; with "+", they end at the first operand */
    size_t least_operands;
    size_t most_operands;
    const char *usage;
    const char *summary;
    const char *help; /* its options */
};

/* `argv` starts with the command's name. Returns false if it has answered --help or --version.
 * Either way the caller frees the options. */
bool options_parse(const struct command *command, int argc, char **argv, struct options *options);
void options_free(struct options *options);

/* The place of `given` in a list that ends with NULL; 0 if it is NULL. `kind` is such as "format".
 */
size_t choose(const char *command, const char *kind, const char *given, const char *const *choices);

/* Reads a finite number that is not negative, and returns what follows it; NULL if there is none.
 */
const char *parse_amount(const char *text, double *amount);

void print_version(void);

#endif
