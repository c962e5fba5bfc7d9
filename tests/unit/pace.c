/* What the counts of other methods show of code that counts nothing, and of a compiler beside the
 * program. Each round of the program calls its workers, which take time, and its witnesses. */
#include "tests/unit/world.h"

#include <em/vm.h>

enum {
    WORKERS = 24,
    WITNESSES = 200
};

static void open_program(const char *config)
{
    open_world(config);
    vm.more_bytes = 100;
    for (size_t i = 0; i < WORKERS + WITNESSES; i++)
        mock_start(i, 0);
}

static void run_witnesses(const uint64_t *calls)
{
    for (size_t i = 0; i < WITNESSES; i++)
        mock_run(&vm.methods[WORKERS + i], calls ? calls[i] : 50, 0);
}

/* With a seed, each witness keeps changing how much it runs. */
static uint64_t gain_learned(uint64_t gain, uint64_t *seed)
{
    uint64_t calls[WITNESSES];
    open_program("em.compilerLoadTime=0\n" SAMPLES BARE);
    world.call_time[1] = US * 1000 / gain;
    for (uint32_t round = 0; round < 3000; round++) {
        for (size_t i = 0; seed && (round & (round - 1)) == 0 && i < WITNESSES; i++)
            calls[i] = 20 + (UINT64_C(1) << next_random(seed) % 10);
        run_witnesses(seed ? calls : NULL);
        for (size_t i = 0; i < WORKERS; i++)
            call_at_once(&vm.methods[i], 200 / (1 + i));
    }
    const uint64_t found = learned("OPT.gain_thousandths");
    mock_close();
    return found;
}

TEST(the_pace_of_the_program_shows_the_gain_of_a_last_step_that_counts_nothing)
{
    const uint64_t gains[] = {1200, 2000, 4000};
    for (size_t i = 0; i < 3; i++) {
        const uint64_t found = gain_learned(gains[i], NULL);
        printf("# %d for %d\n", (int)found, (int)gains[i]);
        CHECK(found > gains[i] * 0.75 && found < gains[i] * 1.25);
    }
}

TEST(witnesses_that_disagree_teach_nothing)
{
    uint64_t seed = 5;
    EQUAL(gain_learned(4000, &seed), 0);
}

/* The VM's compiler works in every other stretch of 48 ms. Returns the price, in per cent. */
static double price_learned(const char *hint, uint64_t busy_call_time)
{
    char config[1024];
    snprintf(config, sizeof config,
             "%sem.sample.period=1ms\nOPT.genProfile=AFTER\nAFTER.profilerType=EB_PROFILER\n" BARE,
             hint);
    open_program(config);
    OK(em_report_spare_core(vm.em, 100, NULL));
    while (vm.now < 6000 * MS) {
        const bool is_busy = vm.now / (48 * MS) % 2;
        world.call_time[0] = world.call_time[1] = is_busy ? busy_call_time : US;
        world.compile_time[1] = 0;
        run_witnesses(NULL);
        const uint64_t time = call_at_once(&vm.methods[0], 500);
        if (is_busy)
            OK(em_method_report(vm.em, &vm.methods[1],
                                &(em_outcome){sizeof(em_outcome), .level = 1, .cost = time}, NULL));
    }
    double cost = 0;
    double counted = 0;
    const char *text = strstr(why(mock_start(WORKERS + WITNESSES, 0)), "cost about ");
    CHECK(text != NULL);
    cost = strtod(text + strlen("cost about "), NULL);
    text = strstr(text, "counted as ");
    CHECK(text != NULL);
    counted = strtod(text + strlen("counted as "), NULL); /* both are in microseconds */
    mock_close();
    printf("# %.0f per cent\n", 100 * counted / cost);
    return 100 * counted / cost;
}

TEST(a_spare_core_costs_the_least_price_and_what_the_program_is_seen_to_lose)
{
    const double harmless = price_learned("", US);
    const double harmful = price_learned("", 14 * US / 10);
    const double hinted = price_learned("em.spareCorePrice=80\n", US);
    const double valued = price_learned("em.leastPrice=50\n", US);
    CHECK(harmless > 7 && harmless < 11 && hinted < 12);
    CHECK(harmful > 33 && harmful < 48);
    CHECK(valued > 48 && valued < 54);
}
