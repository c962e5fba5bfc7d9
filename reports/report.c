/* The reports for people: hottest methods, blocks and traces. Each ranks rows by a count. */
#include "port/error.h"
#include "port/file.h"
#include "port/number.h"
#include "port/text.h"
#include "reports/compiles.h"
#include "reports/snapshot.h"

#include <em/report.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    NARROWEST_NAME = 24,
    MOST_SKIPPED = 10
};

struct row {
    uint64_t count;
    const em_method_record *method;
    const em_trace_record *trace;
    uint64_t time; /* of a method among the hottest, which ranks before its count */
};

struct report {
    const em_snapshot *snapshot;
    em_report_options options;
    FILE *out;
    struct heap heap;
    struct row *rows;
    size_t row_count; /* that are shown */
    size_t capacity;
    uint64_t total; /* of all rows, shown or not */
    uint64_t total_time;
    size_t methods_by_counts[EM_COUNTS_NONE + 1];
    uint64_t charged; /* of all rows too */
    bool has_opcodes;
};

/* Moves past a character, and gives the columns that it may take: two from Hangul upwards. */
static size_t next_columns(const char **text)
{
    char shown[SHOWN_SIZE];
    const uint32_t c = emi_next_character(text);
    const size_t length = emi_show_character(c, shown);
    return shown[0] == '\\' ? length : c >= 0x1100 ? 2 : 1;
}

static size_t columns_between(const char *text, const char *end)
{
    size_t columns = 0;
    while (text < end)
        columns += next_columns(&text);
    return columns;
}

static void put_span(FILE *out, const char *text, const char *end)
{
    while (text < end) {
        char shown[SHOWN_SIZE];
        fwrite(shown, 1, emi_show_character(emi_next_character(&text), shown), out);
    }
}

/* A name that does not fit after `used` columns loses its descriptor, which tells the least, and
 * then its start. */
static void put_name(const struct report *report, const char *name, int used)
{
    const size_t width = report->options.width;
    const size_t room =
        width ? larger(NARROWEST_NAME, subtract_capped(width, (uint64_t)used)) : SIZE_MAX;
    const char *end = name + strlen(name);
    const char *ending = "\n";
    if (columns_between(name, end) > room && strchr(name, '(')) {
        end = strrchr(name, '(');
        ending = "(..)\n";
    }
    size_t columns = columns_between(name, end) + strlen(ending) - 1;
    if (columns > room) {
        fputs("...", report->out);
        while (columns + 3 > room)
            columns -= next_columns(&name);
    }
    put_span(report->out, name, end);
    fputs(ending, report->out);
}

static void put_listing(const struct report *report, const char *title, const char *text)
{
    if (!text)
        return;
    fprintf(report->out, "%s:\n", title);
    for (bool at_start = true; *text;) {
        fputs(at_start ? "  " : "", report->out);
        const uint32_t c = emi_next_character(&text);
        char shown[SHOWN_SIZE] = {(char)c};
        fwrite(shown, 1, c == '\n' || c == '\t' ? 1 : emi_show_character(c, shown), report->out);
        at_start = c == '\n';
        fputs(!*text && !at_start ? "\n" : "", report->out);
    }
}

static bool add_row(struct report *report, struct row row)
{
    report->total = add_capped(report->total, row.count);
    report->total_time = add_capped(report->total_time, row.time);
    if (row.count < report->options.minimum ||
        (report->options.method && strcmp(report->options.method, row.method->name) != 0))
        return true;
    struct row *rows = emi_reserve(&report->heap, report->rows, sizeof row, &report->capacity,
                                   report->row_count + 1);
    if (!rows)
        return false;
    report->rows = rows;
    rows[report->row_count++] = row;
    return true;
}

static uint64_t time_of(const em_method_record *method)
{
    uint64_t time = 0;
    for (uint32_t i = 0; i < method->time_count; i++)
        time = add_capped(time, method->times[i].count);
    return time;
}

