#include "problems/field_rref/answer.h"

#include "problems/common/batch.h"
#include "problems/field_rref/certified.h"
#include "reference/allocate.h"
#include "support/memory.h"

#include <omp.h>
#include <stdlib.h>

static ref_matrix matrix_of(const assay_case *test_case, const assay_array *array, int64_t index)
{
    const int64_t batch = axis_integer(test_case, "batch");
    const int64_t rows = batch ? array->rows / batch : 0;
    return array->use ? ref_rows(field_matrix(test_case, array), index * rows, rows)
                      : (ref_matrix){0};
}

static void *list_of(const assay_array *array, int64_t index)
{
    return array->use ? (char *)array->data + index * array->stride : NULL;
}

member member_of(const assay_case *test_case, const assay_array *arrays, int64_t index)
{
    return (member){.op = rref_op_of(test_case),
                    .a = matrix_of(test_case, &arrays[RREF_A], index),
                    .b = matrix_of(test_case, &arrays[RREF_B], index),
                    .result = matrix_of(test_case, &arrays[RREF_RESULT], index),
                    .count = list_of(&arrays[RREF_COUNTS], index),
                    .pivots = list_of(&arrays[RREF_PIVOTS], index),
                    .rows = list_of(&arrays[RREF_ROWS], index),
                    .status = list_of(&arrays[RREF_STATUSES], index)};
}

int64_t members_visit(const assay_case *test_case, bool (*visit)(int64_t index, void *shared),
                      void *shared)
{
    const int64_t count = axis_integer(test_case, "batch");
    const int64_t threads = omp_get_max_threads();
    const int64_t bytes =
        axis_integer(test_case, "m") * axis_integer(test_case, "n") / 8 * field_of(test_case).bits;
    /* A few matrices that each have a tile for every thread are better taken in turn. */
    if (2 * count > threads || bytes < threads * REF_PARALLEL_MIN) {
        return batch_visit(count, visit, shared);
    }
    int64_t index = 0;
    while (index < count && visit(index, shared)) {
        index++;
    }
    return index;
}

static void write_nullspace(member to, ref_matrix reduced, const int64_t *pivots, int64_t rank)
{
    AUTO_FREE int64_t *frees = allocate((size_t)(to.a.cols - rank), sizeof *frees);
    for (int64_t col = 0, passed = 0; col < to.a.cols; col++) {
        if (passed < rank && pivots[passed] == col) {
            passed++;
        } else {
            frees[col - passed] = col;
        }
    }
    ref_clear(to.result);
#pragma omp parallel for schedule(static, 64) if ((to.a.cols - rank) * rank > REF_PARALLEL_MIN)
    for (int64_t vector = 0; vector < to.a.cols - rank; vector++) {
        ref_set(to.result, vector, frees[vector], 1);
        for (int64_t i = 0; i < rank && pivots[i] < frees[vector]; i++) {
            ref_set(to.result, vector, pivots[i], ref_get(reduced, i, frees[vector]));
        }
    }
}

static void write_solution(member to, ref_matrix reduced, const int64_t *pivots, int64_t rank)
{
    ref_clear(to.result);
    if (rank > 0 && pivots[rank - 1] >= to.a.cols) {
        *to.status = to.op == OP_INVERSE ? ASSAY_SINGULAR : ASSAY_NO_SOLUTION;
        return;
    }
    *to.status = ASSAY_OK;
    for (int64_t i = 0; i < rank; i++) {
        ref_copy_entries(to.result, pivots[i], 0, reduced, i, to.a.cols, to.result.cols);
    }
}

void answer_from_reduced(member to, ref_matrix reduced, int64_t rank)
{
    AUTO_FREE int64_t *pivots = allocate((size_t)rank, sizeof *pivots);
    for (int64_t i = 0; i < rank; i++) {
        pivots[i] = ref_leading_column(reduced, i, i ? pivots[i - 1] : 0);
    }
    if (to.status) {
        write_solution(to, reduced, pivots, rank);
    } else if (to.op == OP_NULLSPACE) {
        write_nullspace(to, reduced, pivots, rank);
    } else if (to.pivots) {
        ref_copy(to.result, 0, reduced);
        for (int64_t i = 0; i < to.a.rows && i < to.a.cols; i++) {
            to.pivots[i] = i < rank ? pivots[i] : -1;
        }
    }
    if (to.count) {
        *to.count = to.op == OP_NULLSPACE ? to.a.cols - rank : rank;
    }
}

void answer_by(ref_reducer *reduce, member to)
{
    const int64_t extra = to.status ? to.result.cols : 0;
    AUTO_MATRIX const ref_matrix work = ref_zeros(to.a.field, to.a.rows, to.a.cols + extra);
    ref_copy(work, 0, to.a);
    ref_copy(work, to.a.cols, to.b);
    for (int64_t i = 0; to.op == OP_INVERSE && i < extra; i++) {
        ref_set(work, i, to.a.cols + i, 1);
    }
    const int64_t rank = reduce(work);
    answer_from_reduced(to, work, rank);
}

expected_answer *expected_answer_create(const assay_array *arrays)
{
    expected_answer *known = allocate(1, sizeof *known);
    for (int i = 0; i < RREF_ARRAYS; i++) {
        known->arrays[i] = arrays[i];
        if (arrays[i].use == ASSAY_OUTPUT) {
            known->arrays[i].data = ref_allocate(arrays[i].rows, arrays[i].stride);
        }
    }
    return known;
}

void rref_release(void *state)
{
    AUTO_FREE expected_answer *known = state;
    for (int i = 0; i < RREF_ARRAYS; i++) {
        if (known->arrays[i].use == ASSAY_OUTPUT) {
            free(known->arrays[i].data);
        }
    }
}

bool rref_suits_flint(const assay_case *test_case)
{
    /* Entries copied into FLINT's matrices and back in a second, which is most of a thin case. */
    const double entry_rate = field_of(test_case).bits == 1 ? 2e8 : 5e6;
    const double rate = field_of(test_case).bits == 1 ? FLINT_GF2_RREF_RATE : FLINT_GF256_RREF_RATE;
    const double entries = assay_case_value(test_case, "m").real *
                           assay_case_value(test_case, "n").real *
                           assay_case_value(test_case, "batch").real;
    return rref_work(test_case) / rate + entries / entry_rate <= FLINT_BUDGET_SECONDS;
}

static bool repays_certificate(const assay_case *test_case)
{
    /* Below this, plain elimination costs no more than a certificate. */
    enum { CERTIFIED_MIN = 1024 };
    return axis_integer(test_case, "m") >= CERTIFIED_MIN &&
           axis_integer(test_case, "n") >= CERTIFIED_MIN;
}

oracle rref_oracle(const assay_case *test_case)
{
    if (rref_suits_flint(test_case)) {
        return (oracle){"flint", ref_flint_reduce};
    }
    return repays_certificate(test_case) && !test_case->family
               ? (oracle){"certificate", certified_reduce}
               : (oracle){"elimination", ref_plain_reduce};
}

ref_reducer *rref_quickest_reducer(const assay_case *test_case)
{
    return repays_certificate(test_case) ? certified_reduce : rref_oracle(test_case).reduce;
}
