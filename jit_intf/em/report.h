/* Reports of a snapshot, for people and spreadsheets. */
#ifndef EM_REPORT_H
#define EM_REPORT_H

#include <em/base.h>
#include <stdio.h>

EM_BEGIN_DECLS

typedef enum em_report_kind {
    EM_REPORT_TOP,     /* the hottest methods: by time if there is any, or else by opcodes */
    EM_REPORT_BLOCKS,  /* each method's schedule, block counts and code, between banners */
    EM_REPORT_TRACES,  /* pieces of compiled code, by count */
    EM_REPORT_COMPILES /* CSV, a row for each compile */
} em_report_kind;

typedef struct em_report_options {
    size_t size;
    size_t limit;       /* the most rows or methods; 0 for all */
    uint64_t minimum;   /* leaves out what counts less; time is no count */
    const char *method; /* only the method of exactly this name, or NULL */
    uint32_t width;     /* of the terminal, to shorten names to; 0 leaves them whole */
} em_report_options;

/* `options` may be NULL. */
em_status em_report(const em_snapshot *snapshot, em_report_kind kind,
                    const em_report_options *options, FILE *out, em_error *error);

/* A name as UTF-8 that is safe to show: Java's modified UTF-8 is converted, and control characters
 * and stray bytes become \uXXXX and \xXX. Like snprintf, it returns the length of the whole, and
 * writes what fits in `size`. */
size_t em_printable(const char *name, char *buffer, size_t size);

EM_END_DECLS

#endif
