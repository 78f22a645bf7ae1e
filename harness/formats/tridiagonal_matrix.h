#pragma once

#include "formats/dense_matrix.h"

typedef struct {
    /* n entries for each matrix, its last off-diagonal 0; both are released with free() */
    double *diagonal, *off_diagonal;
    int64_t n, batch;
    bool is_batch; /* these two are as in dense_matrix */
    batch_shape leading;
} tridiagonal_matrix;

void tridiagonal_matrix_free(tridiagonal_matrix *matrix);

/* The diagonals and the off-diagonals as two matrices of `type`, with a row for each of the batch.
 * The caller frees their data whether or not this succeeds. An entry that overflows is refused, and
 * with `only_finite` so are NaN and infinity. */
bool tridiagonal_round(dense_matrix out[2], const tridiagonal_matrix *matrix, assay_type type,
                       bool only_finite, failure *why);
