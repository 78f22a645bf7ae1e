/* Real symmetric tridiagonal matrices, in the formats of docs/formats.md. */
#pragma once

#include "formats/dense_matrix.h"

typedef struct {
    /* n entries for each matrix, its last off-diagonal 0; both are released with free() */
    double *diagonal, *off_diagonal;
    int64_t n, batch;
    bool is_batch; /* these two are as in dense_matrix */
    batch_shape leading;
} tridiagonal_matrix;

/* "-" is standard input. NaN and infinity are read as such. A fault in the file reads
 * "FILE:LINE: cause", and leaves both arrays NULL. */
bool tridiagonal_file_read(tridiagonal_matrix *out, const char *path, failure *why);

/* The diagonals and the off-diagonals as two matrices of `bits`, with a row for each of the batch.
 * The caller frees their data whether or not this succeeds. An entry that overflows is refused, and
 * with `only_finite` so are NaN and infinity. */
bool tridiagonal_round(dense_matrix out[2], const tridiagonal_matrix *matrix, int bits,
                       bool only_finite, failure *why);

/* Saves arrays that have a row for each matrix, as two columns. Name the file .npy. */
bool tridiagonal_file_write(const char *path, const assay_array *diagonal,
                            const assay_array *off_diagonal, failure *why);
