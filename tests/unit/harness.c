/* Usage: unit [PART OF A FILE'S OR TEST'S NAME] */
#include "tests/unit/harness.h"

#include <ftw.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static struct {
    const char *file;
    const char *name;
    CU_TestFunc run;
} tests[512];
static size_t test_count;
static char folder[] = "/tmp/libem-unit-XXXXXX";

void harness_add(const char *file, const char *name, CU_TestFunc test)
{
    if (test_count == COUNT_OF(tests))
        abort();
    tests[test_count].file = strrchr(file, '/') + 1;
    tests[test_count].name = name;
    tests[test_count++].run = test;
}

void harness_fail(const char *file, int line, const char *format, ...)
{
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    CU_assertImplementation(CU_FALSE, (unsigned)line, message, file, "", CU_TRUE);
    abort();
}

void harness_equal(const char *file, int line, const char *code, uint64_t actual, uint64_t expected)
{
    if (actual != expected)
        harness_fail(file, line, "%s is %" PRIu64 ", not %" PRIu64, code, actual, expected);
}

void harness_text(const char *file, int line, const char *text, const char *part, bool whole)
{
    if (!text || (whole ? strcmp(text, part) != 0 : !strstr(text, part)))
        harness_fail(file, line, "expected \"%s\", but got \"%s\"", part, text ? text : "(null)");
}

const char *temporary(const char *name)
{
    static char paths[8][256];
    static size_t next;
    char *path = paths[next++ % COUNT_OF(paths)];
    snprintf(path, sizeof paths[0], "%s/%s", folder, name);
    return path;
}

const char *read_text(const char *path)
{
    static char text[1 << 20];
    FILE *file = fopen(path, "r");
    CHECK(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

void write_text(const char *path, const char *text, size_t length)
{
    FILE *file = fopen(path, "w");
    CHECK(file);
    const size_t written = fwrite(text, 1, length, file);
    CHECK(fclose(file) == 0 && written == length);
}

uint64_t setting(const char *name, uint64_t fallback)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : fallback;
}

uint32_t next_random(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(*state >> 33);
}

static void report(CU_pTest test, CU_pSuite suite, CU_pFailureRecord failure)
{
    printf("%s - %s: %s\n", failure ? "not ok" : "ok", suite->pName, test->pName);
    for (; failure; failure = failure->pNext)
        printf("#   %s:%u: %s\n", failure->strFileName, failure->uiLineNumber,
               failure->strCondition);
    fflush(stdout);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

int main(int argc, char **argv)
{
    const char *wanted = argc > 1 ? argv[1] : "";
    if (!mkdtemp(folder) || CU_initialize_registry() != CUE_SUCCESS)
        return 1;
    CU_pSuite suite = NULL;
    for (size_t i = 0; i < test_count; i++) {
        if (!strstr(tests[i].file, wanted) && !strstr(tests[i].name, wanted))
            continue;
        if (!suite || strcmp(suite->pName, tests[i].file) != 0)
            suite = CU_add_suite(tests[i].file, NULL, NULL);
        if (!CU_add_test(suite, tests[i].name, tests[i].run))
            return 1;
    }
    CU_set_test_complete_handler(report);
    const bool passed = CU_run_all_tests() == CUE_SUCCESS &&
                        CU_get_number_of_failure_records() == 0 && CU_get_number_of_tests_run() > 0;
    CU_cleanup_registry();
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    return passed ? 0 : 1;
}
