/* What makes a check sound on data that the harness did not plant. */
#include "problems/problems.h"
#include "support/testing.h"

#include "engine/direct.h"
#include "engine/fixture.h"
#include "engine/outcome.h"
#include "problems/field_rref/certified.h"
#include "support/memory.h"

#include <stdlib.h>

/* The answer to the user's data must pass, and then fail as an answer to the altered copy. */
static void assert_remembered_answer_fails(const catalog *known, const char *problem,
                                           const char *arguments, const char *text)
{
    write_text("data", text);
    failure why;
    settings list = {0};
    plan work = {0};
    char *line = format_text("%s input=data variant=cpu", arguments);
    assert_true(settings_add_line(&list, line, &why));
    assert_true(plan_add(&work, known, problem, &list, &why));
    const problem_case *test_case = &work.cases->test_case;
    fixture b;
    assert_true(fixture_open(&b, test_case, &why));
    assay_array first[ASSAY_MAX_ARRAYS];
    assay_array second[ASSAY_MAX_ARRAYS];
    fixture_restore(&b, work.cases->rows->variant, 0, true, first);
    assert_true(direct_run(test_case, *work.cases->rows, (fixture_mode){true, .borrowed = first},
                           first, NULL, &why));
    assay_verdict verdict = fixture_check(&b, work.cases->rows->variant, 0);
    assert_true(verdict_passes(&verdict));

    arena_arrays(second, &b.map, b.inputs[1].pristine[ASSAY_MEMORY_HOST]);
    for (int i = 0; i < ASSAY_MAX_ARRAYS; i++) {
        second[i].data = second[i].use == ASSAY_OUTPUT ? first[i].data : second[i].data;
    }
    fixture altered;
    assert_true(fixture_open_as(&altered, test_case, (fixture_mode){.borrowed = second}, &why));
    verdict = fixture_check(&altered, work.cases->rows->variant, 0);
    fixture_close(&altered);
    assert_int_equal(verdict_status(&verdict), ROW_FAIL);
    fixture_close(&b);
    plan_free(&work);
    settings_free(&list);
    free(line);
}

static void the_altered_copy_has_another_answer(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"gf2-mul", "", "0 0\n0 0\n"},
        {"gf2-mul", "op=mul-bt", "1 1\n1 1\n"},
        {"gf256-mul", "", "7 7\n"},
        {"gf2-rref", "op=rank", "1 1 0\n0 1 1\n1 0 1\n"},
        {"gf2-rref", "op=rank", "1 0\n0 1\n1 1\n1 1\n"},
        {"gf2-rref", "op=rank", "0 0\n"},
        {"gf256-rref", "op=rank", "2 4 9\n3 6 1\n1 2 8\n"},
        {"gf256-rref", "op=nullspace", "0 5 7\n"},
        {"gf256-rref", "op=solve", "0 0\n0 3\n"},
        {"gf2-rref", "op=inverse", "1 0\n0 1\n"},
        {"gf2-rref", "op=inverse", "1\n"},
        {"tridiag-eig", "", "0 1\n0 1\n0\n"},
        {"tridiag-eig", "type=f32", "3e38 0\n-3e38\n"},
        {"det", "output=log", "1 0\n0 1\n"},
        {"lyra2", "version=v1", "00\n"},
    };
    catalog known;
    assert_true(catalog_open(&known, builtin_problems, &(failure){0}));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_remembered_answer_fails(&known, cases[i][0], cases[i][1], cases[i][2]);
    }
    catalog_close(&known);
}

enum { ROWS = 90, COLS = 150, RANK = 70 };

/* Its first rows are independent. Some columns are zero, so that the pivots have gaps. */
static ref_matrix of_low_rank(ref_field field)
{
    const ref_matrix a = ref_zeros(field, ROWS, COLS);
    field_fill_random(ref_rows(a, 0, RANK), 1);
    for (int64_t row = 0; row < RANK; row++) {
        ref_set(a, row, 3, 0);
        ref_set(a, row, 40, 0);
    }
    ref_copy(ref_rows(a, RANK, ROWS - RANK), 0, ref_rows(a, 0, ROWS - RANK));
    return a;
}

static void assert_only_the_truth_is_certified(ref_field field)
{
    const ref_matrix a = of_low_rank(field);
    const ref_matrix truth = ref_clone(a);
    const ref_matrix claim = ref_clone(a);
    int64_t rows[ROWS];
    for (int64_t i = 0; i < ROWS; i++) {
        rows[i] = i;
    }
    assert_int_equal(ref_flint_reduce(truth), RANK);
    assert_int_equal(certified_reduce(claim), RANK);
    assert_int_equal(ref_compare(truth, claim).count, 0);
    assert_true(certify_reduced(a, claim, RANK, rows));
    assert_false(certify_reduced(a, claim, RANK - 1, rows));
    assert_false(certify_reduced(a, claim, RANK + 1, rows));

    ref_set(claim, 5, COLS - 1, ref_get(claim, 5, COLS - 1) ^ 1);
    assert_false(certify_reduced(a, claim, RANK, rows));

    /* The same span, but not reduced. */
    ref_copy(claim, 0, truth);
    ref_add(ref_rows(claim, 0, 1), ref_rows(claim, 1, 1));
    assert_false(certify_reduced(a, claim, RANK, rows));

    /* Reduced, and its span holds A's rows, but is larger. */
    ref_copy(claim, 0, truth);
    ref_set(claim, RANK, COLS - 1, 1);
    assert_int_equal(ref_flint_reduce(claim), RANK + 1);
    assert_false(certify_reduced(a, claim, RANK + 1, rows));
    ref_free(claim);
    ref_free(truth);
    ref_free(a);
}

static void only_the_reduced_form_is_certified(void **state)
{
    (void)state;
    assert_only_the_truth_is_certified(REF_GF2);
    assert_only_the_truth_is_certified((ref_field){8, 0x11B});
}

static void a_large_matrix_gets_the_certificate(void **state)
{
    (void)state;
    write_text("big.mtx",
               "%%MatrixMarket matrix coordinate integer general\n1100 1200 2\n9 7 200\n1 900 3\n");
    const printed found = run_assay(0, "run rank big.mtx --field gf256 --check --variant cpu");
    assert_string_equal(found.out, "2\n");
    assert_contains(found.err, "(certificate)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_altered_copy_has_another_answer),
        cmocka_unit_test(only_the_reduced_form_is_certified),
        cmocka_unit_test(a_large_matrix_gets_the_certificate),
    };
    return RUN_TESTS(tests, enter_scratch, leave_scratch);
}
