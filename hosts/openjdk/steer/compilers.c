#include "hosts/openjdk/steer/compilers.h"

#include "hosts/openjdk/base/jvm.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* HotSpot may end a compiler thread that has been idle for about this long. */
#define SHORTEST_LIFE SECOND

enum {
    MOST_THREADS = 256,
    /* However many threads there are, the search takes at most this part of the time. */
    IDLE_PER_BUSY = 400
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool may_have_missed;

static struct {
    struct {
        pid_t id;
        uint64_t time;
    } threads[MOST_THREADS];
    uint32_t count;
    uint64_t time; /* of threads that have ended, too */
    uint64_t charged;
    uint64_t compiles;
} compilers[COMPILERS];

/* The kernel's name for the processor clock of one of this process's threads. */
static clockid_t clock_of(pid_t thread)
{
    return (clockid_t)(~(uint32_t)thread << 3 | 6);
}

static void add_thread(enum compiler which, pid_t id)
{
    __typeof__(&compilers[0]) compiler = &compilers[which];
    pthread_mutex_lock(&lock);
    uint32_t i = 0;
    while (i < compiler->count && compiler->threads[i].id != id)
        i++;
    if (i == compiler->count && i < MOST_THREADS) {
        compiler->threads[i].id = id;
        compiler->threads[i].time = 0;
        compiler->count++;
    }
    pthread_mutex_unlock(&lock);
}

static void look_at_thread(int folder, const char *id)
{
    char path[NAME_MAX + 8];
    char name[16] = "";
    snprintf(path, sizeof path, "%s/comm", id);
    const int file = openat(folder, path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return;
    if (read(file, name, sizeof name - 1) > 0 &&
        (strcmp(name, "C1 CompilerThre") == 0 || strcmp(name, "C2 CompilerThre") == 0))
        add_thread(name[1] == '1' ? C1 : C2, (pid_t)strtol(id, NULL, 10));
    close(file);
}

void compilers_find(uint64_t now)
{
    static uint64_t next_due;
    if (now < next_due)
        return;
    const uint64_t started = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    DIR *threads = opendir("/proc/self/task");
    for (const struct dirent *entry = NULL; threads && (entry = readdir(threads));)
        look_at_thread(dirfd(threads), entry->d_name);
    if (threads)
        closedir(threads);
    next_due = now + IDLE_PER_BUSY * (clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID) - started);
    may_have_missed |= !threads || next_due - now > SHORTEST_LIFE;
}

bool compilers_are_all_found(void)
{
    return !may_have_missed && compilers_time(C1) > 0 && compilers_time(C2) > 0;
}

/* Needs the lock. */
static uint64_t read_time(enum compiler which)
{
    __typeof__(&compilers[0]) compiler = &compilers[which];
    for (uint32_t i = compiler->count; i-- > 0;) {
        const uint64_t time = clock_nanoseconds(clock_of(compiler->threads[i].id));
        if (time == 0 || time < compiler->threads[i].time) {
            compiler->threads[i] = compiler->threads[--compiler->count];
        } else {
            compiler->time += time - compiler->threads[i].time;
            compiler->threads[i].time = time;
        }
    }
    return compiler->time;
}

uint64_t compilers_time(enum compiler compiler)
{
    pthread_mutex_lock(&lock);
    const uint64_t time = read_time(compiler);
    pthread_mutex_unlock(&lock);
    return time;
}

uint64_t compilers_charge(enum compiler compiler)
{
    pthread_mutex_lock(&lock);
    const uint64_t cost = read_time(compiler) - compilers[compiler].charged;
    compilers[compiler].charged += cost;
    compilers[compiler].compiles++;
    pthread_mutex_unlock(&lock);
    return cost;
}

uint64_t compilers_compiles(enum compiler compiler)
{
    pthread_mutex_lock(&lock);
    const uint64_t compiles = compilers[compiler].compiles;
    pthread_mutex_unlock(&lock);
    return compiles;
}
