/* Elimination on a user's matrices. For `solve`, A alone gets right-hand sides in its range. */
#include "problems/common/batch.h"
#include "problems/field_rref/certified.h"
#include "problems/field_rref/member.h"
#include "problems/field_rref/oracle.h"
#include "support/random.h"

#include <inttypes.h>
#include <stdio.h>

static bool measure(const assay_case *test_case, const assay_shape *shapes, char *text)
{
    const assay_shape a = shapes[RREF_A];
    const assay_shape b = shapes[RREF_B];
    if (b.given && a.batch != b.batch) {
        snprintf(text, ASSAY_NOTE_SIZE,
                 "they hold %" PRId64 " and %" PRId64
                 " matrices, and a batch of systems needs as many on both sides",
                 a.batch, b.batch);
        return false;
    }
    if (b.given && a.rows != b.rows) {
        return refuse_files(text, "a system needs the same number of rows on both sides");
    }
    if (rref_op_of(test_case) == OP_INVERSE && a.rows != a.cols) {
        return refuse_files(text, "only a square matrix has an inverse");
    }
    const int length = snprintf(text, ASSAY_NOTE_SIZE, "m=%" PRId64 " n=%" PRId64 " batch=%" PRId64,
                                a.rows, a.cols, a.batch);
    if (b.given) {
        snprintf(text + length, (size_t)(ASSAY_NOTE_SIZE - length), " rhs=%" PRId64, b.cols);
    }
    return true;
}

/* The check takes B as it finds it, so nothing rests on this product being right. */
static bool draw_right_side(int64_t index, void *shared)
{
    const members *all = shared;
    const member to = member_of(all->test_case, all->arrays, index);
    const uint64_t key = random_word(all->test_case->seed, index);
    field_fill_random(to.result, key);
    certified_multiply(to.b, to.a, to.result, key);
    return true;
}

static void complete(const assay_case *test_case, const assay_shape *shapes,
                     const assay_array *arrays)
{
    if (rref_op_of(test_case) == OP_SOLVE && !shapes[RREF_B].given) {
        batch_visit(axis_integer(test_case, "batch"), draw_right_side,
                    &(members){test_case, arrays});
    }
}

/* Adds a column of A that is not zero, so a system that had a solution has another. */
static void shift_right_side(ref_matrix a, ref_matrix b)
{
    int64_t col = a.cols;
    for (int64_t row = 0; row < a.rows && col == a.cols; row++) {
        col = ref_leading_column(a, row, 0);
    }
    for (int64_t row = 0; row < a.rows && col < a.cols && b.cols > 0; row++) {
        ref_set(b, row, 0, ref_get(b, row, 0) ^ ref_get(a, row, col));
    }
}

/* A is its pivot columns times its reduced form, so taking out the last of those products lowers
 * the rank by exactly one. Only a matrix of zeros has its rank raised instead. */
static void change_rank(ref_matrix a, ref_reducer *reduce)
{
    AUTO_MATRIX const ref_matrix reduced = ref_clone(a);
    const int64_t last = reduce(reduced) - 1;
    const int64_t pivot = last < 0 ? a.cols : ref_leading_column(reduced, last, 0);
#pragma omp parallel for if (a.rows * (a.cols - pivot) > REF_PARALLEL_MIN)
    for (int64_t row = 0; row < a.rows; row++) {
        for (int64_t col = a.cols - 1; col >= pivot; col--) {
            const unsigned term =
                ref_times(a.field, ref_get(a, row, pivot), ref_get(reduced, last, col));
            ref_set(a, row, col, ref_get(a, row, col) ^ term);
        }
    }
    if (last < 0) {
        ref_set(a, 0, 0, 1);
    }
}

static void alter(const assay_case *test_case, const assay_array *arrays)
{
    if (arrays[RREF_A].rows == 0 || arrays[RREF_A].cols == 0) {
        return;
    }
    const member first = member_of(test_case, arrays, 0);
    if (first.op == OP_SOLVE) {
        shift_right_side(first.a, first.b);
    } else if (first.op == OP_INVERSE && first.a.rows > 1) {
        ref_add(ref_rows(first.a, 0, 1), ref_rows(first.a, 1, 1));
    } else {
        change_rank(first.a, rref_oracle(test_case).reduce);
    }
}

const assay_files rref_files = {sizeof(assay_files), .measure = measure, .complete = complete,
                                .alter = alter};
