/* What each format offers to tridiagonal_file.c.
 *
 * A reader starts from an empty matrix. One that fails gives the bare cause and leaves the file on
 * the line at fault; its caller adds the place and frees the arrays.
 */
#pragma once

#include "formats/text_file.h"
#include "formats/tridiagonal_matrix.h"

#include "support/memory.h"

#include <inttypes.h>
#include <math.h>

typedef bool tridiagonal_reader(tridiagonal_matrix *out, text_file *file, failure *why);

tridiagonal_reader tridiagonal_market_read, tridiagonal_npz_read, tridiagonal_stcollection_read;

/* Refuses the sizes of a sparse file unless they are a square's, and memory holds its rows. */
static inline bool tridiagonal_check_size(int64_t rows, int64_t cols, size_t row_bytes,
                                          failure *why)
{
    const double gibibyte = 1 << 30;
    if (rows != cols) {
        return refuse(why, "the matrix must be square, not %" PRId64 " x %" PRId64, rows, cols);
    }
    const double bytes = (double)rows * (double)row_bytes;
    return bytes <= memory_total() || fail(why, EXIT_MACHINE_LACKS,
                                           "a tridiagonal matrix of %" PRId64
                                           " rows needs %.3g GiB, more memory than is available",
                                           rows, bytes / gibibyte);
}

static inline bool is_same_entry(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* Takes the band from a table that has just been read from the file. One that `is_short` of
 * its last entry holds two columns for certain. */
bool tridiagonal_from_dense(tridiagonal_matrix *out, const dense_matrix *table, bool is_short,
                            text_file *file, failure *why);

/* The reverse, from a row of each input for each matrix. `out->data` is released with free(). */
bool tridiagonal_to_dense(dense_matrix *out, dense_matrix diagonal, dense_matrix off_diagonal,
                          failure *why);

/* Whether the unread text opens with a lone number and then a line of three. If the file is `named`
 * as one of these, the lone number is enough. */
bool tridiagonal_is_stcollection(const text_file *file, bool named);

/* Adds a row of zeros to a matrix that grew only through this call. */
static inline void tridiagonal_add_row(tridiagonal_matrix *matrix)
{
    const size_t n = (size_t)matrix->n++;
    matrix->diagonal = grow(matrix->diagonal, n, sizeof(double));
    matrix->off_diagonal = grow(matrix->off_diagonal, n, sizeof(double));
    matrix->diagonal[n] = 0;
    matrix->off_diagonal[n] = 0;
}
