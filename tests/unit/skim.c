/* Skimming a method's line in a saved profile. */
#include "reports/skim.h"

#include "tests/unit/harness.h"

#include <stdlib.h>
#include <string.h>

static const char line[] =
    "{\"method\":\"A.b([I)V\",\"checksum\":4294967295,\"step\":\"OPT\","
    "\"why\":\"\\\",\\\"calls\\\":1,]}\\\\\",\"calls\":7,\"edge_counts\":\"0 3\",\"sites\":[],"
    "\"call_sites\":[{\"calls\":2,\"callee\":\"C.d([[J)V\",\"times\":[1]}],\"top_backedge\":9}";

TEST(skimming_takes_only_the_method_s_own_members)
{
    struct skimmed found;
    CHECK(emi_skim(line, strlen(line), &found));
    CHECK(found.name.length == 8 && memcmp(found.name.start, "A.b([I)V", 8) == 0);
    CHECK(found.step.length == 3 && memcmp(found.step.start, "OPT", 3) == 0);
    EQUAL(found.checksum, UINT32_MAX);
    EQUAL(found.run.calls, 7);
    EQUAL(found.run.top_backedge, 9);
    CHECK(found.run.has_edge_counts && !found.run.has_block_counts);
    CHECK(!found.has_sites && !found.has_times);
}

TEST(skimming_leaves_a_cut_or_unusual_line_to_the_parser)
{
    static const char *const unusual[] = {"{\"method\":\"\\u0041.b()V\"}",
                                          "{\"method\": \"A.b()V\"}",
                                          "{\"method\":\"A.b()V\",\"calls\":-1}",
                                          "{\"method\":\"A.b()V\",\"checksum\":4294967296}",
                                          "{\"method\":\"A.b()V\"}}",
                                          "{\"stats\":{\"method\":1}}"};
    struct skimmed found;
    for (size_t i = 0; i < sizeof unusual / sizeof *unusual; i++)
        CHECK(!emi_skim(unusual[i], strlen(unusual[i]), &found));
    /* Each is a copy, so that a sanitizer sees a read past its end. */
    for (size_t length = 1; length < strlen(line); length++) {
        char *cut = memcpy(malloc(length), line, length);
        CHECK(!emi_skim(cut, length, &found));
        free(cut);
    }
}
