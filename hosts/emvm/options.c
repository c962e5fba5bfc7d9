#include "hosts/emvm/options.h"

#include "hosts/emvm/memory.h"

#include <ctype.h>
#include <stdio.h>

#ifdef WITHOUT_COMPILERS
#define DEFAULT_CONFIGURATION "interpreter"
#else
#define DEFAULT_CONFIGURATION "server"
#endif

enum {
    BAD_USAGE = 2,
    SMALLEST_HEAP = 4 << 20
};

static const char usage[] =
    "Usage: emvm [OPTION]... CLASS [ARGUMENT]...\n"
    "       emvm [OPTION]... -jar JAR [ARGUMENT]...\n"
    "Runs a Java 17 program, with libem choosing what to compile and when.\n"
    "\n"
    "  -cp PATH           folders and jars to load classes from, separated by colons\n"
    "  -DKEY=VALUE        sets a system property\n"
    "  -Xem:NAME|FILE     the EM's configuration: interpreter, counting, client, server,\n"
    "                     server_static or a file (default: " DEFAULT_CONFIGURATION ")\n"
    "  -XX:KEY=VALUE      overrides a key of the configuration, such as em.report=top,\n"
    "                     em.profile.out=FILE or em.profile.in=FILE\n"
    "  -XX:+emvm.perfMap  names compiled code for perf\n"
    "  -XmxSIZE           the largest heap, such as 512m (default: a quarter of memory)\n"
    "  --help, --version\n";

void words_add(struct words *words, const char *word)
{
    words->items = grow(words->items, words->count, &words->capacity, sizeof word);
    words->items[words->count++] = word;
}

__attribute__((noreturn)) static void refuse(const char *fault, const char *option)
{
    fprintf(stderr, "emvm: %s%s\nTry 'emvm --help'.\n", fault, option);
    exit(BAD_USAGE);
}

static size_t read_size(const char *option, const char *text)
{
    static const char units[] = "kmg";
    char *rest = NULL;
    const size_t number = strtoull(text, &rest, 10);
    const char *unit = *rest ? strchr(units, tolower((unsigned char)*rest)) : NULL;
    const long shift = unit ? 10 * (unit - units + 1) : 0;
    if (!isdigit((unsigned char)*text) || rest[unit != NULL] || number > SIZE_MAX / 2 >> shift ||
        number << shift < SMALLEST_HEAP)
        refuse("the heap's size must be 4m or more, such as -Xmx512m, and not ", option);
    return number << shift;
}

/* What follows the prefix, or NULL. */
static const char *after(const char *option, const char *prefix)
{
    return strncmp(option, prefix, strlen(prefix)) == 0 ? option + strlen(prefix) : NULL;
}

static bool is(const char *option, const char *name)
{
    return strcmp(option, name) == 0;
}

static void read_one_word(struct options *options, const char *option)
{
    if (is(option, "--help") || is(option, "-h")) {
        fputs(usage, stdout);
        exit(EXIT_SUCCESS);
    } else if (is(option, "--version") || is(option, "-version")) {
        printf("emvm %s\n", em_version());
        exit(EXIT_SUCCESS);
    } else if (after(option, "-Xem:")) {
        options->configuration = after(option, "-Xem:");
    } else if (after(option, "-XX:")) {
        words_add(&options->overrides, option);
    } else if (after(option, "-Xmx")) {
        options->heap_limit = read_size(option, after(option, "-Xmx"));
    } else if (after(option, "-D") && option[2] && option[2] != '=') {
        words_add(&options->properties, option + 2);
    } else {
        refuse("unknown option ", option);
    }
}

struct options options_read(int argc, const char *const *argv)
{
    struct options options = {.configuration = DEFAULT_CONFIGURATION,
                              .class_path = getenv("CLASSPATH")};
    bool is_jar = false;
    int next = 1;
    for (; next < argc && argv[next][0] == '-'; next++) {
        const char *option = argv[next];
        if (is(option, "-cp") || is(option, "-classpath") || is(option, "--class-path")) {
            if (++next == argc)
                refuse("a path must follow ", option);
            options.class_path = argv[next];
        } else if (is(option, "-jar")) {
            is_jar = true;
        } else {
            read_one_word(&options, option);
        }
    }
    if (next >= argc)
        refuse("name the program to run: ", is_jar ? "a jar" : "a class, or -jar and a jar");
    *(is_jar ? &options.class_path : &options.main_class) = argv[next++];
    if (!options.class_path)
        options.class_path = ".";
    options.arguments = argv + next;
    options.argument_count = (size_t)(argc - next);
    return options;
}
