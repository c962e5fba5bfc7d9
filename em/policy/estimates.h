/* What the cost-benefit policy has learned. costs.h, speeds.h, price.h and pace.h each read and
 * write their part. A figure starts from the configuration's hint, or from a constant if there is
 * none, and gives way to measurement.
 *
 * All that is learned is kept as sums. They are saved among a profile's figures, and stay true when
 * profiles are merged. */
#ifndef EM_POLICY_ESTIMATES_H
#define EM_POLICY_ESTIMATES_H

#include "config/model.h"

enum step_sum {
    COMPILES,
    BYTES,
    BYTES_SQUARED,
    COMPILE_NS,
    BYTE_NS, /* each compile's size times its time */
    LOADS,
    LOAD_NS, /* what a run's first compile took beyond the usual */
    COUNTS,
    COUNTED_NS,
    COMPARED_NS, /* the time of some work in this step's code */
    FIRST_NS,    /* and in that of the chain's first step */
    AFTER_NS,    /* the time of some other work in this step's code */
    BEFORE_NS,   /* and in that of the step below, passing over any that only profiles */
    GAINS,
    GAIN_THOUSANDTHS, /* its speed against that step's, as the run ended; only for reports */
    STEP_SUMS
};

enum run_sum {
    SWITCHES, /* how often a compiler on another core started or stopped, in thousandths */
    SLOWINGS, /* the parts of its pace that the program lost or won back then, likewise */
    RUN_SUMS
};

/* Two rows of windows, in which the program's pace is measured. */
enum series {
    SERIES_PRICE, /* of one length: short enough to see a compiler start and stop */
    SERIES_GAIN,  /* each as long as all before it, so that chance does not add up */
    SERIES
};

struct step_estimate {
    double sums[STEP_SUMS];
    /* These are of this run. */
    uint32_t compiles; /* as far as 2 */
    uint32_t first_size;
    double first_time; /* with the opening of its plug-in */
    double in_window;  /* the time sampled in its code, in this window of SERIES_GAIN */
    double in_last_window;
    bool is_inherited;
    bool is_sampled;
};

struct cores {
    bool has_threads; /* the EM's or the VM's, so the program need not wait for a compile */
    bool may_have_spare;
    bool is_spare_given;
    double given_spare;
    double elapsed; /* in recent compiles */
    double spared;  /* the part of that which had a core that the program did not wait for */
    /* Of this window of SERIES_PRICE, and of the last. */
    double window_at; /* by the clock */
    double compiling; /* beside the program */
    double last_window_time;
    double last_busy; /* the part of it that had a compile */
};

struct estimates {
    const em_config *config;
    double sums[RUN_SUMS];
    struct cores cores;
    double run_time;             /* that samples and timed runs have found so far */
    double window_began[SERIES]; /* in run time */
    double unspent;              /* of em.compileAllowance */
    bool has_compiled;           /* in this run, with any step */
    struct step_estimate steps[];
};

struct compile_cost {
    uint32_t bytecode_size;
    uint64_t opening; /* of its plug-in */
    uint64_t elapsed;
    uint64_t on_core; /* the part of that in which its thread ran */
    bool was_awaited; /* by the program */
};

/* Starts from the figures of `saved`, which may be NULL. Returns NULL if memory runs out. */
struct estimates *emi_estimates_create(const em_config *config, const em_snapshot *saved,
                                       struct heap *heap);
void emi_estimates_free(struct estimates *estimates, struct heap *heap);
em_status emi_estimates_save(const struct estimates *estimates, em_snapshot *snapshot,
                             em_error *error);

void emi_estimates_add_compile(struct estimates *estimates, const struct step_config *step,
                               struct compile_cost cost);

/* The program has run this much longer. */
void emi_estimates_add_time(struct estimates *estimates, double time);

static inline double at_most(double value, double most)
{
    return value < most ? value : most;
}

static inline double at_least(double value, double least)
{
    return value > least ? value : least;
}

static inline double within(double value, double least, double most)
{
    return at_most(at_least(value, least), most);
}

static inline double hint_or(uint64_t hint, double constant)
{
    return hint == AUTOMATIC ? constant : (double)hint;
}

/* Scales `count` sums down so that `size` becomes `most`, if it is more. Estimates so follow a
 * change. */
static inline void limit_sums(double *sums, uint32_t count, double size, double most)
{
    for (uint32_t i = 0; size > most && i < count; i++)
        sums[i] *= most / size;
}

#endif
