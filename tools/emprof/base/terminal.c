#include "tools/emprof/base/terminal.h"

#include "tools/emprof/base/text.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

enum {
    DEFAULT_WIDTH = 80,
    LEAST_ROOM = 12,
    PROGRESS_INTERVAL_MS = 200
};

static uint32_t width_of(int file)
{
    struct winsize size;
    if (!isatty(file))
        return 0;
    return ioctl(file, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : DEFAULT_WIDTH;
}

uint32_t terminal_width(void)
{
    return width_of(STDOUT_FILENO);
}

const char *colour(enum colour which)
{
    static const char *const sequences[] = {
        [PLAIN] = "\033[0m",  [BOLD] = "\033[1m",    [DIM] = "\033[2m",  [RED] = "\033[31m",
        [GREEN] = "\033[32m", [YELLOW] = "\033[33m", [BLUE] = "\033[34m"};
    const char *no_colour = getenv("NO_COLOR");
    const char *term = getenv("TERM");
    if ((no_colour && *no_colour) || (term && strcmp(term, "dumb") == 0) || !isatty(STDOUT_FILENO))
        return "";
    return sequences[which];
}

/* Moves past one character, and returns its columns. */
static size_t advance(const char **text)
{
    mbstate_t state = {0};
    wchar_t character = 0;
    const size_t most = strnlen(*text, 4);
    const size_t bytes = mbrtowc(&character, *text, most, &state);
    const int columns = bytes <= most ? wcwidth(character) : 1;
    *text += bytes <= most ? bytes : 1;
    return columns < 0 ? 2 : (size_t)columns;
}

static size_t columns_of(const char *text)
{
    size_t columns = 0;
    while (*text)
        columns += advance(&text);
    return columns;
}

static size_t room_after(size_t used)
{
    const size_t width = terminal_width();
    if (width == 0)
        return SIZE_MAX;
    return width > used + LEAST_ROOM ? width - used : LEAST_ROOM;
}

void print_name_line(const char *name, size_t used)
{
    const size_t room = room_after(used);
    char *whole = printable(name);
    const char *shown = whole;
    if (columns_of(shown) > room)
        shown += split_name(whole).package;
    char *descriptor = strrchr(whole + (shown - whole), '(');
    if (columns_of(shown) > room && descriptor)
        *descriptor = '\0';
    size_t columns = columns_of(shown);
    const char *mark = columns > room ? "..." : "";
    while (columns + strlen(mark) > room)
        columns -= advance(&shown);
    printf("%s%s\n", mark, shown);
    free(whole);
}

/* Where a line of `room` columns ends: at a space, if there is one. */
static const char *line_end(const char *text, size_t room)
{
    const char *space = NULL;
    for (size_t columns = 0; *text;) {
        const char *here = text;
        if (*here == ' ' && columns > 0)
            space = here;
        columns += advance(&text);
        if (columns > room)
            return space ? space : here;
    }
    return text;
}

void print_wrapped(const char *text, size_t used)
{
    char *whole = printable(text);
    for (const char *line = whole;;) {
        const char *end = line_end(line, room_after(used));
        printf("%.*s\n", (int)(end - line), line);
        line = end + strspn(end, " ");
        if (!*line)
            break;
        printf("%*s", (int)used, "");
    }
    free(whole);
}

static struct {
    int64_t due_ms; /* 0 before the work starts */
    bool is_shown;
} progress;

void progress_show(const char *work, size_t done, size_t total)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const int64_t now_ms = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
    if (now_ms < progress.due_ms)
        return;
    const int width = (int)width_of(STDERR_FILENO);
    if (progress.due_ms && width) {
        char line[128];
        snprintf(line, sizeof line, "%s: %s of %s", work, grouped(done).text, grouped(total).text);
        fprintf(stderr, "\r%.*s\033[K", width - 1, line);
        progress.is_shown = true;
    }
    progress.due_ms = now_ms + PROGRESS_INTERVAL_MS;
}

void progress_end(void)
{
    if (progress.is_shown)
        fputs("\r\033[K", stderr);
    progress.is_shown = false;
    progress.due_ms = 0;
}
