/* The library's threads, in a process that forks or asks for too many. */
#include "support/testing.h"

#include <assay/det.h>
#include <assay/gf2.h>
#include <limits.h>
#include <sys/wait.h>
#include <unistd.h>

/* The batch is large enough to be shared out. */
enum { BATCH = 200000, TIMEOUT_SECONDS = 60 };

static bool determinants_are_right(int threads)
{
    static double matrices[BATCH][2][2];
    static double found[BATCH];
    for (int i = 0; i < BATCH; i++) {
        matrices[i][0][0] = i + 1;
        matrices[i][1][1] = 2;
        found[i] = 0;
    }
    assay_context *context = assay_context_create();
    const assay_matrices batch = {ASSAY_F64, matrices, 2, 2, BATCH, 4};
    bool right = assay_context_set_threads(context, threads) == ASSAY_OK &&
                 assay_context_set_method(context, "cpu") == ASSAY_OK &&
                 assay_det(context, found, NULL, batch) == ASSAY_OK;
    assay_context_destroy(context);
    for (int i = 0; i < BATCH; i++) {
        right = right && found[i] == 2.0 * (i + 1);
    }
    return right;
}

static void test_threads_after_fork(void **state)
{
    (void)state;
    assert_true(determinants_are_right(3));
    const pid_t child = fork();
    if (child == 0) {
        alarm(TIMEOUT_SECONDS);
        _exit(!determinants_are_right(3));
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_true(determinants_are_right(3));
}

static void test_any_count_of_threads(void **state)
{
    (void)state;
    assert_true(determinants_are_right(100000));
    assert_true(determinants_are_right(INT_MAX));
    enum { N = 2048, WORDS = N / 64 };
    static uint64_t zeros[N][WORDS];
    static uint64_t product[N][WORDS] = {{1}};
    assay_context *context = assay_context_create();
    assay_context_set_method(context, "cpu");
    assert_int_equal(assay_context_set_threads(context, 100000), ASSAY_OK);
    const assay_gf2_matrix operand = {zeros[0], N, N, WORDS};
    assert_int_equal(
        assay_gf2_mul(context, (assay_gf2_matrix){product[0], N, N, WORDS}, operand, operand, 0),
        ASSAY_OK);
    assert_memory_equal(product, zeros, sizeof zeros);
    assay_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_threads_after_fork),
                                       cmocka_unit_test(test_any_count_of_threads)};
    return RUN_TESTS(tests, NULL, NULL);
}
