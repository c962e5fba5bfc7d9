/* The emvm command. It becomes the JDK's own launcher, with emvm as the VM. */
#include "hosts/emvm/base/options.h"

#include <errno.h>
#include <unistd.h>

static const char usage[] =
    "Usage: emvm [OPTION]... CLASS [ARGUMENT]...\n"
    "       emvm [OPTION]... -jar JAR [ARGUMENT]...\n"
    "       emvm [OPTION]... -m MODULE[/CLASS] [ARGUMENT]...\n"
    "Runs a Java 17 program, with libem choosing what to compile and when.\n"
    "\n"
    "  -cp PATH           folders and jars to load classes from, separated by colons\n"
    "  -DKEY=VALUE        sets a system property\n"
    "  -Xem:NAME|FILE     the EM's configuration: auto, interpreter, counting, client,\n"
    "                     server, server_static or a file (default: " DEFAULT_CONFIGURATION
    ", but\n"
    "                     " TUNED_CONFIGURATION
    " if -XX: sets a key of its chain, steps or collectors)\n"
    "  -XX:KEY=VALUE      overrides a key of the configuration, such as em.report=top,\n"
    "                     em.profile.out=FILE or em.profile.in=FILE\n"
    "  -XX:+emvm.perfMap  names compiled code for perf\n"
    "  -XmxSIZE           the largest heap, such as 512m (default: a quarter of memory)\n"
    "  --help, --version\n"
    "\n"
    "It also takes java's -ea, -da, -Xms, -Xss, @FILE and options for modules.\n"
    "A script that runs java gets emvm with: java -XXaltjvm=" PKGLIBDIR "\n";

/* The options that take the next word. */
static const char takes_word[] =
    "-@(cp|classpath|p|d|-@(class-path|module-path|upgrade-module-path|add-modules|limit-modules|"
    "add-exports|add-opens|add-reads|patch-module|enable-native-access|describe-module|source))";

/* The words that name the program, or stand for one. */
static const char is_enough[] =
    "@([!-]*|-m|--module|--module=*|-d|--describe-module*|--list-modules|--validate-modules)";

/* The JDK's launcher makes the main thread's stack, of just the size that it is given. */
static const char *scaled_stack(const char *option)
{
    char *unit = NULL;
    char *scaled = NULL;
    const unsigned long long size = strtoull(option + strlen("-Xss"), &unit, 10);
    return asprintf(&scaled, "-Xss%llu%s", STACK_SCALE * size, unit) < 0 ? option : scaled;
}

/* Copies the options, and returns how many words it has read. */
static int copy_options(int argc, char **argv, const char ***next)
{
    bool is_jar = false;
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i];
        if (matches(word, is_enough))
            return i;
        if (matches(word, "@(--help|-help|-h)"))
            exit(fputs(usage, stdout) < 0);
        if (matches(word, "?(-)-version"))
            exit(puts("emvm " PACKAGE_VERSION) < 0);
        is_jar |= strcmp(word, "-jar") == 0;
        /* These two would choose HotSpot. */
        if (!matches(word, "-@(client|server)"))
            *(*next)++ = matches(word, "-Xss[1-9]*") ? scaled_stack(word) : word;
        if (matches(word, takes_word) && ++i == argc)
            refuse(matches(word, "*@(p|path)") ? "a path must follow " : "a value must follow ",
                   word);
        if (matches(word, takes_word))
            *(*next)++ = argv[i];
    }
    refuse("name the program to run: ", is_jar ? "a jar" : "a class, or -jar and a jar");
}

int main(int argc, char **argv)
{
    const char *words[argc + 3];
    const char **next = words;
    *next++ = EMVM_JAVA_HOME "/bin/java";
    *next++ = "-XXaltjvm=" PKGLIBDIR;
    /* HotSpot refuses this, should a file of options choose it after all. */
    *next++ = "-Xem:" NO_CONFIGURATION;
    for (int i = copy_options(argc, argv, &next); i <= argc; i++)
        *next++ = argv[i];
    execv(words[0], (char *const *)(uintptr_t)words);
    fprintf(stderr, "emvm: cannot run %s: %s\n", words[0], strerror(errno));
    return EXIT_FAILURE;
}
