#include "tests/unit/mock.h"

static em_error error;

/* The effective configuration, or "" if it is refused. */
static const char *effective(const char *text, const char *override)
{
    const em_config_source source = {sizeof source, "a.emconf",       text,
                                     &override,     override != NULL, NULL};
    em_config *config = NULL;
    if (em_config_load(&source, &config, &error) != EM_OK)
        return "";
    const char *path = temporary("effective");
    FILE *out = fopen(path, "w");
    const em_status status = em_config_write(config, out, NULL);
    fclose(out);
    em_config_free(config);
    OK(status);
    return read_text(path);
}

TEST(the_way_a_file_is_typed_changes_nothing)
{
    static char clean[4096];
    snprintf(clean, sizeof clean, "%s", effective(TWO_STEPS, NULL));
    CONTAINS(clean, "P.tbsTimeout=10ms\n");
    SAME_TEXT(
        effective(
            "\xEF\xBB\xBF# A comment\r\n  chains = main  \r\n\r\n\tmain.jits = BASE , OPT\r\n"
            "BASE.file=mock # the first\r\nOPT.FILE=mock\rBASE.genprofile=P\nOPT.useProfile=P\n"
            "P.profilerType=edge_profiler\nP.entryThreshold= 100\nP.backedgeThreshold=1000\n"
            "P.tbsTimeout=10 MS",
            NULL),
        clean);
    SAME_TEXT(effective(clean, NULL), clean);
}

TEST(overrides_beat_the_file_and_the_first_line_beats_the_second)
{
    CONTAINS(effective(TWO_STEPS, "-XX:P.entryThreshold=7"), "P.entryThreshold=7\n");
    CONTAINS(effective(TWO_STEPS "P.entryThreshold=7\n", NULL), "P.entryThreshold=100\n");
    CONTAINS(effective(TWO_STEPS "P.tbsInitialTimeout=3\n", NULL), "P.tbsInitialTimeout=300ms\n");
}

