#include "tools/emprof/totals.h"

#include "tools/emprof/base/terminal.h"
#include "tools/emprof/base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct total {
    char *name;
    uint64_t work; /* what it is ranked by, after time */
    struct work counted;
    uint64_t methods;
    em_counts counts; /* the worst of its methods' */
    uint64_t time;
    double share;
    double cumulative;
};

struct totals {
    const char *noun;
    struct total *rows;
    size_t count;
    size_t shown;
};

static char *group_name(method_ref record, enum grouping grouping)
{
    if (record->verbatim)
        return formatted(grouping == BY_CLASS ? "(no class)" : "(no package)");
    const char *method = record->name;
    const struct name_parts parts = split_name(method);
    if (grouping == BY_CLASS)
        return formatted("%.*s", (int)parts.class_name, method);
    return parts.package ? formatted("%.*s", (int)parts.package - 1, method)
                         : formatted("(no package)");
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const struct total *)left)->name, ((const struct total *)right)->name);
}

static int compare_work(const void *left_place, const void *right_place)
{
    const struct total *left = left_place;
    const struct total *right = right_place;
    if (left->time != right->time)
        return COMPARE(right->time, left->time);
    return left->work != right->work ? COMPARE(right->work, left->work)
                                     : compare_names(left, right);
}

static void add_to(struct total *sum, struct total *part)
{
    sum->work = add_counts(sum->work, part->work);
    sum->counted.opcodes = add_counts(sum->counted.opcodes, part->counted.opcodes);
    sum->counted.calls = add_counts(sum->counted.calls, part->counted.calls);
    sum->counted.charged = add_counts(sum->counted.charged, part->counted.charged);
    sum->counted.allocated = add_counts(sum->counted.allocated, part->counted.allocated);
    sum->counted.copied = add_counts(sum->counted.copied, part->counted.copied);
    sum->counted.lacks_bytes |= part->counted.lacks_bytes;
    sum->counted.has_opcodes |= part->counted.has_opcodes;
    sum->counted.has_calls |= part->counted.has_calls;
    sum->time = add_counts(sum->time, part->time);
    sum->methods += part->methods;
    sum->counts = part->counts > sum->counts ? part->counts : sum->counts;
    free(part->name);
}

static struct totals add_up(const struct profile *profile, enum grouping grouping)
{
    struct total *rows = allocate(profile->method_count, sizeof *rows);
    for (size_t i = 0; i < profile->method_count; i++) {
        method_ref method = profile->methods[i];
        rows[i] = (struct total){group_name(method, grouping),
                                 profile->opcodes ? method->opcodes : method->calls,
                                 work_of(method),
                                 1,
                                 method->counts,
                                 method_time(method)};
    }
    qsort(rows, profile->method_count, sizeof *rows, compare_names);
    size_t count = 0;
    for (size_t i = 0; i < profile->method_count; i++) {
        if (count > 0 && compare_names(&rows[count - 1], &rows[i]) == 0)
            add_to(&rows[count - 1], &rows[i]);
        else
            rows[count++] = rows[i];
    }
    qsort(rows, count, sizeof *rows, compare_work);
    return (struct totals){grouping == BY_CLASS ? "class" : "package", rows, count};
}

/* Moves the rows to show to the front. Text has one share, which is of time if there is any. */
static void choose_rows(struct totals *totals, const struct profile *profile, bool is_of_time,
                        const struct options *options)
{
    const uint64_t whole = is_of_time         ? profile->time
                           : profile->opcodes ? profile->opcodes
                                              : profile->calls;
    uint64_t so_far = 0;
    for (size_t i = 0; i < totals->count && totals->shown < options->limit; i++) {
        struct total row = totals->rows[i];
        if (row.work < options->minimum)
            continue;
        const uint64_t part = is_of_time ? row.time : row.work;
        so_far = add_counts(so_far, part);
        row.share = percent(part, whole);
        row.cumulative = percent(so_far, whole);
        totals->rows[i] = totals->rows[totals->shown];
        totals->rows[totals->shown++] = row;
    }
}

struct work work_of(method_ref method)
{
    return (struct work){method->calls,
                         method->opcodes,
                         method->counts != EM_COUNTS_NONE,
                         method->block_count > 0,
                         method_lacks_bytes(method) || method->counts == EM_COUNTS_NONE,
                         method->charged,
                         method->allocated,
                         method->copied};
}

static bool has_share(const struct profile *profile, struct work work)
{
    return profile->opcodes ? work.has_opcodes : work.has_calls;
}

void put_csv_work(const struct profile *profile, struct work work, double share, double cumulative)
{
    putchar(',');
    if (work.has_calls)
        printf("%" PRIu64, work.calls);
    putchar(',');
    if (work.has_opcodes)
        printf("%" PRIu64, work.opcodes);
    putchar(',');
    if (has_share(profile, work))
        printf("%.4f", share);
    printf(",%.4f", cumulative);
}

static json_t *json_percent(double share)
{
    return json_real(round(share * 1e4) / 1e4);
}

