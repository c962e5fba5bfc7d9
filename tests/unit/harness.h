/* TEST(name) { ... } adds a CUnit test to the suite of its file. Assert on the main thread only. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <CUnit/CUnit.h>
#include <em/em.h>
#include <stdlib.h>
#include <string.h>

#define MS UINT64_C(1000000)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void harness_add(const char *file, const char *name, CU_TestFunc test);

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void add_##name(void)                                      \
    {                                                                                              \
        harness_add(__FILE__, #name, name);                                                        \
    }                                                                                              \
    static void name(void)

/* A failed check ends its test, and says what it found. */
__attribute__((noreturn, format(printf, 3, 4))) void harness_fail(const char *file, int line,
                                                                  const char *format, ...);
void harness_equal(const char *file, int line, const char *code, uint64_t actual,
                   uint64_t expected);
void harness_text(const char *file, int line, const char *text, const char *part, bool whole);

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : harness_fail(__FILE__, __LINE__, "%s", #condition))
#define EQUAL(actual, expected)                                                                    \
    harness_equal(__FILE__, __LINE__, #actual, (uint64_t)(actual), (uint64_t)(expected))
#define OK(call) EQUAL(call, EM_OK)
#define SAME_TEXT(text, expected) harness_text(__FILE__, __LINE__, text, expected, true)
#define CONTAINS(text, part) harness_text(__FILE__, __LINE__, text, part, false)

/* A path in a folder that is this run's own. It is valid until the eighth call after. */
const char *temporary(const char *name);

/* A file's text, valid until the next call. */
const char *read_text(const char *path);
void write_text(const char *path, const char *text, size_t length);

/* A number from the environment, such as SEED. */
uint64_t setting(const char *name, uint64_t fallback);
uint32_t next_random(uint64_t *state);

#endif