TEST(each_mistake_is_named_with_its_line)
{
    static const char *const cases[][2] = {
        {"chains=a,a\na.jits=J\nJ.file=x\n", "a.emconf:1: "},
        {"chains=a\n", "a.emconf:1: a needs a value for a.jits"},
        {"chains=a\n\na.jits=J\n", "a.emconf:3: J needs a value for J.file"},
        {"chains=a\na.jits=J\nJ.file=x\nJ.useProfile=P\n", "a.emconf:4: "},
        {TWO_STEPS "main.filter=9..3\n", "a.emconf:11: "},
        {TWO_STEPS "main.filter=a*\n", "wildcards"},
        {TWO_STEPS "P.counters=FAST\n",
         "a.emconf:11: P.counters cannot be 'FAST'; allowed are PLAIN, ATOMIC, STRIPED"},
        {TWO_STEPS "P.stripes=3\n", "a.emconf:11: P.stripes must be 1, 2, 4"},
        {TWO_STEPS "em.queue.size=1,000\n", "a.emconf:11: em.queue.size cannot be '1,000'"},
        {TWO_STEPS "em.events=99999999999999999999999\n", "from 0 to 10000000"},
        {TWO_STEPS "just words\n", "a.emconf:11: this line has no '='"},
        {"P.tbsTimeout=0\n" TWO_STEPS, "a.emconf:1: P.tbsTimeout cannot be '0'"},
        {"V.vpSteadySize=0\n" EVERY_KIND, "a.emconf:1: V.vpSteadySize cannot be '0'"},
        {"", "chains"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SAME_TEXT(effective(cases[i][0], NULL), "");
        EQUAL(error.status, EM_ERROR_CONFIG);
        CONTAINS(error.message, cases[i][1]);
    }
}

static const char *refusal_of(const char *name)
{
    em_config *config = NULL;
    CHECK(em_config_load(&(em_config_source){.size = sizeof(em_config_source), .name = name},
                         &config, &error) != EM_OK);
    return error.message;
}

TEST(a_file_that_is_missing_huge_or_utf16_is_refused)
{
    static char huge[(1 << 20) + 1];
    const char *path = temporary("bad.emconf");
    CONTAINS(refusal_of(path), "No such file");
    write_text(path,
               "\xFF\xFE"
               "c\0h\0",
               6);
    CONTAINS(refusal_of(path), "UTF-16");
    write_text(path, memset(huge, '#', sizeof huge), sizeof huge);
    CONTAINS(refusal_of(path), "1 MiB");
    CONTAINS(refusal_of("fastest"), "no such configuration");
}

TEST(unknown_and_repeated_keys_are_warnings_and_properties_are_kept)
{
    mock_open(TWO_STEPS
              "P.entryTreshold=5\nP.entryThreshold=5\n-Da=1\n-XDb=2\n-XX:+c\n-XX:-d\n-XX:e\n");
    SAME_TEXT(vm.warnings,
              "mock.emconf:11: unknown key P.entryTreshold is ignored; the nearest known key is "
              "P.entryThreshold\n"
              "mock.emconf:12: P.entryThreshold is repeated; the one on line 8 counts\n");
    const char *const values[] = {"1", "2", "on", "off", ""};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        SAME_TEXT(em_config_property(em_get_config(vm.em), (char[]){(char)('a' + i), '\0'}),
                  values[i]);
    mock_close();
}

TEST(the_first_filter_that_matches_decides)
{
    /* Which of demo/Mock.m0(I)I, m1 and m2, each of 21 bytes, the chain accepts. */
    static const char *const cases[][2] = {
        {"-", "---"},
        {"-2", "+-+"},
        {"-2..3", "+--"},
        {"-21b", "---"},
        {"-1b..20b", "+++"},
        {"-demo/", "---"},
        {"-other", "+++"},
        {"-.m1", "+-+"},
        {"-::m1(I)", "+-+"},
        {"-::m1(J", "+++"},
        {"-demo.Mock::m2", "++-"},
        {"-demo.Mock.m0", "-++"},
        {"+::m1\nmain.filter=-", "-+-"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char config[1024];
        char accepted[4] = "";
        snprintf(config, sizeof config, TWO_STEPS "main.filter=%s\n", cases[i][0]);
        mock_open(config);
        for (size_t method = 0; method < 3; method++)
            accepted[method] = mock_try_start(method, 0, NULL) == EM_OK ? '+' : '-';
        SAME_TEXT(accepted, cases[i][1]);
        if (i == 0)
            SAME_TEXT(why(&vm.methods[0]), "rejected by the filter on line 11");
        mock_close();
    }
}

TEST(a_method_that_one_chain_rejects_goes_to_the_next)
{
    mock_open(
        "-XX:chains=main,rest\nrest.jits=ONLY\nONLY.file=mock\nmain.filter=-::m1\n" TWO_STEPS);
    SAME_TEXT(mock_start(0, 0)->job.step, "BASE");
    SAME_TEXT(mock_start(1, 0)->job.step, "ONLY");
    CONTAINS(why(&vm.methods[1]), "the filter on line 4 kept it from an earlier chain");
    mock_close();
}

TEST(one_step_may_be_in_two_chains)
{
    mock_open("chains=early,main\nearly.jits=BASE,MID,OPT\nearly.filter=+demo/Mock.m0\n"
              "early.filter=-\nMID.file=mock\n" TWO_STEPS);
    for (size_t i = 0; i < 2; i++)
        mock_run(mock_start(i, 0), 100, 0);
    mock_settle();
    CHECK(vm.methods[0].level == 2 && vm.methods[1].level == 1);
    for (size_t i = 0; i < 2; i++)
        CONTAINS(why(&vm.methods[i]), "recompiled by OPT, the last step");
    mock_close();
}
