/* The command line, parsed. A command gets only the options that it names, with their values
 * checked, and the number of operands that it asks for. */
#ifndef EMPROF_OPTIONS_H
#define EMPROF_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct options {
    const char *format;     /* f: --format, or NULL */
    const char *output;     /* o: -o, or NULL */
    const char *source;     /* s: --source, or NULL */
    const char *weights;    /* w: --weights, or NULL */
    const char *config;     /* X: -Xem:, or NULL */
    const char **overrides; /* X: each -XX: option, without that prefix */
    size_t override_count;
    size_t limit;       /* n: -n; SIZE_MAX for all */
    uint64_t minimum;   /* m: --min */
    double min_overlap; /* l: --min-overlap, in percent */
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
 * The caller frees `overrides`. */
bool options_parse(const struct command *command, int argc, char **argv, struct options *options);

/* Reads a finite number that is not negative, and returns what follows it; NULL if there is none.
 */
const char *parse_amount(const char *text, double *amount);

void print_version(void);

#endif
