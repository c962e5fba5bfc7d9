/* `export`: picks the format and the file. An export that fails leaves an earlier one as it was. */
#include "tools/emprof/base/fail.h"
#include "tools/emprof/base/files.h"
#include "tools/emprof/commands.h"
#include "tools/emprof/coverage/reports.h"
#include "tools/emprof/export/formats.h"
#include "tools/emprof/read/read.h"

#include <em/file.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void export_inline_csv(const struct export_job *job)
{
    profile_report(job->profile, EM_REPORT_COMPILES, (em_report_options){0}, job->out);
}

static const struct format {
    const char *name;
    void (*write)(const struct export_job *job);
} formats[] = {{"html", export_html},
               {"dot", export_dot},
               {"lcov", export_lcov},
               {"jacoco", export_jacoco},
               {"callgrind", export_callgrind},
               {"trace", export_trace},
               {"inline-csv", export_inline_csv}};

static const struct format *find_format(const char *name)
{
    static const char choices[] = "html, dot, lcov, jacoco, callgrind, trace or inline-csv";
    if (!name)
        fail_usage("export needs --format, with %s", choices);
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (strcmp(name, formats[i].name) == 0)
            return &formats[i];
    }
    fail_usage("export has no format '%s'; choose %s", name, choices);
}

static void check_paths(const struct options *options)
{
    if (options->output && is_same_file(options->operands[0], options->output))
        fail("%s is the profile itself; choose another name for the export", options->output);
    for (size_t i = 0; i < options->sources.count; i++) {
        struct stat status;
        if (stat(options->sources.items[i], &status) != 0 || !S_ISDIR(status.st_mode))
            fail("--source: %s is not a folder", options->sources.items[i]);
    }
    if (options->classes.count > 0 && strcmp(options->format, "lcov") != 0 &&
        strcmp(options->format, "jacoco") != 0)
        fail_usage("--classes is for --format lcov and jacoco");
}

/* Of a file that is there, only an earlier export is replaced. These are how each format starts. */
static void write_file(const char *path, const char *text, size_t size)
{
    static const char *const starts[] = {"<!DOCTYPE html>*<title>libem profile</title>*",
                                         "digraph profile {*",
                                         "TN:*SF:*",
                                         "<?xml *<report name=\"emprof\">*",
                                         "# callgrind format*creator: emprof*",
                                         "{\"displayTimeUnit\":\"ms\",\"traceEvents\":*",
                                         "Method,Step,BytecodeSize,*",
                                         NULL};
    em_error error;
    require_ok(em_file_write(path, starts, text, size, &error), &error);
}

int run_export(const struct options *options)
{
    const struct format *format = find_format(options->format);
    check_paths(options);
    struct profile profile = profile_read_within(options->operands[0], &options->scope);
    if (options->operand_count > 1)
        profile_narrow(&profile, options->operands[1]);
    char *text = NULL;
    size_t size = 0;
    FILE *out = require_memory(open_memstream(&text, &size));
    struct sources sources = sources_open(options->sources);
    format->write(
        &(struct export_job){&profile, &sources, options->classes, out, options->allows_skipped});
    sources_close(&sources);
    if (format->write != export_html && format->write != export_callgrind)
        profile_warn(&profile);
    const bool is_whole = !ferror(out);
    require_memory(fclose(out) == 0 && is_whole ? text : NULL);
    if (options->output)
        write_file(options->output, text, size);
    else
        fwrite(text, 1, size, stdout);
    free(text);
    profile_free(&profile);
    return EXIT_SUCCESS;
}
