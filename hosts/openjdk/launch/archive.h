/* Whether a JVM's options make it write a class-data archive or train an AOT cache. An option
 * counts even if a later one undoes it: a JVM runs without the agent, but may not start with it. */
#ifndef HOSTS_OPENJDK_LAUNCH_ARCHIVE_H
#define HOSTS_OPENJDK_LAUNCH_ARCHIVE_H

#include <stdbool.h>
#include <stddef.h>

/* All false before any is read. */
struct archive_options {
    bool dumps;
    bool dumps_at_exit; /* after running a program */
    bool trains;
    bool dumps_if_missing;
    bool names_missing_archive;
};

/* Reads the JVM's options among the arguments of `java`, or of a tool, which takes them with -J. */
void archive_read_arguments(struct archive_options *found, char *const *arguments, size_t count,
                            bool is_tool);

enum archive_answer {
    AGENT_ALLOWED,
    AGENT_POINTLESS, /* the JVM runs no program, or is better off without it */
    AGENT_EXCLUDED
};

/* The answer for those options, together with the ones that the JVM reads from its environment. */
enum archive_answer archive_answer(const struct archive_options *command_line);

/* Ends the first of a JVM's options in place, without its quotes, and returns what follows it. */
char *cut_option(char *text);

#endif
