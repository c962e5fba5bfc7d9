#include "reports/compiles.h"

#include "port/text.h"

#include <inttypes.h>
#include <string.h>

void emi_compiles_header(FILE *out)
{
    fputs("Method,Step,BytecodeSize,Phases,TotalNs,InlineCalls,InlineCandidates,InlineAlways,"
          "InlineForce,InlineDiscretionary,InlineUnprofitable,InlineEarlyFail,InlineImport,"
          "InlineLateFail,InlineSuccess\n",
          out);
}

/* A spreadsheet would take a cell that starts like a formula or a number for one. */
static void open_cell(FILE *out, const char *first)
{
    first += strspn(first, " ");
    fputs(*first && strchr("=+-@0123456789", *first) ? "\"'" : "\"", out);
}

static void put_text(FILE *out, const char *text)
{
    while (*text) {
        char shown[SHOWN_SIZE];
        const size_t length = emi_show_character(emi_next_character(&text), shown);
        fwrite(shown, 1, length, out);
        if (shown[0] == '"')
            fputc('"', out);
    }
}

static void put_cell(FILE *out, const char *const *parts)
{
    open_cell(out, *parts[0] || !parts[1] ? parts[0] : parts[1]);
    for (; *parts; parts++)
        put_text(out, *parts);
    fputs("\",", out);
}

void emi_compiles_row(FILE *out, const char *const *name, const em_event *event)
{
    put_cell(out, name);
    put_cell(out, (const char *const[]){event->step ? event->step : "", NULL});
    fprintf(out, "%" PRIu32 ",", event->bytecode_size);
    open_cell(out, event->phase_count ? event->phases[0].name : "a");
    for (uint32_t i = 0; i < event->phase_count; i++) {
        fputs(i ? ";" : "", out);
        put_text(out, event->phases[i].name);
        fprintf(out, ":%" PRIu64, event->phases[i].count);
    }
    fprintf(out, "\",%" PRIu64, event->duration);
    int64_t noted[EM_INLINE_EVENTS];
    for (size_t i = 0; i < EM_INLINE_EVENTS; i++)
        noted[i] = event->inlines[i];
    for (size_t i = EM_INLINE_CALL; i <= EM_INLINE_UNPROFITABLE; i++)
        fprintf(out, ",%" PRId64, noted[i]);
    const int64_t early_failures = noted[EM_INLINE_CANDIDATE] - noted[EM_INLINE_ALWAYS] -
                                   noted[EM_INLINE_FORCED] -
                                   (noted[EM_INLINE_DISCRETIONARY] - noted[EM_INLINE_UNPROFITABLE]);
    fprintf(out, ",%" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64 "\n", early_failures,
            noted[EM_INLINE_IMPORT], noted[EM_INLINE_IMPORT] - noted[EM_INLINE_SUCCESS],
            noted[EM_INLINE_SUCCESS]);
}
