#include "formats/tridiagonal_matrix.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

void tridiagonal_matrix_free(tridiagonal_matrix *matrix)
{
    free(matrix->diagonal);
    free(matrix->off_diagonal);
    *matrix = (tridiagonal_matrix){0};
}

/* A view of the diagonal or the off-diagonal, with a row for each matrix. */
static dense_matrix rows_of(const tridiagonal_matrix *matrix, double *entries)
{
    return (dense_matrix){.data = (uint8_t *)entries,
                          .batch = 1,
                          .rows = matrix->batch,
                          .cols = matrix->n,
                          .stride = matrix->n * (int64_t)sizeof *entries,
                          .type = ASSAY_TYPE_F64};
}

bool tridiagonal_round(dense_matrix out[2], const tridiagonal_matrix *matrix, assay_type type,
                       bool only_finite, failure *why)
{
    const int64_t n = matrix->n;
    for (int below = 0; below < 2; below++) {
        double *entries = below ? matrix->off_diagonal : matrix->diagonal;
        const dense_matrix exact = rows_of(matrix, entries);
        if (!dense_matrix_create(&out[below], exact.rows, n, type, why)) {
            return false;
        }
        dense_matrix_copy(&out[below], &exact);
        for (int64_t i = 0; i < matrix->batch * n; i++) {
            if (!isfinite(dense_matrix_get(&out[below], i / n, i % n)) &&
                (only_finite || isfinite(entries[i]))) {
                refuse(why, "entry (%" PRId64 ", %" PRId64 ") is %g, which is not finite%s",
                       i % n + 1 + below, i % n + 1, entries[i],
                       isfinite(entries[i]) ? " in f32" : "");
                return matrix->is_batch && fail_at(why, "matrix %" PRId64, i / n + 1);
            }
        }
    }
    out[1].cols -= n > 0;
    return true;
}