void set_work(json_t *row, const struct profile *profile, struct work work, double share,
              double cumulative)
{
    set_member(row, "calls", work.has_calls ? json_count(work.calls) : json_null());
    set_member(row, "opcodes", work.has_opcodes ? json_count(work.opcodes) : json_null());
    set_member(row, "share", has_share(profile, work) ? json_percent(share) : json_null());
    set_member(row, "cumulative", json_percent(cumulative));
    if (profile_has_scope(profile))
        set_member(row, "charged", json_count(work.charged));
    if (profile->has_bytes) {
        set_member(row, "allocated", work.lacks_bytes ? json_null() : json_count(work.allocated));
        set_member(row, "copied", work.lacks_bytes ? json_null() : json_count(work.copied));
    }
}

void end_csv_titles(const struct profile *profile)
{
    printf("%s%s\n", profile->time ? ",time_ns,time_share" : "",
           profile_has_scope(profile) ? ",charged" : "");
}

void end_csv_row(const struct profile *profile, struct work work, uint64_t time)
{
    if (profile->time)
        printf(",%" PRIu64 ",%.4f", time, percent(time, profile->time));
    if (profile_has_scope(profile))
        printf(",%" PRIu64, work.charged);
    putchar('\n');
}

void put_json_row(json_t *row, const struct profile *profile, uint64_t time)
{
    if (profile->time) {
        set_member(row, "time_ns", json_count(time));
        set_member(row, "time_share", json_percent(percent(time, profile->time)));
    }
    put_json(row, stdout);
}

static const char *counts_word(const struct total *row)
{
    return row->counts == EM_COUNTS_NONE && row->counted.has_calls ? "partial"
                                                                   : em_counts_name(row->counts);
}

static void print_text(const struct profile *profile, const struct totals *totals)
{
    const int opcodes = column_width(profile->opcodes, "opcodes") + (profile->charged > 0);
    const int calls = column_width(profile->calls, "calls");
    const int time = profile->time ? 9 : 0;
    if (profile->time)
        printf("%s in methods; shares are of this time\n", duration(profile->time).text);
    else if (profile->opcodes)
        printf("%s opcodes executed\n", estimated(profile->opcodes, profile->charged > 0).text);
    else
        printf("%s calls; no opcodes were counted\n", grouped(profile->calls).text);
    printf(" share  cumul%*s %*s %*s methods counts   %s\n", time, time ? "time" : "", opcodes,
           "opcodes", calls, "calls", totals->noun);
    for (const struct total *row = totals->rows; row < totals->rows + totals->shown; row++) {
        const int used =
            printf("%5.1f%% %5.1f%%%*s %*s %*s %7s %-8s ", row->share, row->cumulative, time,
                   row->time ? duration(row->time).text
                   : time    ? "-"
                             : "",
                   opcodes,
                   row->counted.has_opcodes
                       ? estimated(row->counted.opcodes, row->counted.charged > 0).text
                       : "-",
                   calls, row->counted.has_calls ? grouped(row->counted.calls).text : "-",
                   grouped(row->methods).text, counts_word(row));
        print_name_line(row->name, (size_t)used);
    }
    size_t uncounted = 0;
    for (size_t i = 0; i < profile->method_count; i++)
        uncounted += profile->methods[i]->counts == EM_COUNTS_NONE;
    if (uncounted)
        printf("none, partial: %s of the methods had no counters\n", grouped(uncounted).text);
    print_notes(profile);
}

static void print_csv(const struct profile *profile, const struct totals *totals)
{
    printf("%s,calls,opcodes,share,cumulative,methods,counts", totals->noun);
    end_csv_titles(profile);
    for (const struct total *row = totals->rows; row < totals->rows + totals->shown; row++) {
        put_csv_text(row->name, stdout);
        put_csv_work(profile, row->counted, row->share, row->cumulative);
        printf(",%" PRIu64 ",%s", row->methods, counts_word(row));
        end_csv_row(profile, row->counted, row->time);
    }
}

static void print_json(const struct profile *profile, const struct totals *totals, const char *key)
{
    printf("{\"opcodes\":%" PRIu64 ",\"%s\":[", profile->opcodes, key);
    for (const struct total *row = totals->rows; row < totals->rows + totals->shown; row++) {
        fputs(row > totals->rows ? ",\n" : "\n", stdout);
        json_t *object = require_memory(json_pack("{so}", totals->noun, json_name(row->name)));
        set_work(object, profile, row->counted, row->share, row->cumulative);
        set_member(object, "methods", json_count(row->methods));
        set_member(object, "counts", json_string(counts_word(row)));
        put_json_row(object, profile, row->time);
    }
    fputs("\n]", stdout);
}

void print_totals(const struct profile *profile, enum grouping grouping, enum top_format format,
                  const struct options *options)
{
    struct totals totals = add_up(profile, grouping);
    choose_rows(&totals, profile, format == TOP_TEXT && profile->time, options);
    if (format == TOP_TEXT)
        print_text(profile, &totals);
    else if (format == TOP_CSV)
        print_csv(profile, &totals);
    else
        print_json(profile, &totals, grouping == BY_CLASS ? "classes" : "packages");
    for (size_t i = 0; i < totals.count; i++)
        free(totals.rows[i].name);
    free(totals.rows);
}
