/* `top --by class` and `--by package`: the sums over their methods. */
#ifndef EMPROF_TOTALS_H
#define EMPROF_TOTALS_H

#include "tools/emprof/base/options.h"
#include "tools/emprof/profile/profile.h"

enum top_format {
    TOP_TEXT,
    TOP_CSV,
    TOP_JSON
};

enum grouping {
    BY_METHOD,
    BY_CLASS,
    BY_PACKAGE
};

/* It leaves JSON's outer object open. */
void print_totals(const struct profile *profile, enum grouping grouping, enum top_format format,
                  const struct options *options);

/* A row's figures. One that was not counted is empty in CSV and null in JSON, as is its share. */
struct work {
    uint64_t calls;
    uint64_t opcodes;
    bool has_calls;
    bool has_opcodes;
    bool lacks_bytes;
    uint64_t charged;
    uint64_t allocated;
    uint64_t copied;
};

struct work work_of(method_ref method);
void put_csv_work(const struct profile *profile, struct work work, double share, double cumulative);
void set_work(json_t *row, const struct profile *profile, struct work work, double share,
              double cumulative);

/* Each of `top`'s rows ends with its time, if the profile has any, and in CSV then with what it is
 * charged, if any is. The last frees `row`. */
void end_csv_titles(const struct profile *profile);
void end_csv_row(const struct profile *profile, struct work work, uint64_t time);
void put_json_row(json_t *row, const struct profile *profile, uint64_t time);

#endif
