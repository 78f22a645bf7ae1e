/* Real symmetric tridiagonal matrices, read from the formats in docs/formats.md. */
#pragma once

#include "support/failure.h"

#include <stdint.h>

typedef struct {
    double *diagonal,
        *off_diagonal; /* n entries each, the last off-diagonal 0; released with free() */
    int64_t n;
} tridiagonal_matrix;

/* "-" is standard input. NaN and infinity are read as such. A fault in the file reads
 * "FILE:LINE: cause", and leaves both arrays NULL. */
bool tridiagonal_file_read(tridiagonal_matrix *out, const char *path, failure *why);
