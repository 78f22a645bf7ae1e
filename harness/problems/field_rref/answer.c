#include "problems/field_rref/answer.h"

#include "reference/allocate.h"
#include "support/memory.h"

#include <stdlib.h>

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
    if (to.op == OP_INVERSE) {
        ref_set_diagonal(work, to.a.cols);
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