static bool add_rows(struct report *report, em_report_kind kind, const em_method_record *method)
{
    if (kind == EM_REPORT_TOP)
        return add_row(report, (struct row){report->has_opcodes ? method->opcodes : method->calls,
                                            method, NULL, time_of(method)});
    if (kind == EM_REPORT_BLOCKS) {
        uint64_t sum = 0;
        for (uint32_t i = 0; i < method->block_count; i++)
            sum = add_capped(sum, method->blocks[i].count);
        return method->block_count == 0 || add_row(report, (struct row){sum, method, NULL});
    }
    for (uint32_t i = 0; i < method->trace_count; i++) {
        if (!add_row(report, (struct row){method->traces[i].count, method, &method->traces[i]}))
            return false;
    }
    return true;
}

static int compare_rows(const void *left, const void *right)
{
    const struct row *a = left;
    const struct row *b = right;
    int order = compare_numbers(b->time, a->time);
    order = order ? order : compare_numbers(b->count, a->count);
    order = order ? order : compare_numbers(b->method->calls, a->method->calls);
    order = order ? order : strcmp(a->method->name, b->method->name);
    return order || !a->trace ? order : compare_numbers(a->trace->offset, b->trace->offset);
}

static em_status rank(struct report *report, const em_snapshot *snapshot, em_report_kind kind,
                      em_error *error)
{
    for (size_t i = 0; i < snapshot->method_count; i++) {
        report->has_opcodes |= snapshot->methods[i].record->opcodes > 0;
        report->charged = add_capped(report->charged, snapshot->methods[i].record->charged);
        report->methods_by_counts[snapshot->methods[i].record->counts]++;
    }
    for (size_t i = 0; i < snapshot->method_count; i++) {
        if (!add_rows(report, kind, snapshot->methods[i].record))
            return FAIL_MEMORY(error);
    }
    if (report->row_count > 0)
        qsort(report->rows, report->row_count, sizeof *report->rows, compare_rows);
    if (report->options.limit > 0)
        report->row_count = smaller(report->row_count, report->options.limit);
    return EM_OK;
}

static double percent(const struct report *report, uint64_t part)
{
    const uint64_t whole = report->total_time ? report->total_time : report->total;
    return whole ? 100 * (double)part / (double)whole : 0;
}

static int width_of(uint64_t count, const char *title)
{
    return (int)larger(strlen(emi_grouped(count).text), strlen(title));
}

static bool is_skipped(const em_method_record *method)
{
    return method->state == EM_STATE_SKIPPED;
}

static bool is_larger(const em_method_record *a, const em_method_record *b)
{
    return a->bytecode_size != b->bytecode_size ? a->bytecode_size > b->bytecode_size
                                                : strcmp(a->name, b->name) < 0;
}

/* Any of them may be the hottest of all. The largest come first, as the likeliest. */
static void put_skipped(const struct report *report)
{
    const em_method_record *last = NULL;
    for (size_t shown = 0;; shown++) {
        const em_method_record *next = NULL;
        size_t left = 0;
        for (size_t i = 0; i < report->snapshot->method_count; i++) {
            const em_method_record *method = report->snapshot->methods[i].record;
            if (!is_skipped(method) || (last && !is_larger(last, method)))
                continue;
            left++;
            next = !next || is_larger(method, next) ? method : next;
        }
        if (!next)
            return;
        if (shown == MOST_SKIPPED) {
            fprintf(report->out, "  and %s more\n", emi_grouped(left).text);
            return;
        }
        fputs(shown ? "  " : "Skipped, so their work is missing; 'emprof why' has the reasons:\n  ",
              report->out);
        put_name(report, next->name, 2);
        last = next;
    }
}

