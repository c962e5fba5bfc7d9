/* For the cost-benefit policy: a program whose calls and compiles move the mock's clock. Unless a
 * test says otherwise, a call takes 1 us in BASE and 0.1 us in OPT, and a compile takes 9 ms. So a
 * compile pays after 10,000 calls. */
#ifndef TESTS_WORLD_H
#define TESTS_WORLD_H

#include "tests/unit/mock.h"

#define US UINT64_C(1000)
#define POLICY                                                                                     \
    "em.policy=COST_BENEFIT\nBASE.countTime=1us\nOPT.compileTime=9ms\nOPT.compileTimePerByte=0\n"
#define SAMPLES "em.sample.period=100us\n"
#define PLAIN "-XX:P.tbsTimeout=100us\n" POLICY "OPT.speed=10\n" TWO_STEPS
#define THREE "MID.compileTime=1ms\nMID.compileTimePerByte=0\nMID.speed=5\nOPT.speed=10\n" POLICY

/* With no hints at all. */
#define BARE "em.policy=COST_BENEFIT\n-XX:P.tbsTimeout=100us\n" TWO_STEPS

struct world {
    uint64_t call_time[3]; /* by level */
    uint64_t compile_time[3];
    uint64_t unsampled;
};

extern struct world world;

void open_world(const char *config);

/* These return the time that passed. A tick and a drain follow all the calls, or every 50. */
uint64_t call_at_once(struct mock_method *method, uint64_t calls);
uint64_t call(struct mock_method *method, uint64_t calls);

/* Starts a method, and calls it until it leaves BASE. */
uint64_t calls_until_compiled(size_t index, uint64_t most);

/* The figure learned.NAME of a fresh snapshot; 0 if it has none. */
uint64_t learned(const char *name);

#define ABOUT(actual, expected)                                                                    \
    do {                                                                                           \
        const uint64_t value = (actual);                                                           \
        if (value < (expected)*0.85 || value > (expected)*1.3)                                     \
            EQUAL(value, expected);                                                                \
    } while (0)

#endif
