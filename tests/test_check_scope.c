/* What a check must cover beyond an answer's values, and what it does not ask of other libraries.
 */
#include "support/testing.h"

#include "problems/det/det.h"
#include "problems/tridiag_eig/eig.h"

#include <math.h>

static void test_the_count_in_a_range(void **state)
{
    (void)state;
    /* The eigenvalues are 2 - √2, 2 and 2 + √2. */
    static const double d[] = {2, 2, 2};
    static const double e[] = {1, 1};
    static const struct {
        double ends[2];
        int first, count;
        bool right;
    } cases[] = {
        {{1, 3}, 1, 1, true},
        {{1, 3}, 1, 0, false},
        {{1, 3}, 1, 2, false},
        {{1, 3}, 0, 2, false},
        {{0, 2}, 0, 2, true},
        {{0, 2}, 0, 1, true},
        {{0, 2}, 0, 3, false},
        {{-INFINITY, INFINITY}, 0, 3, true},
        {{-INFINITY, INFINITY}, 0, 2, false},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(
            eig_check_range(d, e, ASSAY_TYPE_F64, 3, cases[i].ends, cases[i].first, cases[i].count),
            cases[i].right);
    }
    write_text("t.txt", "2 1 0\n1 2 1\n0 1 2\n");
    assert_contains(run_assay(0, "run eig t.txt --range 1:4 --check").err,
                    "the count of 2 in the range passed");
}

static void test_peers_skip_by_content(void **state)
{
    (void)state;
    write_text("nan.txt", "1 0\nnan 1\n");
    write_text("inf.txt", "1 0\n0 inf\n");
    assert_contains(run_assay(0, "verify det input=nan.txt,inf.txt variant=cpu,lapack").out,
                    " 0 failed");
    assert_contains(run_assay(3, "verify det input=inf.txt variant=lapack").err, "NaN or infinity");
    /* A plug-in is held to the answer. */
    run_assay(1, "verify det input=inf.txt variant=idle --plugin \"$PLUGINS/negate.so\"");
}

static void test_which_matrices_are_beyond_getrf(void **state)
{
    (void)state;
    static struct {
        double entries[4];
        bool beyond;
    } cases[] = {
        {{1, 2, 3, 1e-30}, false}, {{0, 0, 1, 2}, false},        {{1, 1e9, 2, 1e9}, true},
        {{1, 2, 1e9, 1e9}, true},  {{1e300, 0, 0, 1e300}, true}, {{1, 0, NAN, 1}, true},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const assay_array arrays[] = {[DET_MATRICES] = {"A", ASSAY_INPUT, 64, 2, 2, 16,
                                                        cases[i].entries, .type = ASSAY_TYPE_F64},
                                      [DET_VALUES] = {.rows = 1}};
        assert_int_equal(det_beyond_peers(NULL, arrays) != NULL, cases[i].beyond);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_the_count_in_a_range),
                                       cmocka_unit_test(test_peers_skip_by_content),
                                       cmocka_unit_test(test_which_matrices_are_beyond_getrf)};
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
