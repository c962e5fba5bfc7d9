/* The threads' stacks, on standard output. They are printed while the threads are stopped, so this
 * takes no lock and no memory, and works in a program that is deadlocked or has filled its heap. */
#include "hosts/classfile/graph.h"
#include "hosts/emvm/base/gc.h"
#include "hosts/emvm/main/main.h"
#include "hosts/emvm/runtime/java.h"
#include "hosts/emvm/runtime/stack.h"
#include "hosts/emvm/runtime/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    LONGEST_NAME = 256,
    LONGEST_LINE = 2048
};

/* No name in `text` can start a line of its own. */
static void print_line(const char *indent, char *text)
{
    char line[LONGEST_LINE + 8];
    for (char *at = text; *at; at++)
        *at = (char)((uint8_t)*at < ' ' ? '?' : *at);
    const int length = snprintf(line, sizeof line, "%s%s\n", indent, text);
    if (write(STDOUT_FILENO, line, (size_t)length) < 0)
        return;
}

static void print_site(const struct site *site)
{
    const struct method *method = site->method;
    const struct cf_class *file = method->class->file;
    const uint32_t line = method->code ? cf_line_at(file, method->code, site->pc) : 0;
    const char *source = file->source_file ? file->source_file : "Unknown Source";
    char number[sizeof ":4294967295"] = "";
    char text[LONGEST_LINE];
    if (line && file->source_file)
        snprintf(number, sizeof number, ":%" PRIu32, line);
    snprintf(text, sizeof text, "%s.%s(%s%s)", method->class->name, method->name,
             method->code ? source : "Native Method", number);
    for (char *slash = text; (slash = strchr(slash, '/'));)
        *slash = '.';
    print_line("\tat ", text);
}

static const char *status_name(int32_t status)
{
    if (status == THREAD_WAITING || status == THREAD_TIMED_WAITING)
        return status == THREAD_WAITING ? "WAITING" : "TIMED_WAITING";
    return status == THREAD_BLOCKED ? "BLOCKED" : "RUNNABLE";
}

static void print_thread(const struct thread *thread, void *unused)
{
    (void)unused;
    struct object *string = MEMBER(thread->object, "name", struct object *);
    const int32_t length = string_length(string);
    char name[3 * LONGEST_NAME + 1];
    char text[LONGEST_LINE];
    snprintf(text, sizeof text, "\"%s\"%s",
             string_encode(string, 0, length < LONGEST_NAME ? length : LONGEST_NAME, name),
             thread->is_daemon ? " daemon" : "");
    print_line("\n", text);
    snprintf(text, sizeof text, "java.lang.Thread.State: %s",
             status_name(THREAD_STATUS(thread->object)));
    print_line("   ", text);
    struct walk walk = walk_start(thread);
    for (uint32_t depth = 0; walk.site && depth < MAX_TRACE_DEPTH; walk_step(&walk), depth++) {
        if (!method_is_hidden(walk.site->method))
            print_site(walk.site);
    }
    if (walk.site)
        print_line("\t", (char[]){"... more"});
}

void dump_threads(void)
{
    pthread_mutex_lock(&thread_lock);
    GC_stop_world_external();
    print_line("", (char[]){"Full thread dump emvm:"});
    thread_visit_all(print_thread, NULL);
    print_line("", (char[]){""});
    GC_start_world_external();
    pthread_mutex_unlock(&thread_lock);
}
