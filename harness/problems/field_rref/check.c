/* Every answer but the choice of independent rows is unique, and must match exactly. It comes from
 * FLINT where that is affordable, else from how the input was planted, else from plain elimination
 * or, for a user's large matrix, a certificate. A large inverse is certified by Freivalds' test
 * instead. */
#include "problems/field_rref/answer.h"
#include "problems/field_rref/oracle.h"

#include <inttypes.h>
#include <stdio.h>

static int64_t list_entry(const assay_array *list, int64_t index)
{
    return list->type == ASSAY_TYPE_I64 ? ((const int64_t *)list->data)[index]
                                        : ((const int32_t *)list->data)[index];
}

static void compare_list(assay_verdict *verdict, const assay_array *expected,
                         const assay_array *found)
{
    int64_t wrong = 0;
    for (int64_t i = 0; i < found->rows * found->cols; i++) {
        if (list_entry(expected, i) != list_entry(found, i) && wrong++ == 0) {
            snprintf(verdict->note, sizeof verdict->note,
                     "%s[%" PRId64 "][%" PRId64 "]: expected %" PRId64 ", found %" PRId64,
                     found->name, i / found->cols, i % found->cols, list_entry(expected, i),
                     list_entry(found, i));
        }
    }
    verdict->error += (double)wrong;
}

static bool rows_are_independent(int64_t index, void *shared)
{
    const members *all = shared;
    const member found = member_of(all->test_case, all->arrays, index);
    const int64_t rank = *found.count;
    for (int64_t i = 0; i < found.a.rows && i < found.a.cols; i++) {
        const int64_t row = found.rows[i];
        if (i < rank ? row <= (i ? found.rows[i - 1] : -1) || row >= found.a.rows : row != -1) {
            return false;
        }
    }
    AUTO_MATRIX const ref_matrix chosen = ref_zeros(found.a.field, rank, found.a.cols);
    for (int64_t i = 0; i < rank; i++) {
        ref_copy_entries(chosen, i, 0, found.a, found.rows[i], 0, chosen.cols);
    }
    return rref_quickest_reducer(all->test_case)(chosen) == rank;
}

/* The ranks have passed by now. */
static void check_rows(const assay_case *test_case, const assay_array *after,
                       assay_verdict *verdict)
{
    const int64_t count = axis_integer(test_case, "batch");
    const int64_t first =
        members_visit(test_case, rows_are_independent, &(members){test_case, after});
    if (first < count) {
        verdict->error = 1;
        snprintf(verdict->note, sizeof verdict->note,
                 "rows[%" PRId64 "]: expected independent rows in ascending order, then -1", first);
    }
}

/* A·X must be the identity, or X zero where the matrix is said to be singular. */
static ref_difference certify_inverse(const assay_case *test_case, const assay_array *after,
                                      int64_t index)
{
    const member found = member_of(test_case, after, index);
    AUTO_MATRIX const ref_matrix expected = ref_zeros(found.a.field, found.a.rows, found.a.rows);
    ref_difference d;
    if (*found.status == ASSAY_OK) {
        ref_set_diagonal(expected, 0);
        /* The identity plays the part of the claim, so the two sides come back exchanged. */
        d = field_certify((ref_product){.a = found.a, .b = found.result}, expected,
                          test_case->seed);
        d = (ref_difference){d.count, d.row, d.col, d.found, d.expected};
    } else {
        d = ref_compare(expected, found.result);
    }
    d.row += index * expected.rows;
    return d;
}

static bool is_inverse(int64_t index, void *shared)
{
    const members *all = shared;
    return certify_inverse(all->test_case, all->arrays, index).count == 0;
}

static void check_inverses(const assay_case *test_case, const assay_array *after,
                           assay_verdict *verdict)
{
    const int64_t count = axis_integer(test_case, "batch");
    const int64_t first = members_visit(test_case, is_inverse, &(members){test_case, after});
    field_verdict(verdict, "freivalds", "(A X)",
                  first < count ? certify_inverse(test_case, after, first) : (ref_difference){0});
}

static bool claims_inverses(const assay_case *test_case, const assay_array *after)
{
    for (int64_t i = 0; i < after[RREF_STATUSES].rows; i++) {
        if (list_entry(&after[RREF_STATUSES], i) != ASSAY_OK) {
            return false;
        }
    }
    return rref_op_of(test_case) == OP_INVERSE;
}

static bool compute_expected(int64_t index, void *shared)
{
    const members *all = shared;
    answer_by(rref_oracle(all->test_case).reduce, member_of(all->test_case, all->arrays, index));
    return true;
}

void rref_check(const assay_case *test_case, const assay_array *before, const assay_array *after,
                void **state, assay_verdict *verdict)
{
    if (!*state) {
        *state = expected_answer_create(before);
    }
    expected_answer *known = *state;
    if (known->invertible ||
        (!known->source && !rref_suits_flint(test_case) && claims_inverses(test_case, after))) {
        check_inverses(test_case, after, verdict);
        compare_list(verdict, &known->arrays[RREF_STATUSES], &after[RREF_STATUSES]);
        return;
    }
    if (!known->source) {
        members_visit(test_case, compute_expected, &(members){test_case, known->arrays});
        known->source = rref_oracle(test_case).name;
    }
    const assay_array *result = &after[RREF_RESULT];
    field_verdict(verdict, known->source, result->name,
                  ref_compare(field_matrix(test_case, &known->arrays[RREF_RESULT]),
                              field_matrix(test_case, result)));
    /* The note ends up about the most telling of them. */
    for (int i = RREF_PIVOTS; i >= RREF_COUNTS; i--) {
        compare_list(verdict, &known->arrays[i], &after[i]);
    }
    if (rref_op_of(test_case) == OP_ROWS && verdict->error == 0) {
        check_rows(test_case, after, verdict);
    }
}