/* The figure methods_not_kept gets a sentence too, unless a note tells of it. */
static void put_notes(const struct report *report)
{
    static const char key[] = "em.profile.keepUnloaded";
    const em_snapshot *snapshot = report->snapshot;
    bool is_told = false;
    for (size_t i = 0; i < snapshot->note_count; i++) {
        const char *text = snapshot->notes[i].text;
        put_span(report->out, text, text + strlen(text));
        fputc('\n', report->out);
        is_told |= strstr(text, key) != NULL;
    }
    const uint64_t lost = emi_snapshot_figure(snapshot, "methods_not_kept");
    if (lost > 0 && !is_told)
        fprintf(report->out,
                "unloaded: the counts of %s of the methods are left out; %s keeps them\n",
                emi_grouped(lost).text, key);
}

static void put_caveats(const struct report *report)
{
    static const char *const meanings[] = {
        [EM_COUNTS_STOPPED] = "stopped counting when they were promoted or inlined",
        [EM_COUNTS_SAMPLED] = "were counted only in part, or not exactly",
        [EM_COUNTS_DECAYED] = "had their counts halved at intervals",
        [EM_COUNTS_NONE] = "had no counters"};
    for (em_counts counts = EM_COUNTS_STOPPED; counts <= EM_COUNTS_NONE; counts++) {
        if (report->methods_by_counts[counts] > 0)
            fprintf(report->out, "%s: %s of the methods %s\n", em_counts_name(counts),
                    emi_grouped(report->methods_by_counts[counts]).text, meanings[counts]);
    }
}

static void put_total(const struct report *report)
{
    const uint64_t outside = emi_snapshot_figure(report->snapshot, "sampled_outside_ns");
    if (report->total_time == 0 && report->charged > 0) {
        fprintf(report->out, "~%s opcodes executed; ~%s of them in code that is not listed\n",
                emi_grouped(report->total).text, emi_grouped(report->charged).text);
        return;
    }
    if (report->total_time == 0) {
        fprintf(report->out,
                report->has_opcodes ? "%s opcodes executed\n"
                                    : "%s calls; no opcodes were counted\n",
                emi_grouped(report->total).text);
        return;
    }
    fprintf(report->out, "%s in methods; shares are of this time\n",
            emi_duration((double)report->total_time).text);
    if (outside > 0)
        fprintf(report->out, "%s more outside them, in the VM itself or in native code\n",
                emi_duration((double)outside).text);
}

static void put_top(const struct report *report)
{
    uint64_t most_calls = 0;
    uint64_t most_opcodes = 0;
    for (size_t i = 0; i < report->row_count; i++) {
        most_calls = larger(most_calls, report->rows[i].method->calls);
        most_opcodes = larger(most_opcodes, report->rows[i].method->opcodes);
    }
    const int opcodes = width_of(most_opcodes, "opcodes") + (report->charged > 0);
    const int calls = width_of(most_calls, "calls");
    const int time = report->total_time ? 9 : 0;
    put_total(report);
    fprintf(report->out, " share  cumul%*s %*s %*s counts   method\n", time, time ? "time" : "",
            opcodes, "opcodes", calls, "calls");
    uint64_t so_far = 0;
    for (const struct row *row = report->rows; row && row < report->rows + report->row_count;
         row++) {
        const uint64_t part = time ? row->time : row->count;
        so_far = add_capped(so_far, part);
        char shown[32];
        snprintf(shown, sizeof shown, "%s%.26s", row->method->charged ? "~" : "",
                 row->method->block_count ? emi_grouped(row->method->opcodes).text : "-");
        put_name(report, row->method->name,
                 fprintf(report->out, "%5.1f%% %5.1f%%%*s %*s %*s %-8s ", percent(report, part),
                         percent(report, so_far), time,
                         row->time ? emi_duration((double)row->time).text
                         : time    ? "-"
                                   : "",
                         opcodes, shown, calls,
                         row->method->counts == EM_COUNTS_NONE
                             ? "-"
                             : emi_grouped(row->method->calls).text,
                         em_counts_name(row->method->counts)));
    }
    put_caveats(report);
    put_skipped(report);
}

