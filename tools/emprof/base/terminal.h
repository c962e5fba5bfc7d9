/* What differs on a terminal: width, colour and progress. Output that goes anywhere else is whole,
 * plain, and the same on every run. */
#ifndef EMPROF_TERMINAL_H
#define EMPROF_TERMINAL_H

#include <stddef.h>
#include <stdint.h>

enum colour {
    PLAIN,
    BOLD,
    DIM,
    RED,
    GREEN,
    YELLOW,
    BLUE
};

/* The columns of standard output, or 0 if it is no terminal. */
uint32_t terminal_width(void);

/* The escape sequence that starts a colour on standard output, or "". */
const char *colour(enum colour which);

/* Prints a name and a newline, on a line of which `used` columns are taken. A name that does not
 * fit loses its package, then its descriptor, then its start. */
void print_name_line(const char *name, size_t used);

/* Likewise for a sentence, which goes on in further lines with the same indent. */
void print_wrapped(const char *text, size_t used);

/* Shows how far work has come, once it has taken a moment, if standard error is a terminal. */
void progress_show(const char *work, size_t done, size_t total);
void progress_end(void);

#endif
