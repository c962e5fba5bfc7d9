/* emprof: records profiles, and reports on them. This file lists the commands and picks one. */
#include "tools/emprof/base/fail.h"
#include "tools/emprof/commands.h"
#include "tools/emprof/coverage/reports.h"
#include "tools/emprof/diff/diff.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HELP_OVERRIDE "  -XX:KEY=VALUE     override a key of the configuration\n"
#define HELP_ROWS "  -n N              show N rows (default 20; 0 for all)\n"
#define HELP_SCOPE                                                                                 \
    "  --include NAME    list only this package or class, and charge it with the\n"                \
    "                    work that it led to elsewhere; '*' stands for any text\n"                 \
    "  --exclude NAME    list all but this one; both options can repeat\n"
#define HELP_METHOD                                                                                \
    "METHOD is pkg/Class.name(descriptor), with slashes or dots, or any part of\n"                 \
    "that which fits only one method.\n"

static const struct command commands[] = {
    {"run", run_run, "+Xo", 1, SIZE_MAX,
     "[-Xem:NAME|FILE] [-XX:KEY=VALUE]... [-o FILE] -- COMMAND...",
     "Run a command, and steer the compilers of every JVM that it starts",
     "  -Xem:NAME|FILE    steer (default) or an .emconf file\n" HELP_OVERRIDE
     "  -o FILE           a profile to write (default none);\n"
     "                    with %p in it, one for each process\n"},
    {"record", run_record, "+Xojiet", 1, SIZE_MAX, "[OPTION]... -- COMMAND...",
     "Run a command, and save the profile of every JVM that it starts",
     "  --jdk             count the JDK's own code too\n"
     "  --skip-build-tool leave out the JVM of Maven, Gradle, Ant or sbt itself\n" HELP_SCOPE
     "  -Xem:NAME|FILE    exact (default), adaptive, periodic or an .emconf file\n" HELP_OVERRIDE
     "  -o FILE           the profile to write (default libem.emprof);\n"
     "                    with %p in it, one for each process\n"},
    {"top", run_top, "fnmbie", 1, 1, "[OPTION]... FILE",
     "List the methods, classes or packages that did the most work",
     "  --by WHAT         method (default), class or package\n"
     "  --format FORMAT   text (default), csv or json\n" HELP_ROWS
     "  --min N           leave out what ran fewer than N opcodes\n" HELP_SCOPE},
    {"callers", run_callers, "fn", 2, 2, "[--format text|json] [-n N] FILE METHOD",
     "List who calls a method, and what it calls",
     "  --format FORMAT   text (default) or json\n" HELP_ROWS "\n" HELP_METHOD},
    {"events", run_events, "n", 1, 1, "[-n N] FILE", "List the EM's decisions in order",
     "  -n N              show the first and last of them, N in all\n"
     "                    (default 20; 0 for every one)\n"},
    {"why", run_why, "", 2, 2, "FILE METHOD", "Say where a method stands, and why", HELP_METHOD},
    {"blocks", run_blocks, "", 2, 2, "FILE METHOD", "Print a method's blocks with their counts",
     HELP_METHOD},
    {"traces", run_traces, "n", 1, 1, "[-n N] FILE", "List the hottest pieces of compiled code",
     HELP_ROWS},
    {"stats", run_stats, "", 1, 1, "FILE", "Print the EM's figures as key=value lines", ""},
    {"origin", run_origin, "", 1, 1, "FILE", "List a profile's processes, and how each ended", ""},
    {"coverage", run_coverage, "cukie", 1, 1, "[OPTION]... FILE",
     "Print the lines and branches that ran, by package",
     "  --classes PATH        a class folder or jar to cover, loaded or not; it can repeat\n"
     "                        (default: the main classes of the build in this folder)\n"
     "  --fail-under PERCENT  exit with 3 if a smaller share of the lines ran\n"
     "  --allow-skipped       leave out methods that had no probes\n"
     "  --include NAME        cover only this package or class; '*' stands for any text\n"
     "  --exclude NAME        cover all but this one; both options can repeat\n"},
    {"export", run_export, "fosckie", 1, 2, "--format FORMAT [OPTION]... FILE [METHOD]",
     "Write a profile as a web page, or for another tool",
     "  --format html         one page that works offline; needs Graphviz's dot\n"
     "           dot          control-flow graphs, of METHOD or the ten hottest\n"
     "           lcov         function, line and branch counts, for genhtml\n"
     "           jacoco       coverage as JaCoCo's XML, for CI services\n"
     "           callgrind    for KCachegrind and callgrind_annotate\n"
     "           trace        the timeline, for Perfetto\n"
     "           inline-csv   a row for each compile, with its inlining figures\n"
     "  --source DIR          a folder to search for sources, for html, lcov and callgrind\n"
     "  --classes PATH        for lcov and jacoco: as in 'emprof coverage'\n"
     "  --allow-skipped       let those two leave out methods that had no probes\n"
     "  -o OUT                the file to write (default standard output)\n\n" HELP_SCOPE
     "\n" HELP_METHOD},
    {"merge", run_merge, "ow", 1, SIZE_MAX, "[--weights W,W,...] -o OUT FILE...",
     "Add up the profiles of several runs",
     "  --weights W,W,...  multiply each file's counts by its weight (default 1)\n"
     "  -o OUT             the profile to write; it may be one of the files\n"},
    {"subtract", run_subtract, "o", 2, 2, "-o OUT LATER EARLIER",
     "Keep what a process did between two of its profiles", "  -o OUT   the profile to write\n"},
    {"diff", run_diff, "nlfagGdkie", 2, 2, "[OPTION]... OLD NEW",
     "Compare two profiles, and fail if the work has grown",
     "  --absolute                    compare opcodes, where the default is shares\n"
     "  --format FORMAT               text (default), json or markdown\n"
     "  -n N                          show N rows of each kind (default 20; 0 for all)\n"
     "  --max-growth PERCENT          exit with 3 if opcodes, or bytes allocated or\n"
     "                                copied, grew by more in total\n"
     "  --max-method-growth PERCENT   likewise for any one method\n"
     "  --min-change N                let growth of under N pass those limits\n"
     "  --allow-skipped               apply them even if some methods had no probes\n"
     "  --min-overlap PERCENT         exit with 3 if the shares overlap less\n\n" HELP_SCOPE},
    {"check", run_check, "X", 1, 1, "[-XX:KEY=VALUE]... NAME|FILE.emconf",
     "Check a configuration, and print it with its defaults", HELP_OVERRIDE},
};

