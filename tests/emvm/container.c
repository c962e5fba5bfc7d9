/* Preloaded, it has the files of cgroups read from the current folder. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

FILE *fopen(const char *filename, const char *modes)
{
    FILE *(*real)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen");
    return real(filename + (*filename == '/' && strstr(filename, "/cgroup")), modes);
}
