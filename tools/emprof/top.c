/* `top`: the hottest methods, as text, CSV or JSON. In the last two, shares are percentages of the
 * whole profile's opcodes, however few rows are shown; or of its calls, if it has no opcodes. Time,
 * where the profile has it, gives the order and has columns of its own. */
#include "tools/emprof/base/terminal.h"
#include "tools/emprof/base/text.h"
#include "tools/emprof/commands.h"
#include "tools/emprof/read/read.h"
#include "tools/emprof/totals.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct row {
    size_t index;
    method_ref method;
    double share;
    double cumulative;
    const struct profile *profile;
};

static void print_rows(const struct profile *profile, const struct options *options,
                       void (*print)(const struct row *row))
{
    const uint64_t total = profile->opcodes ? profile->opcodes : profile->calls;
    uint64_t sum = 0;
    for (size_t i = 0, shown = 0; i < profile->method_count && shown < options->limit; i++) {
        method_ref method = profile->methods[i];
        const uint64_t work = profile->opcodes ? method->opcodes : method->calls;
        if (work < options->minimum)
            continue;
        sum = add_counts(sum, work);
        print(&(struct row){shown++, method, percent(work, total), percent(sum, total), profile});
    }
}

static void print_csv_row(const struct row *row)
{
    method_ref method = row->method;
    put_csv_text(method->name, stdout);
    put_csv_work(row->profile, work_of(method), row->share, row->cumulative);
    printf(",%s,%s", em_state_name(method->state), em_counts_name(method->counts));
    end_csv_row(row->profile, work_of(method), method_time(method));
}

static void print_json_row(const struct row *row)
{
    method_ref method = row->method;
    fputs(row->index ? ",\n" : "\n", stdout);
    json_t *object = require_memory(json_pack("{so}", "method", json_name(method->name)));
    set_work(object, row->profile, work_of(method), row->share, row->cumulative);
    set_member(object, "state", json_string(em_state_name(method->state)));
    set_member(object, "counts", json_string(em_counts_name(method->counts)));
    put_json_row(object, row->profile, method_time(method));
}

/* What the rows leave out goes in members that a whole profile does not have. */
static void end_json(const struct profile *profile)
{
    json_t *skipped = require_memory(json_array());
    for (size_t i = 0; i < profile->method_count; i++) {
        if (profile->methods[i]->state == EM_STATE_SKIPPED)
            append(skipped, json_name(profile->methods[i]->name));
    }
    if (json_array_size(skipped) > 0) {
        fputs(",\"skipped\":", stdout);
        put_json(json_incref(skipped), stdout);
    }
    json_decref(skipped);
    if (profile_has_scope(profile))
        printf(",\"charged\":%" PRIu64 ",\"elsewhere\":%" PRIu64, profile->charged,
               profile_stat(profile, STAT_ELSEWHERE));
    if (profile->time)
        printf(",\"time_ns\":%" PRIu64, profile->time);
    if (em_snapshot_note(profile->snapshot, 0)) {
        fputs(",\"notes\":", stdout);
        put_json(profile_notes(profile), stdout);
    }
    puts("}");
}

int run_top(const struct options *options)
{
    const enum top_format format = (enum top_format)choose(
        "top", "format", options->format, (const char *const[]){"text", "csv", "json", NULL});
    const enum grouping grouping =
        (enum grouping)choose("top", "--by", options->grouping,
                              (const char *const[]){"method", "class", "package", NULL});
    struct profile profile = profile_read_within(options->operands[0], &options->scope);
    if (profile.is_narrowed && profile.method_count == 0)
        fail("--include and --exclude leave no method of %s", profile.path);
    if (grouping != BY_METHOD) {
        print_totals(&profile, grouping, format, options);
    } else if (format == TOP_CSV) {
        fputs("method,calls,opcodes,share,cumulative,state,counts", stdout);
        end_csv_titles(&profile);
        print_rows(&profile, options, print_csv_row);
    } else if (format == TOP_JSON) {
        printf("{\"opcodes\":%" PRIu64 ",\"methods\":[", profile.opcodes);
        print_rows(&profile, options, print_json_row);
        fputs("\n]", stdout);
    } else {
        const em_report_options report = {
            .limit = options->limit, .minimum = options->minimum, .width = terminal_width()};
        profile_report(&profile, EM_REPORT_TOP, report, stdout);
    }
    const uint64_t elsewhere = profile_stat(&profile, STAT_ELSEWHERE);
    if (format == TOP_TEXT && elsewhere > 0)
        printf("~%s more opcodes ran, which they are not known to have led to.\n",
               grouped(elsewhere).text);
    if (format == TOP_JSON)
        end_json(&profile);
    if (format == TOP_CSV)
        profile_warn(&profile);
    profile_free(&profile);
    return EXIT_SUCCESS;
}
