/* `stats`, `origin`, `blocks` and `traces`: the commands that print what the library gives them. */
#include "tools/emprof/base/terminal.h"
#include "tools/emprof/base/text.h"
#include "tools/emprof/commands.h"
#include "tools/emprof/profile/origin.h"
#include "tools/emprof/read/read.h"

#include <inttypes.h>
#include <stdlib.h>

int run_stats(const struct options *options)
{
    struct profile profile = profile_read(options->operands[0]);
    const em_named_count *stat = NULL;
    for (size_t i = 0; (stat = em_snapshot_stat(profile.snapshot, i)); i++) {
        put_printable(stat->name, stdout);
        printf("=%" PRIu64 "\n", stat->count);
    }
    profile_free(&profile);
    return EXIT_SUCCESS;
}

int run_origin(const struct options *options)
{
    struct profile profile = profile_read(options->operands[0]);
    if (!em_snapshot_process(profile.snapshot, 0))
        fail("%s names no process: %s", profile.path,
             profile.method_count ? "it is of an earlier release" : "nothing was recorded");
    const em_process *process = NULL;
    for (size_t i = 0; (process = em_snapshot_process(profile.snapshot, i)); i++) {
        char *story = process_story(process);
        put_printable(story, stdout);
        putchar('\n');
        free(story);
    }
    const uint64_t more = profile_stat(&profile, "processes_not_kept");
    if (more)
        printf("and %s more\n", grouped(more).text);
    profile_free(&profile);
    return EXIT_SUCCESS;
}

int run_blocks(const struct options *options)
{
    struct profile profile = profile_read(options->operands[0]);
    profile_narrow(&profile, options->operands[1]);
    bool has_blocks = false;
    for (size_t i = 0; i < profile.method_count; i++)
        has_blocks |= profile.methods[i]->block_count > 0;
    if (!has_blocks)
        fail("%s has no block counts: no edge or block collector counted it (%s)", profile.only,
             profile.methods[0]->why);
    profile_report(&profile, EM_REPORT_BLOCKS, (em_report_options){.width = terminal_width()},
                   stdout);
    profile_free(&profile);
    return EXIT_SUCCESS;
}

int run_traces(const struct options *options)
{
    struct profile profile = profile_read(options->operands[0]);
    const em_report_options report = {.limit = options->limit, .width = terminal_width()};
    profile_report(&profile, EM_REPORT_TRACES, report, stdout);
    profile_free(&profile);
    return EXIT_SUCCESS;
}
