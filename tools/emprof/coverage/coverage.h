/* What every coverage report prints: source files, with their methods, lines and branches.
 *
 *   folders ─▶ classes ─▶ versions ─▶ listing, filters ─▶ measure ─▶ lcov, jacoco, summary
 *   └──────────────── collect runs these, and says what it leaves out ──┘ */
#ifndef EMPROF_COVERAGE_H
#define EMPROF_COVERAGE_H

#include "tools/emprof/profile/profile.h"

struct tally {
    size_t found;
    size_t hit;
};

static inline void count_in(struct tally *tally, uint64_t runs)
{
    tally->found++;
    tally->hit += runs > 0;
}

struct covered_line {
    uint32_t number;
    uint64_t runs;
    struct tally instructions; /* none without a class file */
    struct tally branches;
};

/* One way out of a fork: a condition or a switch with two ways or more. */
struct branch {
    uint32_t line;
    uint32_t fork; /* its place in the method */
    uint32_t way;  /* from 0 in each fork */
    uint64_t runs;
    bool was_reached; /* the fork, that is */
};

/* A method, as far as it stands in one source file. */
struct covered {
    char *name;
    char *source;     /* pkg/File.java */
    const char *path; /* where --source found that, or else the same */
    size_t origin;    /* tells files of one name apart, if several count */
    uint64_t calls;
    bool is_inlined;            /* these are lines of another function, that a compiler copied in */
    struct covered_line *lines; /* each once, by rising number */
    size_t line_count;
    struct branch *branches; /* by fork and way */
    size_t branch_count;
};

void covered_free(struct covered *method);

enum counter {
    INSTRUCTIONS,
    BRANCHES,
    LINES,
    COMPLEXITY, /* cyclomatic: 1 for a method, and 1 for each way of a fork but the first */
    METHODS,
    CLASSES,
    COUNTERS
};

/* Methods of one source file taken together, so that a line that they share counts once. */
struct unit {
    const struct covered *methods;
    size_t method_count;
    struct covered_line *lines; /* the caller frees them */
    size_t line_count;
    struct tally counters[COUNTERS];
};

struct unit unit_of(const struct covered *methods, size_t count);
void add_counters(struct tally *sums, const struct tally *counters);

/* Sorts lines, joins those of one number, and returns how many are left. */
size_t join_lines(struct covered_line *lines, size_t count);
int compare_numbers(const void *left, const void *right);

struct coverage {
    struct covered *methods; /* by file, then first line; each has a line */
    size_t method_count;
    struct unit *files; /* by package, then path */
    size_t file_count;
};

/* Sorts the methods into files. */
void coverage_arrange(struct coverage *coverage);
void coverage_free(struct coverage *coverage);

/* The length of "org/demo" in a file's "org/demo/File.java". */
size_t package_length(const struct unit *file);

/* The first file after `first` that is of another package, or the number of files. */
size_t package_end(const struct coverage *coverage, size_t first);

#endif
