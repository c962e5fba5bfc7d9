#include "hosts/emvm/base/options.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <strings.h>

struct options options = {.configuration = NO_CONFIGURATION, .stack_size = LEAST_STACK};

/* 0 if it is malformed. */
static size_t read_size(const char *text)
{
    static const char units[] = "kmgt";
    char *rest = NULL;
    const size_t number = strtoull(text, &rest, 10);
    const char *unit = *rest ? strchr(units, tolower((unsigned char)*rest)) : NULL;
    const long shift = unit ? 10 * (unit - units + 1) : 0;
    if (!isdigit((unsigned char)*text) || rest[unit != NULL] || number > SIZE_MAX / 2 >> shift)
        return 0;
    return number << shift;
}

/* What follows the prefix, or NULL. */
static const char *after(const char *option, const char *prefix)
{
    return starts_with(option, prefix) ? option + strlen(prefix) : NULL;
}

/* The class library reads these from properties. One that may be repeated is numbered. */
static bool add_module_option(const char *option)
{
    static struct {
        const char *prefix;
        const char *property;
        bool repeats;
        uint32_t count;
    } known[] = {{"--add-exports=", "addexports", true},
                 {"--add-modules=", "addmods", true},
                 {"--add-opens=", "addopens", true},
                 {"--add-reads=", "addreads", true},
                 {"--enable-native-access=", "enable.native.access", true},
                 {"--limit-modules=", "limitmods"},
                 {"--module-path=", "path"},
                 {"--patch-module=", "patch", true},
                 {"--upgrade-module-path=", "upgrade.path"}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        const char *text = after(option, known[i].prefix);
        if (!text)
            continue;
        add_word(&options.properties,
                 known[i].repeats ? format_text("jdk.module.%s.%" PRIu32 "=%s", known[i].property,
                                                known[i].count++, text)
                                  : format_text("jdk.module.%s=%s", known[i].property, text));
        if (after(option, "--patch-module=") && strchr(text, '='))
            add_word(&options.boot_path, text);
        return true;
    }
    return false;
}

static void set_heap_limit(const char *option, const char *text)
{
    options.heap_limit = read_size(text);
    if (options.heap_limit < SMALLEST_HEAP && strcmp(option, "-XX:MaxHeapSize=0") != 0)
        refuse("the heap's size must be 4m or more, such as -Xmx512m, and not ", option);
}

static void set_stack_size(const char *option, const char *text)
{
    const size_t size = read_size(text);
    if (!size)
        refuse("the stack's size must be such as -Xss2m, and not ", option);
    options.stack_size = size > LEAST_STACK ? size : LEAST_STACK;
}

static void add_boot_path(const char *files)
{
    static const char *all;
    all = all ? format_text("%s:%s", all, files) : files;
    add_word(&options.boot_path, format_text("=%s", files));
    add_word(&options.properties, format_text("jdk.boot.class.path.append=%s", all));
}

static const char *unsupported_feature(const char *option)
{
    if (matches(option, "-@(agentlib:|agentpath:|javaagent:|Xrun)*"))
        return "agents (JVMTI) are not supported: ";
    return after(option, "-XX:StartFlightRecording") ? "Flight Recorder is not supported: " : NULL;
}

static double read_number(const char *option, double least, double most, const char *fault)
{
    const char *text = strchr(option, '=') + 1;
    char *rest = NULL;
    const double number = strtod(text, &rest);
    if (rest == text || *rest || !(number >= least && number <= most))
        refuse(fault, option);
    return number;
}

static void warn_once(const char *option)
{
    for (uint32_t i = 0; i < options.given.count; i++) {
        if (strcmp(options.given.items[i], option) == 0)
            return;
    }
    fprintf(stderr, "emvm: warning: this option has no effect: %s\n", option);
}

/* One of HotSpot's own -XX: flags. */
static void take_flag(const char *option)
{
    /* These tune HotSpot's collectors, compilers and start, or turn off what emvm does not do. */
    static const char harmless[] =
        "-XX:@(-!(StackTraceInThrowable)|?(+)@(Use*GC|G1*|Z*|Shenandoah*|"
        "*GCThreads|MaxGCPauseMillis|GCTimeRatio|Adaptive*|ParallelRefProcEnabled|*Ratio|*NewSize|"
        "Initial*|MinHeapSize|MetaspaceSize|AlwaysPreTouch|UseCompressed*|UseStringDeduplication|"
        "Tier*|CICompilerCount|CompileThreshold*|*Inline*Size|*CodeCacheSize|"
        "SharedArchiveFile|Unlock*VMOptions|IgnoreUnrecognizedVMOptions)?(=*))";
    if (after(option, "-XX:MaxHeapSize="))
        set_heap_limit(option, strchr(option, '=') + 1);
    else if (after(option, "-XX:MaxRAMPercentage="))
        options.heap_percent =
            read_number(option, 0, 100, "the percentage must be from 0 to 100, and not ");
    else if (after(option, "-XX:ActiveProcessorCount="))
        options.processors = (uint32_t)fmax(
            0, read_number(option, -1, INT32_MAX, "the processors must be a count, and not "));
    else if (matches(option, "-XX:[+-]ExitOnOutOfMemoryError"))
        options.exits_when_full = strchr(option, '+');
    else if (matches(option, "-XX:[+-]UseContainerSupport"))
        options.ignores_container = !strchr(option, '+');
    else if (!matches(option, harmless))
        warn_once(option);
}

