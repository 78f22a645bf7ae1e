#pragma once

#include "formats/dense_matrix.h"

typedef struct {
    /* n entries for each matrix, its last off-diagonal 0; both are released with free() */
    double *diagonal, *off_diagonal;
    int64_t n, batch;
    bool is_batch; /* these two are as in dense_matrix */
    batch_shape leading;
} tridiagonal_matrix;
