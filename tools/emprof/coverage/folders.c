#include "tools/emprof/coverage/folders.h"

#include "tools/emprof/base/files.h"
#include "tools/emprof/base/text.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum place {
    MAIN_CLASSES,
    MAIN_SOURCE,
    TEST_SOURCE,
    FOREIGN, /* the builds within these are samples, or the build's own plug-ins */
    PLACES
};

static const char *const patterns[PLACES] = {
    [MAIN_CLASSES] = "/(target/(scala-[^/]+/|out/jvm/[^/]+/[^/]+/)?classes|"
                     "build/classes/([^/]+/(jvm/)?)?main)/",
    [MAIN_SOURCE] = "/src/main/(java|kotlin|scala|groovy)/(.*/)?[^/-]+\\.(java|kt|scala|groovy)$",
    [TEST_SOURCE] = "/tests?/",
    [FOREIGN] = "/(target|build/(tmp|resources)|buildSrc|build-logic|node_modules|"
                "src/(test|it|[^/]+/resources))/"};

/* Of these, the first that holds a class is taken. */
static const char *const ant_folders[] = {"/build/classes/", "/build/main/", "/classes/",
                                          "/bin/",           "/out/",        "/build/"};

static bool has_place(const char *path, enum place place, regmatch_t *match)
{
    static regex_t compiled[PLACES];
    static bool is_compiled[PLACES];
    if (!is_compiled[place] && regcomp(&compiled[place], patterns[place], REG_EXTENDED) != 0)
        require_memory(NULL);
    is_compiled[place] = true;
    return regexec(&compiled[place], path, match != NULL, match, 0) == 0;
}

static bool has_ant_file(const char *folder, size_t length)
{
    char *path = formatted("%.*s/build.xml", (int)length, folder);
    const bool is_there = is_file(path);
    free(path);
    return is_there;
}

bool is_in_a_build(void)
{
    static const char *const names[] = {
        "pom.xml",         "build.xml",        "build.sbt",          "build.gradle",
        "settings.gradle", "build.gradle.kts", "settings.gradle.kts"};
    bool has_one = false;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        has_one |= is_file(names[i]);
    return has_one;
}

char *module_of(const char *folder)
{
    char *real = realpath(folder, NULL);
    char *path = formatted("%s/", real ? real : "");
    free(real);
    const size_t size = strlen(path);
    regmatch_t match;
    size_t length = has_place(path, MAIN_CLASSES, &match) && (size_t)match.rm_eo == size
                        ? (size_t)match.rm_so
                        : size;
    for (size_t i = 0; length == size && i < sizeof ant_folders / sizeof *ant_folders; i++) {
        if (ends_with(path, ant_folders[i]) && has_ant_file(path, size - strlen(ant_folders[i])))
            length = size - strlen(ant_folders[i]);
    }
    char *module = length < size ? formatted("%.*s", (int)length, path) : NULL;
    free(path);
    return module;
}

/* Each is keyed by a module's folder, such as "./" or "./core/". */
struct search {
    struct build *build;
    json_t *built;
    json_t *sources; /* one file of each */
    json_t *of_ant;
};

/* Returns false for a module that is not of this build. */
static bool add_module(json_t *modules, const char *path, size_t length)
{
    char *module = formatted("%.*s/", (int)length, path);
    const bool is_own = !has_place(module, FOREIGN, NULL);
    if (is_own)
        set_member(modules, module, json_string_nocheck(path));
    free(module);
    return is_own;
}

/* `path` starts with "./", and has a slash after the folder. */
static void add_folder(struct build *build, const char *path, size_t length)
{
    struct words *folders = &build->folders;
    char *folder = formatted("%.*s", (int)length - 3, path + 2);
    if (!json_object_get(build->names, folder)) {
        set_member(build->names, folder, json_string_nocheck(folder));
        folders->items = make_room((void *)folders->items, folders->count, sizeof folder);
        folders->items[folders->count++] = json_string_value(json_object_get(build->names, folder));
    }
    free(folder);
}

static void look_at(const char *path, void *context)
{
    struct search *search = context;
    regmatch_t match;
    if (ends_with(path, ".class")) {
        if (has_place(path, MAIN_CLASSES, &match) &&
            add_module(search->built, path, (size_t)match.rm_so))
            add_folder(search->build, path, (size_t)match.rm_eo);
    } else if (ends_with(path, "/build.xml")) {
        add_module(search->of_ant, path, strlen(path) - strlen("/build.xml"));
    } else if (strstr(path, "/src/main/") && has_place(path, MAIN_SOURCE, &match)) {
        add_module(search->sources, path, (size_t)match.rm_so);
    }
}

static void notice_class(const char *path, void *has_class)
{
    *(bool *)has_class |= ends_with(path, ".class");
}

static void add_ant_folder(struct build *build, const char *module)
{
    bool has_class = false;
    for (size_t i = 0; !has_class && i < sizeof ant_folders / sizeof *ant_folders; i++) {
        char *folder = formatted("%s%s", module, ant_folders[i] + 1);
        walk_files(folder, notice_class, &has_class);
        if (has_class)
            add_folder(build, folder, strlen(folder));
        free(folder);
    }
    build->may_hold_tests |= has_class;
}

struct build build_find(void)
{
    static const char *here[] = {"."};
    struct build build = {.names = require_memory(json_object()),
                          .sources = sources_open((struct words){here, 1})};
    struct search search = {&build, require_memory(json_object()), require_memory(json_object()),
                            require_memory(json_object())};
    build.is_whole = walk_files(".", look_at, &search);
    const char *module = NULL;
    json_t *file = NULL;
    json_object_foreach(search.of_ant, module, file)
    {
        if (!json_object_get(search.built, module))
            add_ant_folder(&build, module);
    }
    json_object_foreach(search.sources, module, file)
    {
        if (!build.may_hold_tests && !build.unbuilt && !json_object_get(search.built, module))
            build.unbuilt = formatted("%s", json_string_value(file) + 2);
    }
    json_decref(search.built);
    json_decref(search.sources);
    json_decref(search.of_ant);
    return build;
}

bool build_has_test(struct build *build, const char *source)
{
    const char *path = build->may_hold_tests ? sources_find(&build->sources, source) : NULL;
    regmatch_t match;
    return path && !strstr(path, "/src/main/") && has_place(path, TEST_SOURCE, &match) &&
           !(ends_with(path, source) && (size_t)match.rm_eo + strlen(source) > strlen(path));
}

void build_free(struct build *build)
{
    json_decref(build->names);
    free((void *)build->folders.items);
    free(build->unbuilt);
    sources_close(&build->sources);
}
