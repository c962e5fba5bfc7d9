/* Value profiles: the most frequent values at each site, such as a call's receiver classes. */
#ifndef EM_VALUE_H
#define EM_VALUE_H

#include <em/base.h>

EM_BEGIN_DECLS

/* The most values that a site can keep. */
#define EM_MAX_VALUES 16

typedef struct em_value_site em_value_site;

typedef struct em_value_count {
    uintptr_t value;
    uint64_t count; /* since it last entered the table */
} em_value_count;

typedef struct em_values {
    uint64_t total; /* all samples: the counts below, and `other` */
    uint64_t other; /* samples of values that are not in the table */
    uint32_t count;
    em_value_count top[EM_MAX_VALUES]; /* the most frequent first */
} em_values;

/* A site's address, which is fixed until the loader is released; NULL for an unknown key. */
em_value_site *em_value_site_find(const em_profile *profile, uint32_t key);

/* Counts one sample. A NULL site is ignored, and UINTPTR_MAX always counts as "other". */
void em_value_record(em_value_site *site, uintptr_t value);

/* A cheaper way for compiled code to count a site's usual value. If the result's `value` is the
 * sample, add one to its `count`; if not, call em_value_record. Its address is as fixed as the
 * site's. It is NULL if the collector's counters are not PLAIN, or its strategy guards every
 * sample. */
em_value_count *em_value_site_first(em_value_site *site);

/* Reads a site. A compiler uses em_job_values instead, which keeps the values alive. */
em_status em_value_read(const em_profile *profile, uint32_t key, em_values *values,
                        em_error *error);

EM_END_DECLS

#endif
