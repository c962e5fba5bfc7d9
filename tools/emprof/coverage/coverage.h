/* The methods that a coverage report is about, each with its counts and source file. */
#ifndef EMPROF_COVERAGE_H
#define EMPROF_COVERAGE_H

#include "tools/emprof/export/export.h"

struct covered {
    em_method_record method; /* its graph has the lines of `source` only */
    char *source;            /* pkg/File.java */
    bool is_inlined;         /* these are lines of another function, that a compiler copied in */
    void *memory[3];         /* what `method` points into, if not into the profile */
};

struct coverage {
    struct covered *items;
    size_t count;
};

/* Those of the job's classes, loaded or not; with no classes, those of the profile. It warns of
 * what it leaves out. */
struct coverage coverage_collect(const struct export_job *job);
void coverage_free(struct coverage *coverage);

#endif