static const size_t command_count = sizeof commands / sizeof *commands;

static void print_overview(FILE *out)
{
    fputs("Usage: emprof COMMAND [ARGS]\n\nRecord and read the profiles of libem.\n\n", out);
    for (size_t i = 0; i < command_count; i++)
        fprintf(out, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\n'emprof COMMAND --help' gives a command's arguments, and 'emprof --version' the\n"
          "version. To begin:\n\n"
          "  emprof run -- mvn verify\n"
          "  emprof record -- java -jar app.jar\n"
          "  emprof top libem.emprof\n",
          out);
}

static int run_command(int argc, char **argv)
{
    for (size_t i = 0; i < command_count; i++) {
        if (strcmp(argv[0], commands[i].name) != 0)
            continue;
        struct options options;
        const int status = options_parse(&commands[i], argc, argv, &options)
                               ? commands[i].run(&options)
                               : EXIT_SUCCESS;
        options_free(&options);
        return status;
    }
    fail_usage("there is no %s '%s'", argv[0][0] == '-' ? "option" : "command", argv[0]);
}

int main(int argc, char **argv)
{
    /* Output is UTF-8 whatever the user's locale; this is for the widths of its characters. */
    setlocale(LC_CTYPE, "C.UTF-8");
    int status = EXIT_SUCCESS;
    if (argc < 2) {
        print_overview(stderr);
        status = EXIT_BAD_USAGE;
    } else if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        print_overview(stdout);
    } else if (strcmp(argv[1], "--version") == 0) {
        print_version();
    } else {
        status = run_command(argc - 1, argv + 1);
    }
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("cannot write the output: %s", strerror(errno));
    return status;
}
