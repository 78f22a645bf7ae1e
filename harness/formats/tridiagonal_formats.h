/* What each format offers to tridiagonal_file.c.
 *
 * A reader starts from an empty matrix. One that fails gives the bare cause and leaves the file on
 * the line at fault; its caller adds the place and frees the arrays.
 */
#pragma once

#include "formats/npz_archive.h"
#include "formats/tridiagonal_matrix.h"

#include <math.h>

bool tridiagonal_market_read(tridiagonal_matrix *out, text_file *file, failure *why);
bool tridiagonal_stcollection_read(tridiagonal_matrix *out, text_file *file, failure *why);

/* Of a sparse matrix. `file` holds the archive. */
bool tridiagonal_npz_read(tridiagonal_matrix *out, const npz_archive *archive, text_file *file,
                          failure *why);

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