static uint32_t line_at(const em_graph *graph, uint32_t offset)
{
    uint32_t low = 0;
    for (uint32_t high = graph->line_count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (graph->lines[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? graph->lines[low - 1].line : 0;
}

static void put_method_blocks(const struct report *report, const em_method_record *method)
{
    const em_graph *graph = &method->graph;
    fputs("\nmethod ", report->out);
    put_name(report, method->name, 7);
    fprintf(report->out, "calls: %s; counts: %s%s\n", emi_grouped(method->calls).text,
            em_counts_name(method->counts), method->derived ? ", partly derived" : "");
    put_listing(report, "schedule", method->schedule);
    fprintf(report->out, "  block %15s%s\n", "count",
            graph->block_count ? "  offset  instructions   line" : "");
    for (uint32_t i = 0; i < method->block_count; i++) {
        const em_key_count *count = &method->blocks[i];
        fprintf(report->out, "%7" PRIu32 " %15s", count->key, emi_grouped(count->count).text);
        if (graph->block_count > 0) {
            const em_block *block = &graph->blocks[count->key];
            fprintf(report->out, " %7" PRIu32 " %13" PRIu32 " %6" PRIu32, block->offset,
                    block->instructions, line_at(graph, block->offset));
        }
        fputc('\n', report->out);
    }
    put_listing(report, "code", method->code);
}

static void put_blocks(const struct report *report)
{
    fputs("---- start of block counts ----\n", report->out);
    for (size_t i = 0; i < report->row_count; i++)
        put_method_blocks(report, report->rows[i].method);
    fputs("\n---- end of block counts ----\n", report->out);
}

static void put_traces(const struct report *report)
{
    const int width = width_of(report->row_count ? report->rows[0].count : 0, "count");
    fprintf(report->out, "%s entries into compiled code\n", emi_grouped(report->total).text);
    fprintf(report->out, " share %*s offset length  line counts   step       method\n", width,
            "count");
    for (const struct row *row = report->rows; row && row < report->rows + report->row_count;
         row++) {
        const em_trace_record *trace = row->trace;
        char step[48];
        em_printable(trace->step, step, sizeof step);
        put_name(
            report, row->method->name,
            fprintf(report->out, "%5.1f%% %*s %6" PRIu32 " %6" PRIu32 " %5" PRIu32 " %-8s %-10s ",
                    percent(report, row->count), width, emi_grouped(row->count).text, trace->offset,
                    trace->length, trace->line, em_counts_name(trace->counts), step));
    }
}

static void put_compiles(const struct report *report, const em_snapshot *snapshot)
{
    const em_report_options *options = &report->options;
    size_t left = options->limit ? options->limit : SIZE_MAX;
    emi_compiles_header(report->out);
    for (size_t i = 0; i < snapshot->event_count && left > 0; i++) {
        const em_event *event = snapshot->events[i];
        if (event->kind != EM_EVENT_COMPILED ||
            (options->method && strcmp(options->method, event->method) != 0))
            continue;
        emi_compiles_row(report->out, (const char *const[]){event->method, NULL}, event);
        left--;
    }
}

em_status em_report(const em_snapshot *snapshot, em_report_kind kind,
                    const em_report_options *options, FILE *out, em_error *error)
{
    static void (*const writers[])(const struct report *) = {put_top, put_blocks, put_traces};
    REQUIRE(snapshot && out && (uint32_t)kind <= EM_REPORT_COMPILES, error);
    struct report report = {
        .snapshot = snapshot, .out = out, .heap.allocator = snapshot->heap.allocator};
    if (options)
        TRY(COPY_SIZED(&report.options, options, em_report_options, width, error));
    em_status status = EM_OK;
    if (kind == EM_REPORT_COMPILES) {
        put_compiles(&report, snapshot);
    } else {
        status = rank(&report, snapshot, kind, error);
        if (status == EM_OK) {
            writers[kind](&report);
            put_notes(&report);
        }
    }
    emi_free(&report.heap, report.rows, report.capacity * sizeof *report.rows);
    return status == EM_OK ? emi_file_flush(out, "the report", error) : status;
}
