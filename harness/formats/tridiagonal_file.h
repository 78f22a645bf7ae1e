/* Real symmetric tridiagonal matrices, in the formats of docs/formats.md. */
#pragma once

#include "formats/tridiagonal_matrix.h"

/* "-" is standard input. NaN and infinity are read as such. A fault in the file reads
 * "FILE:LINE: cause", and leaves both arrays NULL. */
bool tridiagonal_file_read(tridiagonal_matrix *out, const char *path, failure *why);

/* Saves arrays that have a row for each matrix, as two columns. Name the file .npy. */
bool tridiagonal_file_write(const char *path, const assay_array *diagonal,
                            const assay_array *off_diagonal, failure *why);
