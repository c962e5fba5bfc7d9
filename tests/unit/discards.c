/* When code that still works is thrown away. */
#include "tests/unit/mock.h"

#include <em/vm.h>

TEST(code_goes_at_its_32nd_wrong_guess_and_new_code_starts_afresh)
{
    mock_open(TWO_STEPS);
    struct mock_method *method = mock_start(0, 0);
    uint64_t old_code = method->job.code_id;
    for (int round = 0; round < 2; round++) {
        OK(em_method_force(vm.em, method, NULL, NULL));
        mock_settle();
        for (int i = 0; i < 31; i++)
            OK(em_method_guess_failed(vm.em, method, method->job.code_id, "a guard", NULL));
        if (round > 0)
            OK(em_method_guess_failed(vm.em, method, old_code, "a late frame", NULL));
        EQUAL(method->level, 1);
        old_code = method->job.code_id;
        OK(em_method_guess_failed(vm.em, method, old_code, "a guard", NULL));
        EQUAL(method->level, 0);
        CONTAINS(why(method), "a guard");
    }
    mock_close();
}

TEST(a_flush_is_due_once_stale_code_has_lost_its_cost_and_each_doubles_that_up_to_64_times)
{
    mock_open(TWO_STEPS);
    CHECK(!em_report_stale_code(vm.em, 0, 0));
    for (uint64_t flush = 0; flush < 9; flush++) {
        uint64_t lost = MS;
        while (!em_report_stale_code(vm.em, MS, 5 * MS))
            lost += MS;
        EQUAL(lost, 5 * MS << (flush < 6 ? flush : 6));
    }
    mock_close();
}
