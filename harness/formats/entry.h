/* One entry of a matrix, as text and as a number. */
#pragma once

#include "formats/dense_matrix.h"
#include "formats/scanner.h"

#include <stdio.h>

/* A field's element may be spelled 1, +1, 1.0e+00, 1.0D0 or 0x1d, and a real as in real.h. With
 * `decimal_comma`, a comma may stand for the point. */
bool entry_parse(double *out, token word, assay_type type, bool decimal_comma, failure *why);

/* Refuses a number that is not in the field, or that the type cannot hold. */
bool entry_check(double value, assay_type type, failure *why);

/* In digits that read back exactly. */
void entry_write(FILE *stream, const dense_matrix *matrix, int64_t row, int64_t col);
