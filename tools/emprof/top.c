/* `top`: the hottest methods, as text, CSV or JSON. Shares are percentages of the whole profile's
 * opcodes, however few rows are shown; or of its calls, if it has no opcodes. */
#include "tools/emprof/commands.h"
#include "tools/emprof/profile.h"
#include "tools/emprof/terminal.h"
#include "tools/emprof/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct row {
    size_t index;
    method_ref method;
    double share;
    double cumulative;
};

static void print_rows(const struct profile *profile, const struct options *options,
                       void (*print)(const struct row *row))
{
    const uint64_t total = profile->opcodes ? profile->opcodes : profile->calls;
    uint64_t sum = 0;
    for (size_t i = 0; i < profile->method_count && i < options->limit; i++) {
        method_ref method = profile->methods[i];
        const uint64_t work = profile->opcodes ? method->opcodes : method->calls;
        if (work < options->minimum)
            break;
        sum = add_counts(sum, work);
        print(&(struct row){i, method, percent(work, total), percent(sum, total)});
    }
}

static void print_csv_row(const struct row *row)
{
    method_ref method = row->method;
    put_csv_text(method->name, stdout);
    printf(",%" PRIu64 ",%" PRIu64 ",%.4f,%.4f,%s,%s\n", method->calls, method->opcodes, row->share,
           row->cumulative, em_state_name(method->state), em_counts_name(method->counts));
}

static void print_json_row(const struct row *row)
{
    method_ref method = row->method;
    fputs(row->index ? ",\n" : "\n", stdout);
    put_json(json_pack("{so so so sf sf ss ss}", "method", json_name(method->name), "calls",
                       json_count(method->calls), "opcodes", json_count(method->opcodes), "share",
                       round(row->share * 1e4) / 1e4, "cumulative",
                       round(row->cumulative * 1e4) / 1e4, "state", em_state_name(method->state),
                       "counts", em_counts_name(method->counts)),
             stdout);
}

int run_top(const struct options *options)
{
    const char *format = options->format ? options->format : "text";
    const bool is_csv = strcmp(format, "csv") == 0;
    const bool is_json = strcmp(format, "json") == 0;
    if (!is_csv && !is_json && strcmp(format, "text") != 0)
        fail_usage("top has no format '%s'; choose text, csv or json", format);
    struct profile profile = profile_read(options->operands[0]);
    if (is_csv) {
        puts("method,calls,opcodes,share,cumulative,state,counts");
        print_rows(&profile, options, print_csv_row);
    } else if (is_json) {
        printf("{\"opcodes\":%" PRIu64 ",\"methods\":[", profile.opcodes);
        print_rows(&profile, options, print_json_row);
        puts("\n]}");
    } else {
        const em_report_options report = {
            .limit = options->limit, .minimum = options->minimum, .width = terminal_width()};
        profile_report(&profile, EM_REPORT_TOP, report, stdout);
    }
    profile_free(&profile);
    return EXIT_SUCCESS;
}
