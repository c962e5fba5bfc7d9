#include "tools/emprof/base/options.h"

#include "tools/emprof/base/fail.h"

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

static const struct option long_options[] = {{"absolute", no_argument, NULL, 'a'},
                                             {"allow-skipped", no_argument, NULL, 'k'},
                                             {"by", required_argument, NULL, 'b'},
                                             {"classes", required_argument, NULL, 'c'},
                                             {"exclude", required_argument, NULL, 'e'},
                                             {"fail-under", required_argument, NULL, 'u'},
                                             {"format", required_argument, NULL, 'f'},
                                             {"include", required_argument, NULL, 'i'},
                                             {"jdk", no_argument, NULL, 'j'},
                                             {"max-growth", required_argument, NULL, 'g'},
                                             {"max-method-growth", required_argument, NULL, 'G'},
                                             {"min", required_argument, NULL, 'm'},
                                             {"min-change", required_argument, NULL, 'd'},
                                             {"min-overlap", required_argument, NULL, 'l'},
                                             {"skip-build-tool", no_argument, NULL, 't'},
                                             {"source", required_argument, NULL, 's'},
                                             {"weights", required_argument, NULL, 'w'},
                                             {"help", no_argument, NULL, 'h'},
                                             {"version", no_argument, NULL, 'V'},
                                             {NULL, 0, NULL, 0}};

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

static double parse_percentage(const char *option, const char *text, bool is_share)
{
    double percent = 0;
    const char *rest = parse_amount(text, &percent);
    if (!rest || (is_share && percent > 100) || (*rest && strcmp(rest, "%") != 0))
        fail_usage("%s takes a percentage from 0 %s, not '%s'", option,
                   is_share ? "to 100" : "up, such as 2.5", text);
    return percent;
}

size_t choose(const char *command, const char *kind, const char *given, const char *const *choices)
{
    char list[128] = "";
    for (size_t i = 0; choices[i]; i++) {
        if (!given || strcmp(given, choices[i]) == 0)
            return i;
        const size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s",
                 i == 0           ? ""
                 : choices[i + 1] ? ", "
                                  : " or ",
                 choices[i]);
    }
    fail_usage("%s has no %s '%s'; choose %s", command, kind, given, list);
}

static void add_word(struct words *words, const char *word)
{
    words->items[words->count++] = word;
}

static void take_vm_option(struct options *options, const char *rest)
{
    if (strncmp(rest, "em:", 3) == 0 && rest[3])
        options->config = rest + 3;
    else if (strncmp(rest, "X:", 2) == 0 && rest[2])
        add_word(&options->overrides, rest + 2);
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
        add_word(&options->sources, value);
        break;
    case 'c':
        add_word(&options->classes, value);
        break;
    case 'i':
    case 'e':
        scope_add(&options->scope, value, letter == 'i');
        break;
    case 'u':
        options->fail_under = parse_percentage("--fail-under", value, true);
        break;
    case 'b':
        options->grouping = value;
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
        options->min_overlap = parse_percentage("--min-overlap", value, true);
        break;
    case 'g':
        options->max_growth = parse_percentage("--max-growth", value, false);
        break;
    case 'G':
        options->max_method_growth = parse_percentage("--max-method-growth", value, false);
        break;
    case 'd':
        options->minimum = parse_count("--min-change", value);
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
    if (letter != '?' || (optopt && strncmp(word, "--", 2) != 0))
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
    *options = (struct options){.overrides.items = allocate((size_t)argc, sizeof(char *)),
                                .sources.items = allocate((size_t)argc, sizeof(char *)),
                                .classes.items = allocate((size_t)argc, sizeof(char *)),
                                .limit = DEFAULT_LIMIT,
                                .max_growth = NO_LIMIT,
                                .max_method_growth = NO_LIMIT,
                                .fail_under = NO_LIMIT};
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
        options->is_absolute |= letter == 'a';
        options->allows_skipped |= letter == 'k';
        options->counts_jdk |= letter == 'j';
        options->skips_build_tool |= letter == 't';
        if (index < 0 || long_options[index].has_arg)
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

void options_free(struct options *options)
{
    free((void *)options->overrides.items);
    free((void *)options->sources.items);
    free((void *)options->classes.items);
    scope_free(&options->scope);
}
