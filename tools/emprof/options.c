#include "tools/emprof/options.h"

#include "tools/emprof/fail.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_LIMIT = 20
};

static const struct option long_options[] = {
    {"format", required_argument, NULL, 'f'},      {"min", required_argument, NULL, 'm'},
    {"min-overlap", required_argument, NULL, 'l'}, {"source", required_argument, NULL, 's'},
    {"weights", required_argument, NULL, 'w'},     {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},           {NULL, 0, NULL, 0}};

void print_version(void)
{
    printf("emprof %s\n", em_version());
}

const char *parse_amount(const char *text, double *amount)
{
    char *end = NULL;
    *amount = strtod(text, &end);
    return end != text && isfinite(*amount) && *amount >= 0 ? end : NULL;
}

static uint64_t parse_count(const char *option, const char *text)
{
    char *end = NULL;
    errno = 0;
    const uint64_t count = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno)
        fail_usage("%s takes a whole number, not '%s'", option, text);
    return count;
}

static double parse_percentage(const char *text)
{
    double percent = 0;
    const char *rest = parse_amount(text, &percent);
    if (!rest || percent > 100 || (*rest && strcmp(rest, "%") != 0))
        fail_usage("--min-overlap takes a percentage from 0 to 100, not '%s'", text);
    return percent;
}

static void take_vm_option(struct options *options, const char *rest)
{
    if (strncmp(rest, "em:", 3) == 0 && rest[3])
        options->config = rest + 3;
    else if (strncmp(rest, "X:", 2) == 0 && rest[2])
        options->overrides[options->override_count++] = rest + 2;
    else
        fail_usage("'-X%s' is neither -Xem:NAME nor -XX:KEY=VALUE", rest);
}

static void take(struct options *options, int letter, const char *value)
{
    if (!*value)
        fail_usage("an option's value is empty");
    switch (letter) {
    case 'f':
        options->format = value;
        break;
    case 'o':
        options->output = value;
        break;
    case 's':
        options->source = value;
        break;
    case 'w':
        options->weights = value;
        break;
    case 'n':
        options->limit = parse_count("-n", value);
        options->limit = options->limit ? options->limit : SIZE_MAX;
        break;
    case 'm':
        options->minimum = parse_count("--min", value);
        break;
    case 'l':
        options->min_overlap = parse_percentage(value);
        break;
    default:
        take_vm_option(options, value);
    }
}

static void refuse(const struct command *command, int letter, int index, const char *word)
{
    if (letter == ':')
        fail_usage("%s needs a value", word);
    if (index >= 0)
        fail_usage("%s has no option --%s", command->name, long_options[index].name);
    if (letter != '?' || optopt)
        fail_usage("%s has no option -%c", command->name, letter == '?' ? optopt : letter);
    fail_usage("%s has no option %s", command->name, word);
}

static void print_help(const struct command *command)
{
    printf("Usage: emprof %s %s\n\n%s.\n%s%s", command->name, command->usage, command->summary,
           *command->help ? "\n" : "", command->help);
}

bool options_parse(const struct command *command, int argc, char **argv, struct options *options)
{
    *options = (struct options){.limit = DEFAULT_LIMIT};
    options->overrides = allocate((size_t)argc, sizeof *options->overrides);
    const char *short_options = command->letters[0] == '+' ? "+:hn:o:X:" : ":hn:o:X:";
    for (;;) {
        int index = -1;
        const int letter = getopt_long(argc, argv, short_options, long_options, &index);
        if (letter == -1)
            break;
        if (letter == 'h' || letter == 'V') {
            letter == 'h' ? print_help(command) : print_version();
            return false;
        }
        if (!strchr(command->letters, letter))
            refuse(command, letter, index, argv[optind - 1]);
        take(options, letter, optarg);
    }
    options->operands = argv + optind;
    options->operand_count = (size_t)(argc - optind);
    const bool has_too_few = options->operand_count < command->least_operands;
    if (has_too_few || options->operand_count > command->most_operands)
        fail_usage("too %s arguments; the form is: emprof %s %s", has_too_few ? "few" : "many",
                   command->name, command->usage);
    return true;
}
