#include "problems/field_rref/member.h"

#include "problems/common/batch.h"

#include <omp.h>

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