static bool take(const char *option)
{
    /* What these ask of HotSpot is either always so in emvm, or a matter of tuning. */
    static const char harmless[] =
        "-@(Xm[sn][0-9]*|Xshare:@(auto|off)|Xverify:@(none|remote)|Xmixed|Xbatch|Xnoclassgc|"
        "Xlog:disable|-enable-preview|-illegal-access=*)";
    if (after(option, "-D") && option[2] && option[2] != '=')
        add_word(&options.properties, option + 2);
    else if (after(option, "-Xem:"))
        options.configuration = after(option, "-Xem:");
    else if (matches(option, "-XX:?([+-])!([Cc][Hh][Aa][Ii][Nn][Ss]=*|[+-]*|*([!=]).*)"))
        take_flag(option);
    else if (after(option, "-XX:"))
        add_word(&options.overrides, option);
    else if (after(option, "-Xmx"))
        set_heap_limit(option, after(option, "-Xmx"));
    else if (after(option, "-Xss"))
        set_stack_size(option, after(option, "-Xss"));
    else if (after(option, "-Xbootclasspath/a:"))
        add_boot_path(after(option, "-Xbootclasspath/a:"));
    else if (!matches(option, harmless) &&
             matches(option, "-@(@(verbose|Xlog|Xloggc|Xcheck)?(:*)|Xcomp|Xdebug|Xfuture|Xrs|"
                             "Xshare:on|Xverify:all)"))
        warn_once(option);
    else if (strcmp(option, "-Xint") == 0)
        options.configuration = "interpreter";
    else if (matches(option, "-@(@([ed]a|@(en|dis)ableassertions)?(:*)|[ed]sa|"
                             "@(en|dis)ablesystemassertions)"))
        add_word(&options.assertions, option);
    else
        return add_module_option(option) || matches(option, harmless);
    return true;
}

void options_add(const char *option, bool may_be_unknown)
{
    option = or_die(strdup(option));
    const char *fault = unsupported_feature(option);
    if (!fault && !take(option))
        fault = "unknown option ";
    if (fault && !may_be_unknown)
        refuse(fault, option);
    if (fault)
        fprintf(stderr, "emvm: warning: %s%s\n", fault, option);
    else if (!matches(option, "-D@(sun.java.@(command|launcher)|java.class.path)=*"))
        add_word(&options.given, option);
} /* NOLINT(clang-analyzer-unix.Malloc): options last as long as the process. */

/* The default has no thresholds and other steps, so a command that sets those keys means the
 * configuration that has them. */
const char *options_configuration(void)
{
    static const char tuning[] =
        "-XX:@(chains|@(main|interpreter|quick|optimizer|warmth|edges|receivers).*)=*";
    if (strcmp(options.configuration, NO_CONFIGURATION) != 0)
        return options.configuration;
    for (uint32_t i = 0; i < options.overrides.count; i++) {
        if (fnmatch(tuning, options.overrides.items[i], FNM_EXTMATCH | FNM_CASEFOLD) == 0)
            return TUNED_CONFIGURATION;
    }
    return DEFAULT_CONFIGURATION;
}

void options_add_from(const char *variable)
{
    const char *text = getenv(variable);
    char *word = allocate(text ? strlen(text) + 1 : 1);
    while (text && *(text += strspn(text, " \t\n"))) {
        char *end = word;
        for (char quote = 0; *text && (quote || !strchr(" \t\n", *text)); text++) {
            if (quote ? *text == quote : *text == '"' || *text == '\'')
                quote = (char)(quote ? 0 : *text);
            else
                *end++ = *text;
        }
        *end = '\0';
        options_add(word, true);
    }
    free(word);
}

static const char *property(const char *key)
{
    const char *found = "";
    for (uint32_t i = 0; i < options.properties.count; i++) {
        const char *setting = options.properties.items[i];
        if (starts_with(setting, key) && setting[strlen(key)] == '=')
            found = setting + strlen(key) + 1;
    }
    return found;
}

/* Arguments follow after a space. A jar's path may have spaces too, but it is the class path. */
char *options_program(void)
{
    const char *command = property("sun.java.command");
    const char *path = property("java.class.path");
    const size_t known = starts_with(command, path) ? strlen(path) : 0;
    return *command ? strndup(command, known + strcspn(command + known, " ")) : NULL;
}

em_status options_read_switch(em_manager *em, const char *key, bool *is_on, em_error *error)
{
    const char *text = em_config_property(em_get_config(em), key);
    *is_on = text && (strcasecmp(text, "on") == 0 || strcasecmp(text, "true") == 0);
    if (!text || *is_on || strcasecmp(text, "off") == 0 || strcasecmp(text, "false") == 0)
        return EM_OK;
    snprintf(error->message, sizeof error->message, "%s cannot be '%.80s'; allowed are on, off",
             key, text);
    return EM_ERROR_CONFIG;
}
