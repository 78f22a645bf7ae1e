/* The confidence intervals of times and of their ratios, against known values. */
#include "support/testing.h"

#include "results/ratio.h"
#include "support/statistics.h"

#include <math.h>

/* The ranks are those of the published tables for the median's 95% interval. */
static void test_confidence_interval(void **state)
{
    (void)state;
    static const int ranks[][3] = {{1, 1, 1},  {5, 1, 5},   {6, 1, 6},
                                   {10, 2, 9}, {20, 6, 15}, {100, 40, 61}};
    for (size_t i = 0; i < sizeof ranks / sizeof *ranks; i++) {
        const int count = ranks[i][0];
        double samples[100];
        for (int j = 0; j < count; j++) {
            samples[j] = count - j;
        }
        const summary_statistics s = summarise(samples, (size_t)count);
        assert_true(s.median == (count + 1) / 2.0 && s.least == 1);
        assert_true(s.low == ranks[i][1] && s.high == ranks[i][2]);
    }
}

static void test_student_limits(void **state)
{
    (void)state;
    assert_near("limit", student_limit(0.05, 1), 12.706, 1e-3);
    assert_near("limit", student_limit(0.05, 2), 4.303, 1e-3);
    assert_near("limit", student_limit(0.01, 5), 4.032, 1e-3);
    assert_near("limit", student_limit(0.001, 10), 4.587, 1e-3);
    assert_near("limit", student_limit(0.05, 100), 1.984, 1e-3);
}

static void test_rounds_that_took_turns_are_paired(void **state)
{
    (void)state;
    const sample_marks marks[] = {{.round = 0}, {.round = 1}, {.round = 2}, {.round = 3}};
    const sample_series before = {(double[]){1, 1.5, 1, 1.4}, marks, 4};
    const sample_series after = {(double[]){1.1, 1.66, 1.11, 1.53}, marks, 4};
    const ratio_estimate paired = ratio_of_turns(before, after);
    assert_near("ratio", exp(paired.log_ratio), 1.103, 0.002);
    assert_true(ratio_margin(paired, 0, 0.05) < 0.02);
    assert_true(ratio_margin(ratio_of(before, after), 0, 0.05) > 0.2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_confidence_interval),
        cmocka_unit_test(test_student_limits),
        cmocka_unit_test(test_rounds_that_took_turns_are_paired),
    };
    return RUN_TESTS(tests, NULL, NULL);
}
