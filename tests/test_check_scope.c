/* What a check must cover beyond an answer's values, and what it does not ask of other libraries.
 */
#include "support/testing.h"

#include "problems/det/det.h"
#include "problems/tridiag_eig/eig.h"
#include "support/memory.h"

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

static printed verify_fallible(int status, const char *words)
{
    AUTO_FREE char *arguments =
        format_text("verify tridiag-eig %s --plugin \"$PLUGINS/fallible_peers.so\"", words);
    return run_assay(status, arguments);
}

static void test_a_peer_may_give_up_but_not_err(void **state)
{
    (void)state;
    write_text("plain.txt", "1 0 0\n0 4 0\n0 0 16\n");
    write_text("large.txt", "1e200 0 0\n0 4e200 0\n0 0 16e200\n");
    write_text("nan.txt", "1 0 0\n0 nan 0\n0 0 16\n");
    verify_fallible(0, "input=plain.txt variant=squares");
    assert_contains(verify_fallible(3, "input=large.txt variant=squares").err, "overflow");
    assert_contains(verify_fallible(3, "input=nan.txt variant=squares").err, "NaN");
    assert_contains(verify_fallible(3, "input=plain.txt variant=gives-up").err, "converge");
    assert_contains(verify_fallible(3, "input=plain.txt variant=gives-up-later").err, "converge");
    assert_contains(verify_fallible(1, "input=plain.txt variant=errs,garbles-status,no-peer").out,
                    "0 passed, 3 failed");
}

/* A skip would hide a wrong answer here. */
static void test_lapack_is_given_scaled_matrices(void **state)
{
    (void)state;
    assert_contains(run_assay(0, "verify tridiag-eig n=2,40 batch=3 type=f64,f32 "
                                 "family=near-overflow,not-finite variant=lapack,lapack-sterf")
                        .out,
                    "16 passed, 0 failed, 0 skipped");
    assert_contains(run_assay(0, "verify tridiag-eig n=2,40 batch=3 type=f64,f32 vectors=all "
                                 "family=near-overflow,not-finite variant=lapack-stedc")
                        .out,
                    "8 passed, 0 failed, 0 skipped");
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
        assert_int_equal(det_beyond_peers(NULL, arrays, arrays) != NULL, cases[i].beyond);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_the_count_in_a_range),
                                       cmocka_unit_test(test_peers_skip_by_content),
                                       cmocka_unit_test(test_a_peer_may_give_up_but_not_err),
                                       cmocka_unit_test(test_lapack_is_given_scaled_matrices),
                                       cmocka_unit_test(test_which_matrices_are_beyond_getrf)};
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
