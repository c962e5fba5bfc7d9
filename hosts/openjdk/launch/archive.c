#include "hosts/openjdk/launch/archive.h"

#include "hosts/openjdk/launch/launch.h"

#include <ctype.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

/* Where options are read. Each place may name only files of the kinds after it. */
enum place {
    PLACE_TOP,
    PLACE_OPTIONS_FILE, /* -XX:VMOptionsFile */
    PLACE_FLAGS_FILE    /* -XX:Flags, whose options have no "-XX:", and which may have comments */
};

static void read_file(struct archive_options *found, const char *path, enum place place);

/* What follows the prefix, or NULL if the text starts otherwise. */
static const char *after(const char *prefix, const char *text)
{
    const size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

/* NOLINTBEGIN(misc-no-recursion): `place` grows with each file */
static void read_option(struct archive_options *found, const char *option, enum place place)
{
    found->dumps |= strcmp(option, "-Xshare:dump") == 0;
    const char *flag = place == PLACE_FLAGS_FILE ? option : after("-XX:", option);
    if (!flag)
        return;
    found->dumps |= after("+DumpSharedSpaces", flag) != NULL;
    found->dumps_at_exit |=
        after("ArchiveClassesAtExit=", flag) || after("+RecordDynamicDumpInfo", flag);
    found->trains |= after("AOTMode=record", flag) || after("AOTCacheOutput=", flag);
    found->dumps_if_missing |= after("+AutoCreateSharedArchive", flag) != NULL;
    const char *archive = after("SharedArchiveFile=", flag);
    found->names_missing_archive |= archive && access(archive, F_OK) != 0;
    const char *options_file = after("VMOptionsFile=", flag);
    if (options_file && place < PLACE_OPTIONS_FILE)
        read_file(found, options_file, PLACE_OPTIONS_FILE);
    const char *flags_file = after("Flags=", flag);
    if (flags_file && place < PLACE_FLAGS_FILE)
        read_file(found, flags_file, PLACE_FLAGS_FILE);
}

char *cut_option(char *text)
{
    char *to = text;
    char quote = '\0';
    for (; *text && (quote || !isspace((uint8_t)*text)); text++) {
        if (*text == quote)
            quote = '\0';
        else if (!quote && (*text == '"' || *text == '\''))
            quote = *text;
        else
            *to++ = *text;
    }
    char *rest = *text ? text + 1 : text;
    *to = '\0';
    return rest;
}

static void read_text(struct archive_options *found, char *text, enum place place)
{
    while (*text) {
        const char *option = text;
        const bool is_comment = place == PLACE_FLAGS_FILE && *text == '#';
        text = is_comment ? strchrnul(text, '\n') : cut_option(text);
        if (!is_comment)
            read_option(found, option, place);
    }
}

/* A pipe is left for the JVM to read. */
static void read_file(struct archive_options *found, const char *path, enum place place)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return;
    char *text = NULL;
    size_t size = 0;
    if (getdelim(&text, &size, '\0', file) > 0)
        read_text(found, text, place);
    free(text);
    fclose(file);
}
/* NOLINTEND(misc-no-recursion) */

static void read_variable(struct archive_options *found, const char *name)
{
    const char *value = getenv(name);
    char *text = value ? strdup(value) : NULL;
    if (text)
        read_text(found, text, PLACE_TOP);
    free(text);
}

static bool may_take_value(const char *option)
{
    return strcmp(option, "-cp") == 0 || strcmp(option, "-classpath") == 0 ||
           strcmp(option, "-p") == 0 || (after("--", option) && !strchr(option, '='));
}

void archive_read_arguments(struct archive_options *found, char *const *arguments, size_t count,
                            bool is_tool)
{
    for (size_t i = 0; i < count; i++) {
        const char *option = is_tool ? after("-J", arguments[i]) : arguments[i];
        const bool is_program =
            !is_tool && *option != '-' && (i == 0 || !may_take_value(arguments[i - 1]));
        if (is_program)
            return;
        if (option)
            read_option(found, option, PLACE_TOP);
    }
}

/* Training takes an agent, but steering would keep most methods' profiles out of the cache. */
enum archive_answer archive_answer(const struct archive_options *command_line)
{
    struct archive_options found = *command_line;
    read_variable(&found, OPTIONS_VARIABLE);
    read_variable(&found, "_JAVA_OPTIONS");
    if (found.dumps || (found.trains && !getenv(PROBES_VARIABLE)))
        return AGENT_POINTLESS;
    return found.dumps_at_exit || (found.dumps_if_missing && found.names_missing_archive)
               ? AGENT_EXCLUDED
               : AGENT_ALLOWED;
}
